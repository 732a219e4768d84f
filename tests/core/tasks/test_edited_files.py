import json
import random

import pytest

import standoff
from standoff import Correction, Document, Selection
from standoff.tasks import corrections_from

TEXT = "🚀 Ann Lee left Oslo on Monday.\fBo saw the Skarv\nin Bergen."
FOUND = {"Ann": "PERSON", "Oslo": "ORG", "Monday": "DATE", "Skarv\n": "GPE"}
FORMATS = ["brat", "gate-xml", "bdocjs", "xmi", "doccano", "prodigy", "label-studio"]
STEP = """
from standoff import annotator


@annotator(writes=["Entity.label", "Entity.score", "Trip.who"])
def names(doc):
    for word, label in FOUND.items():
        start = doc.text.index(word)
        doc.add("Entity", start, start + len(word), label=label, score=0.5)
    doc.add("Trip", 10, 14, who=doc["Entity"][0])
"""


class Project:
    """A store whose one document has been annotated by a model that finds `FOUND`."""

    def __init__(self, folder, store):
        self.folder, self.store, self.runs = folder, store, 0
        self.run(FOUND)

    def run(self, found, text=TEXT):
        self.runs += 1
        (self.folder / f"m{self.runs}.py").write_text(f"{STEP}\nFOUND = {found!r}")
        (self.folder / "p.yaml").write_text(f"steps: [{{use: 'm{self.runs}.py:names'}}]")
        doc = Document(text, id="a.txt", source="/notes/a.txt")
        assert not standoff.run(self.folder / "p.yaml", doc, store=self.store).failures

    def export(self, format, **options):
        standoff.export(self.store.documents(), format, self.folder / "out", **options)
        if format == "label-studio":  # a person submits the prediction
            path = self.folder / "out/tasks.json"
            tasks = json.loads(path.read_bytes())
            path.write_text(json.dumps([t | {"annotations": t["predictions"]} for t in tasks]))

    def edit(self, old, new):
        for path in (self.folder / "out").iterdir():
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))

    def annotate(self, *lines):
        """Write the entities of the brat export afresh, each as `LABEL words`."""
        rows = []
        for number, (label, words) in enumerate((line.split(" ", 1) for line in lines), 1):
            start = TEXT.index(words)
            rows.append(f"T{number}\t{label} {start} {start + len(words)}\t{words}\n")
        next((self.folder / "out").glob("*.ann")).write_text("".join(rows))

    def correct(self, **options):
        edits = corrections_from(self.store, standoff.read_items(self.folder / "out"), **options)
        self.store.correct(edits.corrections)
        return edits

    def decide(self, action, words, **more):
        span = {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}
        self.store.correct(Correction(document=1, layer="Entity", action=action, **span, **more))

    @property
    def entities(self):
        return [f"{e['label']} {e.text.strip()}" for e in self.store.document(1)["Entity"]]


@pytest.fixture
def project(tmp_path):
    with standoff.open_store(":memory:") as store:
        yield Project(tmp_path, store)


@pytest.fixture
def brat(project):
    project.export("brat", layers=["Entity"])
    return project


@pytest.mark.parametrize("format", [*FORMATS, "jsonl"])
def test_an_unedited_export_changes_nothing(project, format):
    project.export(format)
    edits = project.correct()
    assert (edits.documents, edits.corrections, edits.failures) == (1, [], [])
    assert not edits.notices or format == "jsonl"


@pytest.mark.parametrize("format", FORMATS)
def test_an_edit_is_taken_and_later_work_is_kept(project, format):
    project.export(format)
    for before, after in [("\t", " "), ('"', '"'), (">", "<")]:
        project.edit(f"{before}ORG{after}", f"{before}CITY{after}")
    project.run(FOUND | {"Bo": "PERSON"})
    project.decide("reject", "Monday")
    edits = project.correct()
    assert project.entities == ["PERSON Ann", "CITY Oslo", "PERSON Bo", "GPE Skarv"]
    assert project.store.document(1)["Entity"][1]["score"] == 0.5
    assert any("2 places changed in the store" in notice for notice in edits.notices)
    assert project.correct().corrections == []


def test_additions_deletions_and_new_bounds_become_one_correction_each(brat):
    brat.annotate("PERSON Ann Lee", "ORG Oslo", "GPE Skarv", "GPE Bergen")
    edits = brat.correct()
    assert [each.action for each in edits.corrections] == ["change", "reject", "add"]
    assert brat.entities == ["PERSON Ann Lee", "ORG Oslo", "GPE Skarv", "GPE Bergen"]
    assert brat.store.document(1)["Trip"][0]["who"].text == "Ann Lee"
    brat.run(FOUND)
    assert "DATE Monday" not in brat.entities


def test_any_edit_of_a_file_ends_as_that_file(brat):
    chance, words = random.Random(0), ["Ann", "Ann Lee", "Lee left", "Oslo", "Monday", "Bergen"]
    for _ in range(25):
        lines = {
            f"{chance.choice(['PERSON', 'ORG', 'X'])} {chance.choice(words)}" for _ in range(6)
        }
        brat.annotate(*sorted(lines))
        assert not brat.correct().notices
        assert sorted(brat.entities) == sorted(lines)
        brat.store.undo(each.number for each in brat.store.corrections())


