import json
import subprocess
import sys
from pathlib import Path

import pytest

import standoff
from standoff import Document, Selection, StandoffError
from standoff_evaluate.diff import compare, compare_stored
from standoff_evaluate.diff.scores import Counts
from standoff_evaluate.diff.sides import Labelling


@pytest.fixture(scope="module")
def store_path(tmp_path_factory):
    first = Document("Ann Lee met Bo in Oslo on Monday.", id="first")
    for layer, start, end in [("Person", 0, 7), ("Person", 12, 14), ("Place", 18, 22)]:
        first.add(f"Key/{layer}", start, end)
    for start, end, label in [(0, 3, "PERSON"), (12, 14, "PERSON"), (18, 22, "PERSON")]:
        first.add("Tool/Entity", start, end, label=label)
    second = Document("Bern \x1b[2J slept.", id="second")
    second.add("Key/Place", 0, 4)
    second.add("Tool/Entity", 10, 15, label="PERSON")
    keyless = Document("Kim slept.", id="keyless")
    keyless.add("Tool/Entity", 0, 3, label="PERSON")
    folder = tmp_path_factory.mktemp("diff")
    (folder / "plain.yaml").write_text("steps: [{use: gazetteer, with: {entries: {a: [Oslo]}}}]")
    with standoff.open_store(folder / "sets.db") as store:
        standoff.run(folder / "plain.yaml", [first, second, keyless], store=store)
    return folder / "sets.db"


@pytest.fixture
def diff(store_path):
    def diff(key, response, **labelling):
        with standoff.open_store(store_path) as store:
            return compare_stored(store, key, response, Labelling(**labelling), Selection())

    return diff


def test_a_set_is_scored_by_label_over_the_documents_that_have_a_key(diff):
    found = diff("Key", "Tool", renamed={"PERSON": "Person"})
    assert found.documents == 2
    assert found.labels == {"Person": Counts(1, 1, 0, 2), "Place": Counts(0, 0, 2, 0)}
    assert found.total.strict == (0.25, 0.25, 0.25)
    assert found.total.lenient == (0.5, 0.5, 0.5)
    outcomes = [one.outcome for one in found.disagreements]
    assert outcomes == ["partial", "mislabelled", "missing", "spurious"]


def test_a_document_with_other_layers_of_the_set_has_an_empty_key(diff):
    assert diff("Key/Person", "Tool/Entity", spans_only=True).total == Counts(1, 1, 0, 2)


def test_only_the_chosen_labels_count(diff):
    assert diff("Key", "Lookup", renamed={"Lookup": "Place"}, only=["Place"]).total == Counts(
        1, 0, 1
    )


def test_sides_that_share_no_label_get_a_hint(diff):
    assert "PERSON=Person" in diff("Key", "Tool").notices[0]


@pytest.mark.parametrize(
    ("response", "labelling", "message"),
    [
        ("Lokup", {}, 'no layer or set "Lokup". Did you mean "Lookup"'),
        ("Tool", {"features": ["lable"]}, 'feature "lable". Did you mean "label"'),
        ("Tool", {"only": ["Date"]}, 'neither side has the label "Date"'),
    ],
)
def test_a_mistyped_name_is_an_error_and_not_a_score(diff, response, labelling, message):
    with pytest.raises(StandoffError, match=message):
        diff("Key", response, **labelling)


def test_a_missing_response_is_counted_and_reported():
    doc = Document("Ann")
    doc.add("Key/Person", 0, 3)
    found = compare([doc], ["Key/Person"], ["Entity"])
    assert found.total == Counts(missing=1)
    assert found.notices[0].startswith("1 of 1 documents have no response")


def test_kappa_discounts_agreement_by_chance():
    doc, one, other = Document("x" * 9), list("aabbccabc"), list("abbbcaabb")
    doc.add_layer("A/Tag", range(9), range(1, 10), label=one)
    doc.add_layer("B/Tag", range(9), range(1, 10), label=other)
    agreement = compare([doc], ["A/Tag"], ["B/Tag"]).agreement
    chance = (3 * 3 + 3 * 5 + 3 * 1) / 81
    assert agreement == pytest.approx((9, 6 / 9, (6 / 9 - chance) / (1 - chance)))


def test_references_are_compared_by_where_they_point():
    doc = Document("a b")
    for name, heads in [("A/Token", [1, 1]), ("B/Token", [1, 0])]:
        tokens = doc.add_layer(name, [0, 2], [1, 3])
        tokens.set_links("head", tokens, heads)
    assert compare([doc], ["A/Token"], ["B/Token"], Labelling(["head"])).total.correct == 1


def test_the_command_shows_disagreements_in_context_or_as_json(store_path):
    program = Path(sys.executable).with_name("standoff")
    command = [program, "diff", "Key", "Tool", "--map", "PERSON=Person", "--store", store_path]
    text = subprocess.check_output(command, text=True)
    assert "key      [Person: Ann Lee] met Bo" in text
    assert "response [Person: Ann] Lee met Bo" in text
    assert "\x1b" not in text
    scores = json.loads(subprocess.check_output([*command, "--json", "--limit", "1"]))
    assert scores["all"]["lenient"]["f1"] == 0.5
    assert [one["response"]["text"] for one in scores["disagreements"]] == ["Ann"]
