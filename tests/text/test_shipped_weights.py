from pathlib import Path

import pytest

import standoff_concepts
import standoff_nlp
import standoff_summarize
from standoff_text import Network

FILES = [
    *Path(standoff_concepts.__file__).parent.glob("alignment/weights/*.json"),
    *Path(standoff_nlp.__file__).parent.glob("coreference/weights/*.json"),
    *Path(standoff_summarize.__file__).parent.glob("coverage/*.json"),
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_shipped_weights_name_their_data_and_their_script(root, path):
    provenance = Network.load(path).provenance
    assert provenance["data"]
    assert (root / f"{provenance['script'].replace('.', '/')}.py").is_file()
