import json
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import standoff
from standoff import Cluster, Correction, Document, Pipeline, Selection, StandoffError, annotator
from standoff_evaluate.diff import Labelling, compare_stored

TEXT = "Ann met Bo Ray in Oslo, and later they went home."


@annotator(writes="Name.label")
def names(doc, pattern=r"[A-Z]\w+", label="X"):
    for found in re.finditer(pattern, doc.text):
        doc.add("Name", *found.span(), label=label)


@annotator(reads="Name.label", writes=["Name.shout", "Last.name"])
def later(doc):
    for name in doc["Name"]:
        name["shout"] = f"{name.text.upper()}/{name['label']}"
    for name in list(doc["Name"])[-1:]:
        doc.add("Last", name.start, name.end, name=name)


@annotator(reads="Name", writes="Name.place")
def places(cluster: Cluster):
    for place, name in enumerate(name for doc in cluster for name in doc["Name"]):
        name["place"] = place


def pipeline(name="p", **model):
    return Pipeline.of(names(**model), later(), name=name)


def docs(text=TEXT):
    return [Document(text, id="a", source="s"), Document("Cy left.", id="b", source="s")]


def fix(action, quote, text=TEXT, layer="Name", **more):
    start = text.index(quote)
    span = {"start": start, "end": start + len(quote)}
    return Correction(document="a", layer=layer, action=action, **span, **more)


def labelled(store, **options):
    return [(each.text, each["label"]) for each in store.document("a", **options)["Name"]]


@pytest.fixture
def store(tmp_path):
    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run(pipeline(), docs(), store=store)
        yield store


FIXES = [
    fix("reject", "Ray"),
    fix("change", "Bo", to=(8, 14), features={"label": "PERSON"}),
    fix("add", "home", features={"label": "PLACE"}),
]
FIXED = [("Ann", "X"), ("Bo Ray", "PERSON"), ("Oslo", "X"), ("home", "PLACE")]


def test_queries_views_and_documents_see_corrections_at_once(store):
    assert [each.number for each in store.correct(FIXES)] == [1, 2, 3]
    assert labelled(store) == labelled(store, pipeline="p") == FIXED
    assert [hit.text for hit in store.query("Name[label=PLACE]")] == ["home"]
    assert store.query("Name[text=Ray]").count() == 0
    with closing(sqlite3.connect(store.database.path)) as connection:
        for view in ("Name", "pipeline_Name"):
            query = f"SELECT text, label FROM {view} WHERE document = 'a'"
            assert connection.execute(query).fetchall() == FIXED
        assert connection.execute("SELECT text FROM corrections").fetchone() == ("Ray",)
    assert [text for text, _ in labelled(store, corrected=False)] == ["Ann", "Bo", "Ray", "Oslo"]
    assert store.correct(FIXES) == []


def test_later_features_and_references_follow_their_rows_until_the_next_run(store):
    store.correct(FIXES)
    doc = store.document("a")
    assert doc["Name"].column("shout") == ("ANN/X", "BO/X", "OSLO/X", None)
    assert doc["Last"][0]["name"].text == "Oslo"
    assert standoff.run(pipeline(), docs(), store=store).ran == {"later": 1}
    doc = store.document("a")
    assert (doc["Name"][1]["shout"], doc["Last"][0]["name"].text) == ("BO RAY/PERSON", "home")
    assert not +standoff.run(pipeline(), docs(), store=store).ran
    store.undo([1, 2, 3])
    doc = store.document("a")
    assert doc["Name"].column("shout") == ("ANN/X", "BO RAY/PERSON", None, "OSLO/X")
    assert doc["Last"][0]["name"] is None
    assert (store.corrections(), len(store.corrections(undone=True))) == ([], 3)


def test_a_correction_survives_another_model(store):
    store.correct(FIXES)
    standoff.run(pipeline("q", pattern=r"Ray|home|later", label="Y"), docs(), store=store)
    assert labelled(store) == [("Bo Ray", "PERSON"), ("later", "Y"), ("home", "PLACE")]
    assert labelled(store, pipeline="p") == FIXED


