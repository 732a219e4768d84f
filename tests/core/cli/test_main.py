import os
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from standoff import StandoffError
from standoff.cli.application import application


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
        ("run plugin news", "Install it first"),
        ("run hedges.py:Hedges news", "under `use:`"),
        ("describe anotate", 'Did you mean "annotate"'),
    ],
)
def test_what_stands_in_a_pipelines_place_is_recognised(invoke, write, arguments, message):
    write("news/a.txt", "text"), write("plugin/pyproject.toml", "")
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
