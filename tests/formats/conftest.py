from pathlib import Path

import pytest

import standoff
from standoff import Document, Failure, ReadOptions
from standoff.io.inputs import read_inputs


class Files:
    """Writes files in a scratch folder and reads them as a user's inputs."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def items(self, name=".", content=None, **options):
        path = self.folder / name if content is None else self.write(name, content)
        return list(read_inputs([path], ReadOptions(**options)))

    def read(self, name, content=None, **options):
        [doc] = self.items(name, content, **options)
        assert isinstance(doc, Document), doc
        return doc

    def refusal(self, name, content=None, **options):
        [failure] = self.items(name, content, **options)
        assert isinstance(failure, Failure)
        return failure.cause

    def export(self, documents, format, **options):
        documents = [documents] if isinstance(documents, Document) else documents
        return standoff.export(documents, format, self.folder / "out", **options)

    def again(self, doc, format):
        """Export a document and read it back. Return it with the losses, as one text."""
        report = self.export(doc, format, force=True)
        assert not report.failures
        return self.read(Path("out")), "\n".join(report.losses)

    def assert_survives(self, doc, format):
        back, losses = self.again(doc, format)
        assert (self.contents(back), losses) == (self.contents(doc), "")

    @staticmethod
    def contents(doc):
        return (
            doc.text,
            doc.metadata,
            {
                part.layer: (
                    part.spans and (part.spans.starts.tolist(), part.spans.ends.tolist()),
                    {name: repr(list(column.values)) for name, column in part.columns.items()},
                )
                for part in doc.parts()
                if part.size
            },
        )


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture
def annotated():
    """A document as steps leave it, with an emoji, Windows line ends and XML's own signs."""
    text = 'Go 🚀 to Oslo.\r\nBo said "<hi> & bye" in New\r\nYork.'
    doc = Document(text, id="trip.txt", metadata={"title": "A trip", "year": 2024})
    words = [
        "Go",
        "🚀",
        "to",
        "Oslo",
        ".",
        "Bo",
        "said",
        '"<hi>',
        "&",
        'bye"',
        "in",
        "New",
        "York",
        ".",
    ]
    end = 0
    for word in words:
        start = text.index(word, end)
        doc.add("Token", start, end := start + len(word), lemma=word.lower(), pos="X", dep="dep")
    tokens = doc["Token"]
    tokens.set_links("head", tokens, [0] * 5 + [6] * 9)
    doc.add_layer("Sentence", [0, 15], [13, len(text)])
    doc.add("Entity", 8, 12, label="GPE")
    doc.add("Entity", 15, 17, label="PERSON")
    doc.add("Entity", text.index("New"), len(text) - 1, label="GPE")
    return doc
