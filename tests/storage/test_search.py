import random

import pytest

import standoff
from standoff import (
    Cluster,
    ClusterProcessor,
    Document,
    Pattern,
    Pipeline,
    Processor,
    Selection,
    StandoffError,
)
from standoff_storage.search.narrowing import Narrowing

LONG = "long" * 20
VALUES = ["x", "y", "é", "3", 3, 3.0, True, "true", None, "", LONG, ["x", 3], {"x": "y"}]
WRITTEN = ["x", "y", "é", "3", "true", "null", '""', LONG, "x|y", "y|3"]


class Words(Processor):
    writes = ("Token", "Thing.v")

    def process(self, doc):
        chance, at = random.Random(doc.text), 0
        for word in doc.text.split():
            doc.add("Token", at, at + len(word))
            if chance.random() < 0.3:
                doc.add("Thing", at, at + len(word), v=chance.choice(VALUES))
            at += len(word) + 1


class Values(Processor):
    reads = ("Token",)
    writes = ("Token.v", "Token.next")

    def process(self, doc):
        chance, tokens = random.Random(doc.text), doc["Token"]
        tokens.set_column("v", chance.choices(VALUES, k=len(tokens)))
        tokens.set_links("next", tokens, [*range(1, len(tokens)), -1])


class Places(ClusterProcessor):
    reads = ("Token",)
    writes = ("Token.place", "Opening")

    def process(self, cluster):
        for place, doc in enumerate(cluster):
            doc["Token"].set_column("place", [place] * len(doc["Token"]))
        cluster.documents[0].add("Opening", 0, 1)


@pytest.fixture
def store():
    with standoff.open_store(":memory:") as store:
        yield store


def annotate(store, inputs, *more):
    standoff.run(Pipeline.of(Words(), Values(), *more), inputs, store=store).raise_failures()


def random_pattern(chance, depth):
    if depth == 0:
        value, word = chance.choice(WRITTEN), chance.choice(["a", "b|c", "3", LONG])
        tests = ["", f"v={value}", f"v={value}", f"v!={value}", f"text={word}", f"v=x, text={word}"]
        if chance.random() < 0.1:
            return f"Token[next.v={value}]"
        return f"{chance.choice(['Token', 'Thing'])}[{chance.choice(tests)}]"
    forms = ["{} {}", "{} | {}", "{}* {}", "{}+ {}?", "{} (?! {})", "(?<= {}) {}", "{} within {}"]
    sides = (f"({random_pattern(chance, chance.randrange(depth))})" for _ in range(2))
    return chance.choice([*forms, "{} not overlapping {}"]).format(*sides)


def test_indexed_queries_equal_a_scan_also_after_edits(store):
    chance, narrowed = random.Random(0), 0
    for _ in range(2):  # the second round replaces every text, and leaves old terms in the index
        texts = [" ".join(chance.choices(["a", "b", "c", "3", LONG], k=4)) for _ in range(30)]
        annotate(store, [Document(text, id=str(n), source="s") for n, text in enumerate(texts)])
        docs = list(store.documents())
        for _ in range(150):
            pattern = Pattern(random_pattern(chance, chance.randrange(3)))
            assert list(store.query(pattern)) == list(pattern.find(docs)), pattern
            with store.loader() as loader:
                numbers = Narrowing(loader, len(docs)).candidates(pattern.tree)
            narrowed += numbers is not None and len(numbers) < len(docs)
    assert narrowed > 100


def test_filters_choose_the_documents(store):
    dates = {"a": "2023-12-31", "b": "2024-01-01", "c": "2024-02-01"}
    docs = [Document("x", id=id, metadata={"date": on, "desk": id}) for id, on in dates.items()]
    annotate(store, docs)

    def found(**filters):
        return [hit.document for hit in store.query("Token", Selection(**filters))]

    assert found(since="2024", until="2024-01") == ["b"]
    assert found(documents=["a", "c"], metadata={"desk": "c"}) == ["c"]


def test_what_a_cluster_owns_is_found_once_for_each_cluster(store):
    a, b, c = (Document(text, id=text, source="s") for text in "abc")
    annotate(store, [Cluster([a, b], id="one")], Places())
    annotate(store, [Cluster([b, a], id="two")], Places())
    annotate(store, [c])

    def found(pattern, **filters):
        return [(hit.cluster, hit.text) for hit in store.query(pattern, Selection(**filters))]

    assert found("Token") == [(None, "a"), (None, "b"), (None, "c")]
    assert found("Token[place=1]") == [("one", "b"), ("two", "a")]
    assert found("Token not within Opening", clusters=["two"]) == [("two", "a")]
    assert store.query("Token").count_by("place") == {0: 2, 1: 2}
    assert store.query("Token").count_by("cluster") == {"one": 2, "two": 2, None: 1}


def test_a_mistyped_layer_is_an_error_even_if_no_document_is_selected(store):
    annotate(store, ["a b"])
    with pytest.raises(StandoffError, match='Did you mean "Token"'):
        store.query("Tokn", Selection(since="2999"))


def test_a_document_removed_during_a_search_is_passed_over(store, monkeypatch):
    monkeypatch.setattr("standoff.patterns.corpus.BATCH_CHARACTERS", 1)
    annotate(store, [Document(text, id=text) for text in "abc"])
    hits = iter(store.query("Token"))
    assert next(hits).text == "a"
    store.remove(Selection(["b"]))
    assert [hit.text for hit in hits] == ["c"]


def test_damage_to_a_layer_is_named(store):
    annotate(store, ["a b"])
    store.database.execute("UPDATE _parts SET data = x'00'")
    with pytest.raises(StandoffError, match='"Token" is damaged'):
        store.query("Token").count()
