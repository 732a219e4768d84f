import subprocess
import sys

from standoff_nlp.fast.loading import exported

SCRIPT = """
import sys, standoff, standoff_nlp
steps = [standoff_nlp.Tokenizer(), standoff_nlp.Parser(), standoff_nlp.Ner()]
doc = standoff.Pipeline.of(*steps)("Ann flew to Norway.")
print(doc["Entity"][-1].text, "spacy" in sys.modules)
"""


def test_once_a_model_is_exported_a_new_process_does_not_import_spacy():
    exec(SCRIPT, {})
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    )
    assert done.stdout == "Norway False\n"


def test_a_damaged_export_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path))
    expected = exported("abbreviations", "en")
    [file] = (tmp_path / "exports").iterdir()
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[: size // 2])
    assert exported("abbreviations", "en") == expected
    assert file.stat().st_size == size


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path / "file"))
    assert "Mr" in exported("abbreviations", "en")["abbreviations"]
