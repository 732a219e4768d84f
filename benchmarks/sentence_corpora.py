"""Texts with their true sentences, and the score of a splitter on them."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

Spans = set[tuple[int, int]]


class Sample(NamedTuple):
    """A text and the offsets of its sentences."""

    text: str
    sentences: Spans


def treebank(files: Iterable[Path]) -> Iterator[Sample]:
    """Yield each document of some CoNLL-U files, with a blank line between paragraphs."""
    for file in files:
        for source in file.read_text(encoding="utf-8").split("# newdoc")[1:]:
            text, sentences = "", set()
            for paragraph in re.split(r"^# newpar\b.*", source, flags=re.MULTILINE):
                for sentence in re.findall(r"^# text = (.*\S)", paragraph, re.MULTILINE):
                    sentences.add((len(text), len(text) + len(sentence)))
                    text += f"{sentence} "
                text = f"{text[:-1]}\n\n" if text.endswith(" ") else text
            yield Sample(text, sentences)


def gum(data: Path, *parts: str) -> list[Sample]:
    """Return the documents of GUM's `train`, `dev` or `test` parts."""
    folders = (data / "coref/ontogum" / part for part in parts)
    return list(treebank(file for folder in folders for file in sorted(folder.glob("*.conllu"))))


def court_decisions(data: Path) -> dict[str, list[Sample]]:
    """Return the decisions of each collection. Sentences lose the white space at their ends."""
    collections: dict[str, list[Sample]] = {}
    with (data / "sentences/court-decisions.jsonl").open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            text, sentences = record["text"], set()
            for start, end in record["sentences"]:
                if rest := text[start:end].lstrip():
                    sentences.add((end - len(rest), end - len(rest) + len(rest.rstrip())))
            collections.setdefault(record["id"].partition("-")[0], []).append(
                Sample(text, sentences)
            )
    return collections


def without_punctuation(sample: Sample) -> Sample:
    """Make a text look like a transcript: one line of words in lower case."""
    text, sentences = "", set()
    for start, end in sorted(sample.sentences):
        if words := " ".join(re.findall(r"\w+(?:['’]\w+)*", sample.text[start:end].lower())):
            sentences.add((len(text), len(text) + len(words)))
            text += f"{words} "
    return Sample(text, sentences)


def f1(found: Iterable[Spans], gold: Iterable[Spans]) -> float:
    """Score exact matches."""
    pairs = list(zip(found, gold, strict=True))
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
