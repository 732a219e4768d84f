"""Compare the gazetteer, on ANNIE's lists, with the Lookups that ANNIE itself wrote.

Usage: python -m benchmarks.accuracy_gazetteer DATA
"""

import json
import sys
from collections import Counter
from pathlib import Path

from standoff import Document
from standoff_rules.gazetteer.gazetteer import Gazetteer


def main(data: Path) -> None:
    """Print precision and recall over (span, majorType, minorType), and every difference."""
    gazetteer = Gazetteer(lists=[data / "formats/gazetteer/annie/lists.def"])
    expected, found = Counter(), Counter()
    for path in sorted((data / "formats/gate-xml/annie-regression").glob("*.expected.bdocjs")):
        bdoc = json.loads(path.read_text(encoding="utf-8"))
        doc = Document(bdoc["text"], id=path.name)
        gazetteer.process(doc)
        found.update(compared(doc, a.start, a.end, a.features) for a in doc["Lookup"])
        expected.update(
            compared(doc, a["start"], a["end"], a["features"])
            for a in bdoc["annotation_sets"][""]["annotations"]
            if a["type"] == "Lookup"
        )
    for name, differences in [("missing", expected - found), ("spurious", found - expected)]:
        for difference in differences:
            print(name, *difference)
    right = (expected & found).total()
    print(f"{expected.total()} Lookups by ANNIE, {found.total()} by Standoff, {right} in common")
    print(f"recall {right / expected.total():.1%}, precision {right / found.total():.1%}")


def compared(doc: Document, start: int, end: int, features: dict) -> tuple:
    """Return what must be equal in two Lookups."""
    types = features.get("majorType"), features.get("minorType")
    return doc.id, start, end, repr(doc.text[start:end]), *types


if __name__ == "__main__":
    main(Path(sys.argv[1]))
