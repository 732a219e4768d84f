import random
import re

import pytest

from standoff import Failure

SAMPLES = {
    "a.csv": 'id,date,text\n1,3 May 2024,"One, two"\n',
    "a.json": '[{"id": 1, "date": "2024-05-03", "text": "a"}, {"documents": ["b", {"text": "c"}]}]',
    "a.md": "---\ntitle: A\ntags: [a, {b: c}]\n---\n# One\n\n- a\n\n|a|b|\n|-|-|\n<p>c</p>\n",
    "a.html": '<meta charset="utf-8"><nav>Up</nav><h1>One</h1><p>Two<br>three.</p>',
    "a.xml": '<TEI xml:lang="en"><title>One</title><date>2024</date><p n="1">Two</p></TEI>',
    "a.eml": 'To: "A" <a@b.example>\nDate: 3 May 2024 10:00\nContent-Type: text/html\n\n<p>One',
    "a.sgml": "<DOC><DOCNO>AB20240503.1</DOCNO><TEXT>One &amp; two</TEXT></DOC>",
}
ODD = ["", "-1", "0", "9" * 30, "9" * 5000, "null", "[]", "{}", "1e999", "²", "🚀", *'"<\t\n_']


def damaged(text, chance):
    pieces = re.findall(r"\w+|.", text, re.DOTALL)
    places = [at for at, piece in enumerate(pieces) if piece.isalnum()]
    pieces[chance.choice(places)] = chance.choice([*ODD, pieces[chance.choice(places)]])
    return "".join(pieces)


def assert_read_or_explained(files, path):
    chance, whole, causes = random.Random(0), path.read_bytes().decode(), []
    for _ in range(40):
        path.write_bytes(damaged(whole, chance).encode())
        items = files.items(path.parent)
        causes += [item.cause if isinstance(item, Failure) else "read" for item in items]
    assert "read" in causes
    assert not [cause for cause in causes if "Error: " in cause]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_document_is_read_or_explained(files, name):
    assert_read_or_explained(files, files.write(name, SAMPLES[name]))


@pytest.mark.parametrize("format", ["jsonl", "bdocjs", "gate-xml", "xmi", "brat", "conllu"])
def test_damaged_annotations_are_read_or_explained(files, annotated, format):
    written = files.export(annotated, format).files
    own = [path for path in written if path.stem in ("trip", "documents")]
    assert_read_or_explained(files, own[0])
