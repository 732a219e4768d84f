import os
import subprocess
import sys

import pandas
import pytest

import standoff
from standoff import StandoffError, annotator


@pytest.mark.parametrize("keyed", [dict, pandas.Series])
def test_a_run_keeps_keys_as_ids_and_refuses_a_missing_text_at_once(keyed):
    with standoff.open_store(":memory:") as store:
        with pytest.raises(StandoffError, match=r'input "3" is .*dropna'):
            standoff.run("import", keyed({0: "One.", 3: None}), store=store)
        standoff.run("import", keyed({7: "One.", 0: "Two."}), store=store)
        assert {doc.id: doc.text for doc in store.documents()} == {"7": "One.", "0": "Two."}


def test_a_mistyped_option_is_named():
    with pytest.raises(StandoffError, match='no option "word"'):
        standoff.summarize("Some text.", word=5)


def test_a_string_that_names_a_file_is_text_with_a_warning(write, caplog):
    name = str(write("a.txt", "Some text."))
    assert [doc.text for doc in standoff.read([name])] == [name]
    assert "is taken as text" in caplog.text


def test_a_processor_runs_as_a_pipeline_of_one():
    idle = annotator(writes="A")(lambda doc: None)
    assert sum(standoff.run(idle(), ["a", "b"]).ran.values()) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps: [{use: annotate}]", "write `include: annotate`"),
        ("steps: [{include: ner}]", "write `use: ner`"),
        ("description: Cues: hedges\nsteps: []", "put quotes around"),
        ("description:\xa0Cues\nsteps: []", "no-break space"),
        ("```yaml\nsteps: []\n```", "Markdown's fence"),
    ],
)
def test_a_slip_in_a_pipeline_file_names_its_cure(write, text, message):
    with pytest.raises(StandoffError, match=message):
        standoff.load(write("p.yaml", text))


def test_onnx_runtime_is_told_not_to_report_its_use():
    script = "import os, standoff; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    unset = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.check_output([sys.executable, "-c", script], env=unset).strip() == b"1"
