import contextlib
import json
import os
import pty
import subprocess
import sys

import pytest


@pytest.fixture
def words(toy, tmp_path):
    return toy(tmp_path / "words.yaml", "Words", "Sizes")


def imported(tmp_path, *arguments):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from standoff.cli.main import main; main()",
    ]
    done = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}, done.stderr


def test_help_imports_nothing_heavy(tmp_path):
    modules, _ = imported(tmp_path, "--help")
    assert "typer" in modules
    assert not modules & {"numpy", "pydantic", "sqlalchemy", "spacy", "rich", "lxml"}


def test_a_second_run_parses_nothing_and_never_imports_spacy(cli, root, tmp_path):
    first = cli("summarize", root / "examples/news")
    modules, report = imported(tmp_path, "summarize", root / "examples/news")
    assert "Ran " in first.stderr
    assert "Ran " not in report
    assert not modules & {"spacy", "thinc", "alembic"}
    assert "Daniel Okoro" in cli("query", "Entity[label=PERSON]").stdout


def test_one_bad_file_does_not_stop_the_rest(cli, words, write):
    write("in/a.txt", "fine"), write("in/b.txt", "\0")
    assert "b.txt: it holds NUL" in cli("run", words, "in", "missing.txt", status=1).stderr
    assert len(cli("failures").stdout.splitlines()) == 2
    assert [json.loads(cli("documents", "--json").stdout)["id"]] == ["a.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["anotate", "a.txt"], 'Did you mean "annotate"'),
        (["annotate"], "Give either files"),
        (["annotate", "b.txt"], "b.txt: no such file"),
        (["annotate", "a.txt", "--set", "ner.modl=x"], 'Did you mean "model"'),
        (["annotate", "a.txt", "--set", "ner"], "Write --set STEP.PARAM=VALUE"),
        (["annotate", "a.txt", "--since", "2020"], "Give --stored"),
    ],
)
def test_a_mistake_gets_a_message_and_makes_no_store(cli, write, tmp_path, arguments, message):
    write("a.txt", "text")
    assert message in cli("run", *arguments, status=2).stderr
    assert not (tmp_path / "standoff.db").exists()


def test_stored_documents_run_again_with_filters_and_a_limit(cli, words, write):
    lines = [json.dumps({"id": n, "text": "a bc", "date": f"202{n}-01-01"}) for n in range(4)]
    cli("run", words, write("in.jsonl", "\n".join(lines)))
    change = "--stored", "--since", "2021", "--limit", "2", "--set", "Sizes.extra=10"
    assert "its parameters changed (2)" in cli("run", words, *change, "--dry-run").stdout
    assert "Ran Sizes (2). Reused Words (2)." in cli("run", words, *change).stderr
    assert cli("query", "Word[size>10]", "--count").stdout == "4\n"


def test_force_alone_replaces_expensive_results(cli, toy, write, tmp_path):
    arguments = "run", toy(tmp_path / "p.yaml", "Words", "Paid"), write("a.txt", "a"), "--workers=0"
    cli(*arguments)
    assert "Ran" not in cli(*arguments, "--force").stderr
    assert "--force" in cli(*arguments, "--set", "Paid.extra=1", status=2).stderr
    assert "Ran Paid" in cli(*arguments, "--force", "--set", "Paid.extra=1").stderr
    assert "Ran Paid" in cli(*arguments, "--force", "Paid").stderr


@pytest.mark.parametrize(("key", "ids"), [("folder", ["a", "b"]), ("desk", ["sport", "no desk"])])
def test_group_by_makes_clusters(cli, words, write, key, ids):
    write("in/a/1.jsonl", '{"text": "one", "desk": "sport"}'), write("in/b/1.txt", "two")
    cli("run", words, "in", "--group-by", key)
    assert [json.loads(line)["id"] for line in cli("clusters", "--json").stdout.splitlines()] == ids


def test_text_cannot_drive_the_terminal(cli, words, write):
    cli("run", words, write("a\x1b[2J.txt", "one \x1b]0;x\x07 \x9b2J \u202etwo"))
    commands = ["show", "#1"], ["documents"], ["documents", "--json"], ["query", "Word"]
    printed = "".join(cli(*command).stdout for command in commands)
    assert "\\x1b]0;x" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_a_terminal_gets_a_progress_bar(program, words, write, tmp_path):
    ours, theirs = pty.openpty()
    arguments, env = [program, "run", words, write("a.txt", "a")], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # the terminal closes
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
    assert b"words: 1 document" in shown


def test_layers_name_the_step_that_made_them(cli, words, write):
    cli("run", words, write("a.txt", "one three"))
    assert "words: Sizes" in cli("layers").stdout
    assert json.loads(cli("layers", "--json").stdout.splitlines()[-1])["features"] == ["size"]
    assert cli("show", "a.txt", "--layer", "Word").stdout.split()[-4:] == ["4", "9", "three", "5"]
