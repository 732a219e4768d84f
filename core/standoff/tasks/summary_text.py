"""Summaries for people to read, as plain text or Markdown, with numbered sources."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import wrap

from standoff.errors import counted
from standoff.model.passage import Passage
from standoff.store.summary import Summary, SummarySentence

MOST_REPEATS = 5
WIDTH = 96
MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$^]|^[-+=:]")
LIST_NUMBER = re.compile(r"^(\d+)([.)])")

Citation = tuple[tuple[str, str], int | None]
"""What a source note names: a document's source and id, and its page if it has pages."""


class TextWriter:
    """Writes a sentence a line, and then the sources."""

    def __init__(self, scores: bool = False, explain: bool = False) -> None:
        self._scores, self._explain = scores or explain, explain
        self._started = False

    def write(self, summary: Summary, named: bool) -> str:
        """Return the next summary's text, under a heading if it is `named`."""
        names = _source_names(summary)
        notes = self._notes(list(dict.fromkeys(map(_citation, summary.sentences))))
        lines = [""] if self._started else []
        self._started = True
        if named:
            title = " ".join(str(summary.headline or summary.id).split())
            if summary.headline or summary.documents != 1:
                title += f" ({counted(summary.documents, 'source')})"
            lines += self._heading(title)
        for sentence in summary.sentences:
            reasons = list(self._reasons(sentence, names))
            lines += self._sentence(sentence.text, notes[_citation(sentence)], reasons)
        lines.append("")
        for (key, page), note in notes.items():
            lines.append(self._source(note, names[key] + f", page {page}" * (page is not None)))
        return "\n".join(lines)

    def _reasons(
        self, sentence: SummarySentence, names: dict[tuple[str, str], str]
    ) -> Iterator[str]:
        if self._scores:
            yield f"score {sentence.score:.3f}, characters {sentence.start}-{sentence.end}"
        if not self._explain:
            return
        features = (
            f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in sentence.features.items()
            if name not in ("score", "chosen")
        )
        yield from wrap("  ".join(features), WIDTH)
        for repeat in sentence.repeats[:MOST_REPEATS]:
            yield f"skipped as a repeat ({names[_key(repeat)]}): {repeat.text}"
        if (more := len(sentence.repeats) - MOST_REPEATS) > 0:
            yield f"and {more:,} more, which --json lists"

    def _notes(self, sources: list[Citation]) -> dict[Citation, int]:
        return {key: number for number, key in enumerate(sources, 1)}

    def _heading(self, title: str) -> list[str]:
        return [title, "=" * min(len(title), WIDTH)]

    def _sentence(self, text: str, note: int, reasons: list[str]) -> list[str]:
        return [f"{text} [{note}]", *(f"    {reason}" for reason in reasons)]

    def _source(self, note: int, name: str) -> str:
        return f"[{note}] {name}"


class MarkdownWriter(TextWriter):
    """Writes a paragraph with footnotes, or a list when there are reasons to show."""

    _used = 0

    def _notes(self, sources: list[Citation]) -> dict[Citation, int]:
        first, self._used = self._used + 1, self._used + len(sources)  # labels are page-wide
        return {key: number for number, key in enumerate(sources, first)}

    def _heading(self, title: str) -> list[str]:
        return [f"## {escaped(title)}", ""]

    def _sentence(self, text: str, note: int, reasons: list[str]) -> list[str]:
        line = f"{escaped(text)}[^{note}]"
        return [f"- {line}", *(f"  - {escaped(each)}" for each in reasons)] if reasons else [line]

    def _source(self, note: int, name: str) -> str:
        return f"[^{note}]: {escaped(name)}"


def escaped(text: str) -> str:
    """Keep one line of text from being read as Markdown or HTML."""
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", text))


def _key(passage: Passage) -> tuple[str, str]:
    return passage.source, passage.document


def _citation(sentence: SummarySentence) -> Citation:
    return _key(sentence), sentence.page


def _source_names(summary: Summary) -> dict[tuple[str, str], str]:
    """Name each cited document by its id, and by its source too where two share an id."""
    cited = {_key(each) for sentence in summary.sentences for each in (sentence, *sentence.repeats)}
    uses = Counter(id for _, id in cited)
    return {
        (source, id): " ".join((id if uses[id] == 1 else f"{id} ({source})").split())
        for source, id in cited
    }
