import itertools

import pytest

import standoff
from standoff import Pipeline, Processor, annotator
from standoff.plugin import registry
from standoff.testing import apply, check_processor, document

TEXTS = [
    "Ann Lee, the mayor of Oslo, resigned on Monday. She said that the flood cost 4 million euros.",
    "The mayor of Oslo, Ann Lee, resigned on Monday. Ms Lee was born in Bergen in 1961.",
]
OPTIONS = {"person": "Ann Lee", "query": "flood", "trim": True, "words": 20}
counter = itertools.count()


@annotator(writes="A")
def first_letter(doc):
    doc.add("A", 0, 1)


@annotator(writes="A")
def byte_offsets(doc):
    doc.add("A", 0, len(doc.text.encode()))


@annotator(writes="A.n")
def counting(doc):
    doc.add("A", 0, 0, n=next(counter))


class BatchSize(Processor):
    writes = ("A.n",)

    def process_batch(self, docs):
        for doc in docs:
            doc.add("A", 0, 0, n=len(docs))


@pytest.mark.parametrize(
    ("processor", "message"),
    [
        (first_letter, "fails on ''"),
        (byte_offsets, "fails on 'Go 🚀"),
        (counting, "other output"),
        (BatchSize, "other output"),
    ],
)
def test_the_check_finds_breaches(processor, message):
    with pytest.raises(AssertionError, match=message):
        check_processor(processor())


def test_a_processor_may_disclaim_determinism():
    class Random(counting):
        deterministic = False

    assert check_processor(Random()) is None


def test_the_builder_finds_repeated_text_in_order():
    doc = apply(first_letter(), document("a b a", Word=["a", ("a", {"n": 2})]))
    assert [(word.start, word.get("n")) for word in doc["Word"]] == [(0, None), (4, 2)]
    assert doc["A"].texts() == ["a"]


def test_every_built_in_keeps_the_contract(write, root):
    rest = f"""
        steps:
          - include: annotate
          - {{use: gazetteer, with: {{lists: {write("places.lst", "Oslo")}}}}}
          - {{use: rules, with: {{file: {root}/examples/rules/who-said-what.rules.yaml}}}}
          - {{use: merge, with: {{layers: [Entity, Lookup]}}}}
          - use: spacy
            with: {{add: [{{factory: sentencizer}}]}}
            rename: {{Entity: SpacyEntity, Sentence: SpacySentence}}
        """
    checked = set()
    for name in [*registry.available("pipelines"), write("rest.yaml", rest)]:
        steps = standoff.load(name).steps
        for index, step in enumerate(steps):
            if step.origin.name not in checked:
                before = Pipeline(steps[:index], "before")
                check_processor(step.processor, TEXTS, before, OPTIONS, step.renames)
                checked.add(step.origin.name)
    # The steps that need a server, a model or a grammar are checked with their own plugins.
    own = ("standoff_gate", "standoff_llm", "standoff_transformers")
    kinds = registry.available("processors").items()
    assert checked >= {name for name, kind in kinds if not kind.__module__.startswith(own)}
