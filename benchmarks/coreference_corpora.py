"""Read the GAP and OntoGUM coreference corpora as raw text with character offsets."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from standoff import Document

Span = tuple[int, int]
BRACKET = re.compile(r"\((\d+)(\))?|(\d+)\)")


@dataclass(frozen=True)
class Question:
    """A GAP example: a pronoun, and whether each of two names is its referent."""

    text: str
    pronoun: Span
    names: dict[Span, bool]


def gap(data: Path, split: str) -> Iterator[Question]:
    """Yield the examples of `development`, `validation` or `test`."""
    with (data / "coref" / "gap" / f"gap-{split}.tsv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            starts = {column: int(row[f"{column}-offset"]) for column in ("Pronoun", "A", "B")}
            spans = {column: (at, at + len(row[column])) for column, at in starts.items()}
            names = {spans[column]: row[f"{column}-coref"].upper() == "TRUE" for column in "AB"}
            yield Question(row["Text"], spans["Pronoun"], names)


def ontogum(data: Path, split: str) -> Iterator[tuple[Document, list[set[Span]]]]:
    """Yield each text of `train`, `dev` or `test` with its chains. Only paragraphs are marked."""
    for path in sorted((data / "coref" / "ontogum" / split).glob("*.conllu")):
        text, chains = _read(path)
        doc = Document(text, id=path.stem, metadata={"language": "en"})
        for paragraph in re.finditer(r"\S[^\n]*(?<=\S)", text):
            doc.add("Paragraph", *paragraph.span())
        yield doc, [chain for chain in chains if len(chain) > 1]


def _read(path: Path) -> tuple[str, list[set[Span]]]:
    text, joined_until, space = "", 0, ""
    chains: dict[str, set[Span]] = defaultdict(set)
    opened: dict[str, list[int]] = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        if line == "# newpar" and text:
            text = text.rstrip() + "\n\n"
        if not line or line.startswith("#"):
            joined_until = 0
            continue
        number, form, *_, notes = line.split("\t")
        misc = dict(note.partition("=")[::2] for note in notes.split("|"))
        if "." in number:  # an empty node
            continue
        if "-" in number or int(number) > joined_until:
            space = "" if misc.get("SpaceAfter") == "No" else " "
        if "-" in number:  # the words of a multiword token follow
            joined_until = int(number.partition("-")[2])
            continue
        for opens, alone, closes in BRACKET.findall(misc.get("Entity", "")):
            if opens:
                opened[opens].append(len(text))
            if chain := closes or (alone and opens):
                chains[chain].add((opened[chain].pop(), len(text) + len(form)))
        text += form + (space if int(number) >= joined_until else "")
    return text, list(chains.values())
