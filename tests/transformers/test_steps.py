import numpy as np
import pytest

import standoff
from standoff import Document, StandoffError
from standoff.testing import apply, check_processor, document
from standoff_transformers.steps.embedder import Embedder
from standoff_transformers.steps.text_classifier import TextClassifier
from standoff_transformers.steps.token_classifier import TokenClassifier

FIRST, SECOND = "Ann left Bergen, and the ferry sank.", "Zoë 🚀 stayed."
TEXT = f"{FIRST}\n{SECOND}"


def rows(layer):
    return [(span.start, span.end, span["label"], span["score"]) for span in layer]


@pytest.mark.parametrize("over", [None, "Sentence"])
@pytest.mark.parametrize("step", [TokenClassifier, TextClassifier, Embedder])
def test_each_step_keeps_the_contract(tiny, write, step, over):
    lines = write(
        "lines.py",
        """
        from standoff import annotator

        @annotator(writes=["Sentence"])
        def lines(doc):
            for start in range(0, len(doc.text), 40):
                doc.add("Sentence", start, min(start + 40, len(doc.text)))
    """,
    )
    before = write("before.yaml", f"steps: [{{use: './{lines.name}:lines'}}]")
    check_processor(step(model=tiny("bert", step.head), over=over), [TEXT * 5], after=before)


@pytest.mark.parametrize("aggregation", ["first", "average", "max", "simple"])
def test_entities_are_those_of_the_transformers_pipeline(tiny, aggregation):
    pytest.importorskip("torch")
    transformers, folder = pytest.importorskip("transformers"), tiny("bert", "tokens")
    peer = transformers.pipeline("ner", str(folder), aggregation_strategy=aggregation, device="cpu")
    expected = [
        (
            found["start"],
            found["end"],
            found["entity_group"],
            pytest.approx(found["score"], abs=1e-4),
        )
        for found in peer(TEXT)
    ]
    doc = apply(TokenClassifier(model=folder, aggregation=aggregation), Document(TEXT))
    assert rows(doc["Entity"]) == expected != []


def test_entities_in_spans_have_offsets_in_the_document(tiny):
    folder, shift = tiny("bert", "tokens"), len(FIRST) + 1
    alone = rows(apply(TokenClassifier(model=folder), Document(SECOND))["Entity"])
    doc = document(TEXT, Hit=[SECOND])
    doc.add("Hit", shift, len(TEXT))
    found = rows(apply(TokenClassifier(model=folder, over="Hit"), doc)["Entity"])
    assert found == [(start + shift, end + shift, *rest) for start, end, *rest in alone] != []


def test_a_threshold_leaves_out_unsure_entities(tiny):
    folder = tiny("bert", "tokens")
    found = rows(apply(TokenClassifier(model=folder), Document(TEXT))["Entity"])
    best = max(found, key=lambda row: row[3])
    step = TokenClassifier(model=folder, threshold=best[3] - 1e-4)
    assert rows(apply(step, Document(TEXT))["Entity"]) == [best] != found


def test_a_text_gets_its_best_label_or_all_above_a_threshold(tiny):
    folder, doc = tiny("bert", "text"), document(TEXT, Line=[FIRST, "\n", SECOND])
    every = rows(apply(TextClassifier(model=folder, threshold=0), doc)["Category"])
    assert sum(score for *_, score in every) == pytest.approx(1, abs=1e-3)
    assert rows(apply(TextClassifier(model=folder), doc)["Category"]) == every[:1]
    assert every[0][:2] == (0, len(TEXT))
    assert apply(TextClassifier(model=folder, over="Line"), doc)["Category"].texts() == [
        FIRST,
        SECOND,
    ]


def test_a_multi_label_model_gives_each_likely_label(tiny):
    folder = tiny("bert", "text", list("abcdefgh"), problem_type="multi_label_classification")
    every = rows(apply(TextClassifier(model=folder, threshold=0), Document(TEXT))["Category"])
    likely = rows(apply(TextClassifier(model=folder), Document(TEXT))["Category"])
    assert likely == [row for row in every if row[3] >= 0.5]
    assert 1 < len(likely) < 8


def test_each_span_gets_a_vector_unless_it_is_blank(minilm):
    doc = apply(Embedder(), document(TEXT, Sentence=[FIRST, "\n", SECOND]))
    vectors = doc["Sentence"].vectors("embedding")
    assert (vectors[::2] == minilm.embed([FIRST, SECOND])).all()
    assert np.isnan(vectors[1]).all()


def test_a_pattern_limits_each_step_to_its_hits(tiny):
    doc = document(TEXT, Line=[FIRST, SECOND], Cue=["ferry", ("Zoë", {"kind": "name"})])
    limit = {"over": "Line", "where": "Cue[kind=name]"}
    entities = apply(TokenClassifier(model=tiny("bert", "tokens"), **limit), doc)["Entity"]
    assert min(entities.starts) > len(FIRST)
    folder = tiny("bert", "text")
    assert apply(TextClassifier(model=folder, **limit), doc)["Category"].texts() == [SECOND]
    vectors = apply(Embedder(model=folder, **limit), doc)["Line"].vectors("embedding")
    assert np.isnan(vectors).all(axis=1).tolist() == [True, False]
    for kind, count in (("name", 1), ("place", 0)):
        step = Embedder(model=folder, over=None, where=f"Cue[kind={kind}]")
        assert len(apply(step, doc)["Document"]) == count


def test_stored_results_follow_the_weights_and_nothing_else_in_the_folder(tiny, write, tmp_path):
    def ran(**settings):
        with standoff.open_store(tmp_path / "a.db", create=True) as store:
            return dict(standoff.run(pipeline, text, store=store, settings=settings).ran)

    folder, text = tiny("bert", "tokens"), write("a.txt", TEXT)
    pipeline = write("ner.yaml", "steps: [{use: token-classifier, name: t, with: {model: model}}]")
    assert ran() == {"t": 1}
    write("model/README.md", "Tuned on ferries.")
    write("model/checkpoint-500/config.json", "{}")
    assert ran(**{"t.allow_pickle": True}) == {}
    assert tiny("bert", "tokens", dtype=np.float16) == folder
    assert ran() == {"t": 1}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("model: ./missing", "missing is not a folder"),
        ("model: a/b, precision: int8, device: cuda", "for `device: cpu`"),
        ("model: ., revision: main", "no `revision`"),
    ],
)
def test_a_mistake_is_reported_when_the_pipeline_loads(write, given, message):
    with pytest.raises(StandoffError, match=message):
        standoff.load(write("a.yaml", f"steps: [{{use: embedder, with: {{{given}}}}}]"))
