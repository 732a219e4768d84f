import json
import os
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from standoff import Document, StandoffError
from standoff.cli.application import _with_bare_force, application


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(application(words[0]), words, catch_exceptions=False)


def test_the_module_runs_and_a_closed_pipe_is_no_failed_document():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "standoff", "pipelines"]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run news", "Try: standoff run annotate news"),
        ("run a.txt p.yaml", "The pipeline comes first"),
        ("run p news", 'Did you mean "p.yaml"'),
        ("run import https://example.org/a", "fetches no web pages"),
        ("remove --metadata a=1 --metadata a=2", "two values"),
        ("correct Entity.csv", "table cannot be read back"),
        ("run plugin news", "Install it first"),
        ("run hedges.py:Hedges news", "under `use:`"),
        ("describe anotate", 'Did you mean "annotate"'),
    ],
)
def test_a_slip_in_the_arguments_names_its_cure(invoke, write, arguments, message):
    write("news/a.txt", "text"), write("plugin/pyproject.toml", "")
    write("a.txt", ""), write("p.yaml", ""), write("Entity.csv", "document;source;start")
    with pytest.raises(StandoffError, match=message):
        invoke(*arguments.split())


def test_a_condition_that_nothing_met_is_reported(invoke, write):
    write("p.yaml", "steps: [{use: tokenizer, when: {langauge: en}}]"), write("a.txt", "a")
    assert "runs only when langauge is en" in invoke("run", "p.yaml", "a.txt").stderr


def test_the_commands_for_a_new_plugin_can_be_pasted(invoke, tmp_path):
    folder = str(tmp_path / "my work/hedges")
    install = invoke("new-plugin", folder).stderr.splitlines()[1]
    assert shlex.split(install)[-3:] == ["-e", folder, "pytest"]


@pytest.mark.parametrize("module", ["typer", "standoff_nlp"])
def test_ctrl_c_at_start_up_is_quiet(module):
    script = f"""
import sys
def interrupt(event, arguments):
    if event == "exec" and "/{module}/" in repr(arguments):
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
from standoff.cli.main import main
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "plugins"], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_help_lists_a_commands_own_options_before_the_shared_ones(invoke):
    page = invoke("summarize", "--help").stdout
    assert "summarize [OPTIONS] [INPUT]..." in page
    assert page.index("--words") < page.index("Reading files:") < page.index("--format")


def test_show_lists_records(invoke, write):
    doc = Document("Hi", id="a")
    doc.add_record("T", name="law")
    invoke("run", "import", str(write("a.jsonl", json.dumps(doc.to_json()))))
    assert invoke("show", "a", "--layer", "Source/T").stdout.split()[-2:] == ["0", "law"]


def test_remove_says_which_names_match_nothing_and_takes_any_file_name(invoke, write):
    write("in/caf\udce9.txt", "One."), write("in/b.txt", "Two.")
    invoke("run", "import", "in")
    said = invoke("remove", "in/caf\udce9.txt", "b.txt", "in/typo.txt").stderr.splitlines()
    assert said == ['"in/typo.txt" matches no stored document.', said[1]]
    assert said[1].startswith("Removed 2 documents")


def test_the_language_of_stored_documents_can_be_corrected(invoke, write):
    invoke("run", "import", str(write("a.txt", "Oslo")))
    invoke("run", "import", "--stored", "--language", "nb")
    assert "language: nb" in invoke("show", "a.txt").stdout


def test_a_failure_names_its_file_from_the_working_folder(invoke, write):
    write("in/a.txt", "\0")
    assert "\nin/a.txt: it holds NUL" in "\n" + invoke("run", "import", "in").stderr


def test_a_parameter_that_is_not_json_can_be_described(invoke, write):
    step = "def f(doc, key: Callable = len): ..."
    write(
        "s.py",
        f"from typing import *\nfrom standoff import annotator\n@annotator(writes='A')\n{step}",
    )
    assert "key (any;" in invoke("describe", "./s.py:f").stdout


def test_a_step_whose_condition_no_longer_holds_is_not_reported_as_dropped(invoke, write):
    write("p.yaml", "steps: [{use: tokenizer, when: {language: en}}]"), write("a.txt", "Oslo")
    invoke("run", "p.yaml", "a.txt")
    assert "Dropped" not in invoke("run", "p.yaml", "a.txt", "--language", "nb").stderr


def test_results_that_an_edit_makes_stale_are_reported_in_one_line(invoke, write):
    write("p.yaml", "steps: [{use: tokenizer}, {use: sentence-splitter}]"), write("a.txt", "One")
    invoke("run", "p.yaml", "a.txt")
    write("a.txt", "Two")
    said = invoke("run", "import", "a.txt").stderr
    assert 'Dropped the results of tokenizer (1), sentence-splitter (1), which "p" made' in said


@pytest.mark.parametrize(("word", "is_step"), [("ner", True), ("p.py", True), ("-", False)])
def test_force_is_not_taken_for_leave_to_pay_on_a_guess(invoke, write, word, is_step):
    write("p.py", "")
    assert ("--force" in _with_bare_force(["run", "--force", word])) == is_step


def test_a_step_with_a_folders_name_is_remarked_on_only_if_the_command_fails(cli, write):
    write("tokenizer/a.txt", "One"), write("p.yaml", "steps: [{use: tokenizer}]")
    assert "after the inputs" in cli("run", "p.yaml", "--force", "tokenizer", status=2).stderr
    assert "--force" not in cli("run", "p.yaml", "tokenizer", "--force", "tokenizer").stderr


def test_a_date_that_is_not_utf_8_gives_no_traceback(invoke, write):
    write("a.txt", "One"), invoke("run", "import", "a.txt")
    assert "a.txt" not in invoke("documents", "--since", "2024-03-31T\udcff").stdout