def test_a_correction_follows_an_edit_or_is_listed(store):
    store.correct(FIXES)
    edited = "On Monday " + TEXT.replace("home", "homeward")
    standoff.run(pipeline(), docs(edited), store=store)
    assert [text for text, _ in labelled(store)] == ["On", "Monday", "Ann", "Bo Ray", "Oslo"]
    assert [(c.start, c.placed) for c in store.corrections()] == [
        (21, True),
        (18, True),
        (44, False),
    ]
    standoff.run(pipeline(), docs(), store=store)
    assert labelled(store) == FIXED


def test_a_cluster_is_redone_with_the_corrected_rows(store):
    together = Pipeline.of(names(), places(), name="together")
    standoff.run(together, docs(), store=store)
    store.correct(fix("reject", "Ann"))
    assert "place" not in next(store.clusters()).documents[0]["Name"].features
    assert standoff.run(together, docs(), store=store).ran == {"places": 1}
    assert [hit.text for hit in store.query("Name[place=0]")] == ["Bo"]


def test_imported_layers_and_new_ones_can_be_corrected(store):
    (given, _) = docs()
    given.add("Key/Person", 0, 3)
    standoff.run("import", [given], store=store)
    store.correct([fix("add", "Bo Ray", layer="Key/Person"), fix("add", "met", layer="Verb")])
    doc, original = store.document("a"), next(store.originals())
    assert (doc["Key/Person"].texts(), doc["Verb"].texts()) == (["Ann", "Bo Ray"], ["met"])
    assert {name: it.texts() for name, it in original.layers.items()} == {"Key/Person": ["Ann"]}
    store.undo([1, 2])
    assert "Verb" not in store.document("a") and store.query("Key/Person").count() == 1


def test_any_pipeline_is_scored_against_the_checked_documents(store):
    store.correct([*FIXES, Correction(document="a", action="check")])
    standoff.run(pipeline("q", pattern=r"Ann|later"), docs(), store=store)
    assert labelled(store) == FIXED
    assert [doc.id for doc in store.documents(Selection(checked=False))] == ["b"]
    for name, counts in (("p", (2, 2, 2)), ("q", (1, 3, 1))):
        chosen = Selection(pipeline=name, checked=True)
        diff = compare_stored(store, "Name", "Name", Labelling(), chosen)
        total = diff.total
        assert (diff.documents, total.correct, total.missing, total.spurious) == (1, *counts)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (fix("change", "Osl", features={"label": "X"}), 'one at 18-22, "Oslo"'),
        (fix("reject", "Ann", layer="Nme"), 'Did you mean "Name"'),
        (fix("add", "Ann", layer="name"), 'Did you mean "Name"'),
        (Correction(document="a", layer="Name", action="add", start=0, end=99), "49 characters"),
        (Correction(document="a", layer="Name", action="add", start=0, end=3, text="Bo"), '"Ann"'),
        (Correction(document="z", action="check"), 'no document "z"'),
    ],
)
def test_one_wrong_decision_stores_none(store, wrong, message):
    with pytest.raises(standoff.CorrectionError, match=message) as raised:
        store.correct([FIXES[0], wrong])
    assert (raised.value.index, store.corrections()) == (1, [])


def test_two_writers_and_a_run_lose_nothing(store):
    def add(start):
        with standoff.open_store(store.database.path) as own:
            own.correct(Correction(document="a", layer="Name", action="add", start=start, end=49))

    @annotator(reads="Name", writes="Count.n")
    def meanwhile(doc):
        if doc.id == "a" and len(doc["Name"]) == 4:
            with ThreadPoolExecutor(2) as threads:
                list(threads.map(add, range(6)))
        doc.add_record("Count", n=len(doc["Name"]))

    counting = Pipeline.of(names(), meanwhile(), name="p")
    standoff.run(counting, docs(), store=store)
    assert len(store.document("a")["Name"]) == 10
    standoff.run(counting, docs(), store=store)
    assert store.document("a").records("Count")[0]["n"] == 10


def test_only_remove_erases_corrections(store, write):
    path = write("notes.jsonl", '"Zebediah came"\n"Al left"')
    standoff.run(pipeline(), path, store=store)
    given = {"layer": "Name", "action": "reject", "start": 0, "end": 8, "author": "Quixote"}
    store.correct(Correction(document="notes.jsonl:1", **given))
    standoff.run(pipeline(), write("notes.jsonl", '"Al left"'), store=store)
    path.unlink()
    assert [each.id for each in store.prune().documents] == ["notes.jsonl:1"]
    assert [each.text for each in store.corrections()] == ["Zebediah"]
    store.remove(Selection(str(path)))
    assert not re.search(b"Zebediah|Quixote", store.database.path.read_bytes())