def test_an_edit_outranks_a_later_run_and_says_so(brat):
    brat.annotate("PERSON Ann", "GPE Oslo", "DATE Monday", "GPE Skarv")
    brat.run({"Ann": "PERSON", "left Oslo": "EVENT", "Monday": "DATE", "Skarv\n": "GPE"})
    assert "1 place that a later run changed" in brat.correct().notices[0]
    assert brat.entities == ["PERSON Ann", "GPE Oslo", "DATE Monday", "GPE Skarv"]


@pytest.mark.parametrize(("prefer", "label"), [("file", "GPE"), ("store", "CITY")])
def test_a_conflict_with_a_later_correction_is_refused_until_one_is_preferred(brat, prefer, label):
    brat.annotate("PERSON Ann", "GPE Oslo", "GPE Skarv")
    brat.decide("change", "Oslo", features={"label": "CITY"})
    (failure,) = brat.correct().failures
    assert '"Oslo" (15-19). Say which holds' in failure.cause
    assert "DATE Monday" in brat.entities
    brat.correct(prefer=prefer)
    assert brat.entities == ["PERSON Ann", f"{label} Oslo", "GPE Skarv"]


def test_a_checked_file_is_the_whole_truth(brat):
    brat.run(FOUND | {"Bo": "PERSON"})
    brat.correct(checked=True)
    assert "PERSON Bo" not in brat.entities
    assert brat.store.count_documents(Selection(checked=True)) == 1


def test_a_file_whose_text_differs_is_refused(brat):
    brat.annotate("PERSON Ann")
    brat.run(FOUND, TEXT.replace("Bergen", "Bremen"))
    (failure,) = brat.correct().failures
    assert f"stored document, first at character {TEXT.index('ergen')}" in failure.cause
    assert brat.store.corrections() == []


def test_what_no_correction_can_hold_is_told(project):
    project.export("brat")
    project.edit("Arg2:T1\n", "Arg2:T2\nT90\tGPE 6 9;51 57\tLee Bergen\n")
    edits = project.correct()
    assert edits.corrections == []
    assert edits.notices == [
        'a.txt: Entity: "Lee Bergen" is in several pieces; left out.',
        "a.txt: Trip: no correction can change 1 reference; left out.",
    ]


def test_a_task_that_nobody_submitted_rejects_nothing(project):
    standoff.export(project.store.documents(), "label-studio", project.folder / "out")
    edits = project.correct(checked=True)
    assert (edits.corrections, "nobody annotated" in edits.notices[0]) == ([], True)


def test_a_file_from_elsewhere_is_found_by_its_text_and_needs_its_layer_named(project):
    (project.folder / "out").mkdir()
    (project.folder / "out/other.txt").write_bytes(TEXT.encode())
    (project.folder / "out/other.ann").touch()
    assert project.correct(layers=["Entity"]).corrections == []  # nobody has annotated it yet
    project.annotate("PERSON Ann", "SHIP Skarv")
    assert "--layer Entity" in project.correct().failures[0].cause
    assert "no record of what was exported" in project.correct(layers=["Entity"]).notices[0]
    assert project.entities == ["PERSON Ann", "SHIP Skarv"]


@pytest.mark.parametrize("format", ["bio", "conllu"])
def test_a_file_of_tokens_is_laid_over_the_stored_text(tmp_path, format):
    with standoff.open_store(":memory:") as store:
        standoff.run("annotate", "Ann Lee  left Oslo.\n\nShe slept.\n", store=store)
        standoff.export(store.documents(), format, tmp_path)
        assert corrections_from(store, standoff.read(tmp_path)).corrections == []
        (path,) = tmp_path.iterdir()
        path.write_text(path.read_text().replace("B-GPE", "B-CITY").replace("\tsleep\t", "\tnap\t"))
        (made,) = corrections_from(store, standoff.read(tmp_path)).corrections
    expected = {"bio": (14, {"label": "CITY"}), "conllu": (25, {"lemma": "nap"})}
    assert (made.start, made.features) == expected[format]


def test_the_command_takes_the_good_files_and_names_the_bad(cli, write, tmp_path):
    for name in "ab":
        write(f"in/{name}.txt", f"Ann met {name}.")
        write(f"in/{name}.ann", "T1\tPerson 0 3\tAnn\n")
    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run("import", tmp_path / "in", store=store)
        standoff.export(store.documents(), "brat", tmp_path / "out")
    next((tmp_path / "out").glob("a*.ann")).write_text("")
    next((tmp_path / "out").glob("b*.txt")).write_text("Ann met c.")
    done = cli("correct", "out", status=1)
    assert "reject" in done.stdout
    assert "its text differs" in done.stderr
    assert "Recorded 1 correction" in done.stderr
