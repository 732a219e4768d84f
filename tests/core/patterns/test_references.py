"""Dots that lead into other layers, in conditions and in columns, in memory and from a store."""

import pytest

import standoff
from standoff import Document, StandoffError
from standoff.patterns import Pattern


class Nothing(standoff.Processor):
    """Leaves a document as it is."""

    writes = ("Unused",)

    def process(self, doc):
        pass


def deal(id, buyer, kind, **metadata):
    doc = Document(f"{buyer} bought Foo", id=id, metadata=metadata)
    first = doc.add(f"Key/{kind}", 0, len(buyer), label=kind.upper())
    second = doc.add("Key/Firm", len(doc.text) - 3, len(doc.text), label="SOLD")
    doc.add("Key/Deal", 0, len(doc.text), buyer=first, sides=[first, second])
    return doc


@pytest.fixture(scope="module", params=["memory", "store"])
def find(request, tmp_path_factory):
    docs = [deal("a", "Acme", "Firm"), deal("b", "Bo", "Person", date="2024-03-01", desk="city")]
    if request.param == "memory":
        yield lambda one: (one if isinstance(one, Pattern) else Pattern(one)).find(docs)
        return
    with standoff.open_store(tmp_path_factory.mktemp("references") / "store.db") as store:
        standoff.run(standoff.Pipeline.of(Nothing()), docs, store=store).raise_failures()
        yield store.query


@pytest.fixture(autouse=True)
def _a_batch_for_each_document(monkeypatch):
    monkeypatch.setattr("standoff.patterns.corpus.BATCH_CHARACTERS", 1)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("buyer.label=PERSON", "b"),
        ("buyer.label!=PERSON", "a"),
        ("buyer.text=Acme|Bo", "ab"),
        ("sides.label=SOLD", "ab"),
        ("sides.label!=FIRM", "b"),
    ],
)
def test_a_condition_follows_references_into_any_layer(find, condition, expected):
    assert [hit.document for hit in find(f"Key/Deal[{condition}]")] == list(expected)


def test_the_index_finds_a_word_with_a_soft_hyphen(tmp_path):
    docs = [deal(str(n), name, "Firm") for n, name in enumerate(["Ber\u00adgen", "Oslo", "Rome"])]
    with standoff.open_store(tmp_path / "store.db") as store:
        standoff.run(standoff.Pipeline.of(Nothing()), docs, store=store).raise_failures()
        assert [hit.end for hit in store.query("Key/Firm[text=Bergen]")] == [7]


def test_a_mistyped_feature_after_a_dot_is_an_error(find):
    with pytest.raises(StandoffError, match='Did you mean "label"'):
        find("Key/Deal[buyer.lable~x]").count()


def test_columns_give_metadata_parts_and_what_references_lead_to(find):
    columns = ["document", "date", "desk", "buyer", "deal.buyer.label", "deal.end"]
    assert list(find("deal:Key/Deal").rows(columns)) == [
        ("a", None, None, "Acme", "FIRM", 15),
        ("b", "2024-03-01", "city", "Bo", "PERSON", 13),
    ]
    assert find("Key/Deal").to_pandas("document, buyer").values.tolist() == [
        ["a", "Acme"],
        ["b", "Bo"],
    ]
    assert list(find("Key/Deal").to_pandas()["buyer"]) == ["Acme", "Bo"]


def test_a_mistyped_column_fails_before_the_first_row(find):
    with pytest.raises(StandoffError, match='Did you mean "desk"'):
        next(find("Key/Deal").rows(["document", "dsk"]))


def test_hits_are_counted_by_several_keys(find):
    counts = find("Key/Firm").count_by("label", "document")
    assert counts == {("FIRM", "a"): 1, ("SOLD", "a"): 1, ("SOLD", "b"): 1}


def test_a_value_in_the_wrong_case_gets_a_suggestion(find):
    assert Pattern("Key/Firm[label=sold|FIRM]").suggestions(find) == [
        'No Key/Firm has label="sold". Did you mean "SOLD"?'
    ]