def test_the_commands_write_a_log_that_another_store_reads(cli, store, write, tmp_path):
    lines = [json.dumps(each.to_json()) for each in FIXES] + ['{"document":"a","action":"check"}']
    assert "Recorded 4" in cli("correct", write("fixes.jsonl", "\n".join(lines))).stderr
    assert "all " in cli("diff", "Name", "--checked").stdout
    assert "Undid 1" in cli("corrections", "--undo=4").stderr
    bad = write("bad.jsonl", lines[0] + '\n{"document": "a", "action": "rejcet"}')
    assert 'bad.jsonl:2: there is no action "rejcet"' in cli("correct", bad, status=2).stderr
    log = cli("corrections", "--json").stdout.splitlines()
    with standoff.open_store(":memory:") as other:
        standoff.run(pipeline(), docs("Then " + TEXT), store=other)
        for count in (3, 0):
            assert len(other.correct(map(Correction.from_json, map(json.loads, log)))) == count
        assert labelled(other) == [("Then", "X"), *FIXED]
    with pytest.raises(StandoffError, match="undone already"):
        store.undo(4)


@pytest.mark.parametrize(
    ("edited", "text", "documents", "start"),
    [("a", "Other words.", 3, 11), ("abc", f"Then {TEXT}", 3, 16), ("abc", "Other words.", 6, 11)],
)
def test_corrections_come_with_a_copy_of_a_project(write, tmp_path, edited, text, documents, start):
    """If every file has another text, the store has been put into another project."""
    for name in "abc":
        write(f"first/in/{name}.txt", TEXT)
    with standoff.open_store(tmp_path / "first/s.db") as store:
        standoff.run(pipeline(), tmp_path / "first/in", store=store)
        store.correct(replace(fix("reject", "Ray"), document="a.txt"))
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    for name in edited:
        write(f"second/in/{name}.txt", text)
    with standoff.open_store(tmp_path / "second/s.db") as store:
        standoff.run(pipeline(), tmp_path / "second/in", store=store)
        assert store.count_documents() == documents
        assert [each.start for each in store.corrections()] == [start]


def log_of(store):
    return [Correction.from_json(each.to_json()) for each in store.corrections()]


def test_a_log_keeps_a_decision_that_was_made_twice_in_one_second(store):
    added = fix("add", "home", features={"label": "PLACE"}, created="2024-03-09T12:00:00+00:00")
    assert len(store.correct([added, fix("reject", "home", created=added.created), added])) == 3
    with standoff.open_store(":memory:") as other:
        standoff.run(pipeline(), docs(), store=other)
        assert [len(other.correct(log_of(store))) for _ in range(2)] == [3, 0]
        assert labelled(other)[-1] == ("home", "PLACE")


def test_a_log_from_another_machine_tells_apart_documents_of_one_id():
    def corpus(folder):
        return [Document(TEXT, id="a", source=f"{folder}/{name}") for name in ("train", "test")]

    with standoff.open_store(":memory:") as ann, standoff.open_store(":memory:") as bo:
        standoff.run(pipeline(), corpus("C:/ann/work"), store=ann)
        standoff.run(pipeline(), corpus("/srv"), store=bo)
        ann.correct(fix("reject", "Ray", source="test"))
        assert [each.source for each in bo.correct(log_of(ann))] == ["/srv/test"]
        with pytest.raises(StandoffError, match="names several"):
            bo.correct(fix("reject", "Ray", source="/srv/dev"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": 18, "end": 22, "text": "Oslo"}, "that of another span"),
        ({"start": 0, "end": 3, "text": "Ann"}, "that of another span"),
        ({"undone": False}, "`undone` must be a string"),
        ({"action": "check", "anchor": None}, "for a whole layer"),
    ],
)
def test_an_edited_line_of_the_log_is_not_misread(store, changes, message):
    (made,) = store.correct(fix("reject", "Ray"))
    with pytest.raises(StandoffError, match=message):
        store.correct(Correction.from_json(made.to_json() | changes))


