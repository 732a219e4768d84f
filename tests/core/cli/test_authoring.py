import json
import subprocess
import sys

import jsonschema
import pytest

from standoff.io.yaml_file import YamlFile
from standoff.plugin import registry


@pytest.fixture
def install(tmp_path):
    """Install a package with pip, where only the commands that get the returned `env` see it."""

    def install(folder):
        options = ["--quiet", "--no-deps", "--no-build-isolation", "--upgrade"]
        target = ["--target", tmp_path / "site"]
        subprocess.run(
            [sys.executable, "-m", "pip", "install", *options, *target, folder], check=True
        )
        return {"PYTHONPATH": str(tmp_path / "site")}

    return install


def test_a_new_plugin_installs_passes_its_tests_and_runs(cli, install, write, tmp_path):
    cli("new-plugin", "hedge-words")
    env = install(tmp_path / "hedge-words")
    tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    assert subprocess.run(tests, cwd=tmp_path / "hedge-words").returncode == 0
    cli("run", "hedge-words", write("a.txt", "It could rain."), env=env)
    assert json.loads(cli("query", "Cue", "--json").stdout)["text"] == "could"

    source = tmp_path / "site/standoff_hedge_words/processor.py"
    source.write_text(source.read_text().replace("token.start,", "token.start + 1,"))
    assert "Ran hedge-words (1)." in cli("run", "hedge-words", "a.txt", env=env).stderr
    assert json.loads(cli("query", "Cue", "--json").stdout)["text"] == "ould"


def test_the_example_plugin_labels_sentences(cli, install, root):
    example = root / "examples/standoff-topics"
    cli("run", example / "topics.yaml", root / "examples/news", env=install(example))
    found = cli("query", 'Sentence[topic=transport] containing Token[text="ferries"]', "--count")
    assert int(found.stdout) >= 2


def test_broken_and_clashing_plugins_break_only_their_own_pipelines(cli, write, tmp_path):
    write("site/odd-1.0.dist-info/METADATA", "Name: odd\nVersion: 1.0")
    write("site/odd-1.0.dist-info/entry_points.txt", "[standoff]\nbroken = broken\nrival = rival")
    write("site/broken.py", "import missing_library")
    write(
        "site/rival.py",
        """
        from standoff import Processor, hookimpl

        @hookimpl
        def standoff_processors():
            return {"ner": Processor}
        """,
    )
    env = {"PYTHONPATH": str(tmp_path / "site")}
    assert (
        "BROKEN: ModuleNotFoundError: No module named 'missing_library'"
        in cli("plugins", env=env).stdout
    )
    clash = cli("check", "annotate", status=2, env=env).stderr
    assert "nlp (standoff" in clash
    assert "rival (odd 1.0)" in clash
    cli("check", write("p.yaml", "steps: [{use: tokenizer}]"), env=env)
    absent = cli("check", write("p.yaml", "steps: [{use: its-step}]"), status=2, env=env).stderr
    assert "broken (odd 1.0) is broken" in absent


def test_the_schema_accepts_the_built_in_pipelines_and_refuses_a_typo(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").stdout))
    for path in registry.available("pipelines").values():
        validator.validate(YamlFile.read(path).data)
    assert not validator.is_valid({"steps": [{"use": "ner", "with": {"modl": "x"}}]})
    assert not validator.is_valid({"steps": [{"use": "nr"}]})


def test_a_copied_pipeline_checks_and_is_never_overwritten(cli):
    cli("copy-pipeline", "summarize")
    assert "tokenizer" in cli("check", "summarize.yaml").stdout
    assert "summarize.yaml exists already" in cli("copy-pipeline", "summarize", status=2).stderr


def test_processors_describe_themselves(cli):
    assert "sentence-position" in cli("processors", "--store", "ignored.db").stdout
    assert 'model (string or path; "en_core_web_sm")' in cli("describe", "ner").stdout
    assert "summarize-centroid" in cli("pipelines").stdout
