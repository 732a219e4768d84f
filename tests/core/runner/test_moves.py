"""Documents and clusters outlive their paths."""

import json
import shutil

import pytest

import standoff
from standoff import Selection

STEPS = "Words", "Sizes", "Longest"


@pytest.fixture
def project(toy, write, tmp_path):
    write("project/news/a.txt", "one three")
    write("project/news/b.jsonl", '"seven"\n{"id": "x", "text": "eleven"}')
    toy(tmp_path / "project" / "p.yaml", *STEPS)
    assert run(tmp_path / "project").documents == 3
    return tmp_path / "project"


def run(folder, inputs="news"):
    with standoff.open_store(folder / "s.db") as store:
        return standoff.run(folder / "p.yaml", folder / inputs, store=store)


def counts(folder):
    with standoff.open_store(folder / "s.db") as store:
        return store.count_documents(), len(store.list_clusters()), len(store.list_pipelines())


def test_a_moved_folder_is_the_same_documents(project):
    (project / "news").rename(project / "news2")
    report = run(project, "news2")
    assert (report.moved, +report.ran, counts(project)) == (3, {}, (3, 1, 1))
    with standoff.open_store(project / "s.db") as store:
        assert store.summary(1).sentences[0].source == str(project / "news2" / "b.jsonl")


def test_a_file_that_was_edited_moves_with_its_folder(project):
    (project / "news").rename(project / "news2")
    (project / "news2" / "a.txt").write_text("edited")
    assert (run(project, "news2").ran["Words"], counts(project)) == (1, (3, 1, 1))


def test_a_run_says_how_many_documents_have_lost_their_files(project):
    assert run(project).left == 0
    (project / "news" / "b.jsonl").unlink()
    assert "Kept 2 documents no longer in the files read" in str(run(project))
    assert (run(project, "news/a.txt").left, counts(project)[0]) == (0, 3)


def test_a_renamed_file_has_moved_and_a_copy_has_not(project):
    (project / "news" / "a.txt").rename(project / "news" / "a2.txt")
    shutil.copy(project / "news" / "b.jsonl", project / "news" / "c.jsonl")
    report = run(project)
    assert (report.moved, report.ran["Words"], counts(project)) == (1, 2, (5, 1, 1))


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_project_moves_with_its_store(project, how):
    how(project, new := project.with_name("elsewhere"))
    with standoff.open_store(new / "s.db") as store:
        assert store.count_documents(Selection(str(new / "news"))) == 3
    assert (+run(new).ran, counts(new)) == ({}, (3, 1, 1))


ROWS = [f"{n},The tenant of flat {n} paid {n * 37} pounds in week {n % 5}.\n" for n in range(9)]
OTHER_ROWS = [f"{n},Patient {n} was given {n * 3} mg of the drug at night.\n" for n in range(9)]


@pytest.mark.parametrize(
    ("rows", "stored"),
    [(ROWS, 9), ([row.replace("\n", "\r\n") for row in ROWS[1:]], 9), (OTHER_ROWS, 8 + 9)],
)
def test_a_copied_projects_only_file_follows_unless_it_is_another(
    toy, write, tmp_path, rows, stored
):
    write("first/data.csv", "".join(["id,text\n", *ROWS[:8]]))
    toy(tmp_path / "first" / "p.yaml", "Words")
    run(tmp_path / "first", "data.csv")
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    write("second/data.csv", "".join(["id,text\n", *rows]))
    run(tmp_path / "second", "data.csv")
    assert counts(tmp_path / "second")[0] == stored


def test_a_namesake_that_shares_only_its_markup_is_another_file(toy, write, tmp_path):
    for project, rows in (("first", ROWS), ("second", OTHER_ROWS)):
        markup = "<Feature><Name>kind</Name><Value>word</Value></Feature>" * 9
        write(f"{project}/a.txt", markup.join(rows))
        toy(tmp_path / project / "p.yaml", "Words")
    run(tmp_path / "first", "a.txt")
    shutil.move(tmp_path / "first" / "s.db", tmp_path / "second")
    run(tmp_path / "second", "a.txt")
    assert counts(tmp_path / "second")[0] == 2


def test_a_store_that_moves_alone_still_knows_its_files(project, tmp_path):
    shutil.move(project / "s.db", tmp_path)
    with standoff.open_store(tmp_path / "s.db") as store:
        assert not +standoff.run(project / "p.yaml", project / "news", store=store).ran
        assert not store.prune().documents


def test_a_list_of_files_that_grows_is_one_cluster(cli, toy, write, tmp_path):
    files = [write(f"news/{name}.txt", name) for name in ("one", "two", "three")]
    for count in (2, 3):
        cli("run", toy(tmp_path / "p.yaml", *STEPS), *files[:count], "--workers=0")
    with standoff.open_store(tmp_path / "standoff.db") as store:
        assert [cluster.documents for cluster in store.list_clusters()] == [3]


def test_a_growing_stream_is_stored_once(cli, tmp_path):
    lines = [json.dumps({"id": word, "text": word}) + "\n" for word in ("one", "two", "three")]
    for count in (2, 3):
        cli("run", "import", "-", "--format=jsonl", input="".join(lines[:count]))
    with standoff.open_store(tmp_path / "standoff.db") as store:
        assert [doc.id for doc in store.documents()] == ["one", "two", "three"]


def test_a_dry_run_foresees_moves_and_drops_and_makes_neither(cli, project):
    (project / "news" / "a.txt").rename(project / "news" / "a2.txt")
    (project / "news" / "b.jsonl").write_text('{"id": "x", "text": "eleven"}')
    arguments = "project/news", "--pipeline=project/p.yaml", "--store=project/s.db", "--dry-run"
    said = cli("summarize", *arguments).stderr
    assert "Would move 1 document" in said and "Would drop 1 document" in said
    with standoff.open_store(project / "s.db") as store:
        assert [doc.id for doc in store.documents()] == ["a.txt", "b.jsonl:1", "x"]