def test_a_label_names_what_is_added_and_chooses_what_is_changed(store):
    store.correct([fix("accept", "Oslo"), fix("add", "Oslo", label="TEAM")])
    with pytest.raises(StandoffError, match="more than one"):
        store.correct(fix("change", "Oslo", features={"sure": True}))
    store.correct(fix("change", "Oslo", label="X", features={"label": "CITY"}))
    assert labelled(store)[-2:] == [("Oslo", "CITY"), ("Oslo", "TEAM")]


def test_offsets_may_come_from_numpy(store):
    start, end = np.array([0, 3])
    to = np.array([0, 7])
    store.correct(
        Correction(document=1, layer="Name", action="change", start=start, end=end, to=to)
    )
    assert labelled(store)[0] == ("Ann met", "X")


def test_a_dry_run_changes_nothing(store):
    assert len(store.correct(FIXES, dry_run=True)) == 3
    assert (store.corrections(), len(labelled(store))) == ([], 4)


def test_an_equal_result_is_credited_to_the_step_that_last_made_it(store):
    standoff.run(pipeline("q", pattern=r"[A-Z][a-z]+"), docs(), store=store)
    (info,) = (it for it in store.list_layers() if (it.layer, it.kind) == ("Name", "annotations"))
    assert info.made_by.parameters["pattern"] == "[A-Z][a-z]+"


WORDS = ["Ann", "Anna", "Bo", "met", "and then", "in the old harbour town"]
places_in_text = st.integers(0, 30)
events = st.one_of(
    st.tuples(st.sampled_from(["add", "add", "reject"]), places_in_text),
    st.tuples(st.sampled_from(["undo", "delete", "model", "move"]), places_in_text),
    st.tuples(st.sampled_from(WORDS), places_in_text),
)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS), min_size=8, max_size=14), st.lists(events, max_size=10))
def test_each_correction_is_applied_in_the_right_place_or_listed(tmp_path_factory, first, events):
    """Each word of the text is tracked through the edits, so its right place is known."""
    path, model = tmp_path_factory.mktemp("history") / "a.txt", "[A-Z]\\w+"
    words, made = [(object(), word) for word in first], {}

    def spans():
        starts = [sum(len(word) + 1 for _, word in words[:at]) for at in range(len(words))]
        return {id: (at, at + len(word)) for (id, word), at in zip(words, starts, strict=True)}

    def run():
        path.write_text(" ".join(word for _, word in words))
        standoff.run(pipeline(model, pattern=model), path, store=store)

    with standoff.open_store(":memory:") as store:
        run()
        for event, number in events:
            id = words[number % len(words)][0]
            if event in ("add", "reject"):
                (start, end), features = (
                    spans()[id],
                    {"label": f"L{len(made)}"} if event == "add" else {},
                )
                given = {"layer": "Name", "start": start, "end": end, "features": features}
                for each in store.correct(Correction(document=1, action=event, **given)):
                    made[each.number] = id, path.read_text(), (start, end)
            elif event == "undo" and (listed := store.corrections()):
                store.undo(listed[number % len(listed)].number)
            elif event == "delete" and len(words) > 1:
                words.pop(number % len(words))
            elif event == "model":
                model = ["[A-Z]\\w+", "[a-z]+", "\\w+"][number % 3]
            elif event == "move":
                path = path.rename(path.with_name(f"x{path.name}"))
            elif event in WORDS:
                words.insert(number % len(words), (object(), event))
            run()
            text, now = path.read_text(), spans()
            expected = {found.span() for found in re.finditer(model, text)}
            for each in (each for each in store.corrections() if each.placed):
                id, then, span = made[each.number]
                at = each.start, each.end
                assert at == now.get(id) or is_as_likely(then, span, text, at)
                (expected.add if each.action == "add" else expected.discard)(at)
            assert all(c.placed for c in store.corrections() if made[c.number][1] == text)
            assert {(each.start, each.end) for each in store.document(1)["Name"]} == expected
        assert len(store.corrections(undone=True)) == len(made)


def is_as_likely(then, span, now, at):
    """Tell whether another series of edits would have brought a span here, with a whole side."""
    return then[: span[1]] == now[: at[1]] or then[span[0] :] == now[at[0] :]
