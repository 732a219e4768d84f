import os
import subprocess
import sys

import pytest

import standoff
from standoff import StandoffError, annotator


def test_a_mapping_is_not_read_as_its_keys():
    with pytest.raises(StandoffError, match="give the texts of the dict"):
        list(standoff.read({"a": "Some text."}))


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
