"""What each snippet takes from the text around it: who is meant, and what must stand before it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from standoff import Annotation, Document
from standoff.io import digest
from standoff_concepts.differences.referents import Referent, Referents
from standoff_concepts.snippets import Place, Snippet
from standoff_concepts.wording import listed, spelling
from standoff_text import ALL_SUBJECTS, FINITE, quotations

LABEL_WORDS = 6
FRAGMENT_WORDS = 12


@dataclass(frozen=True, slots=True)
class Setting:
    """Two snippets with the same words and an equal setting say the same."""

    referents: tuple[tuple[int, Referent], ...] = ()
    """The words that stand for someone or something, and who or what that is."""
    frame: str = ""
    """Identifies what a snippet that cannot stand alone, such as a list item, stands under."""
    date: str = ""
    topic: frozenset[str] = frozenset()
    """The names in its document, if it has none of its own."""
    needs: frozenset[int] = field(default=frozenset(), compare=False)
    """The earlier snippets without which it would be misread."""


def read_settings(snippets: Sequence[Snippet], places: Sequence[Place]) -> Iterator[Setting]:
    """Yield the setting of each snippet."""
    for _, group in groupby(range(len(snippets)), lambda number: snippets[number].document):
        numbers = list(group)
        parsed = snippets[numbers[0]].parse is not None
        yield from (_parsed if parsed else _unparsed)(snippets, places, numbers)


def _unparsed(
    snippets: Sequence[Snippet], places: Sequence[Place], numbers: Sequence[int]
) -> Iterator[Setting]:
    """With no grammar to go by, any sentence may lean on its neighbour."""
    doc = places[numbers[0]].annotation.document
    runs = [list(run) for _, run in groupby(numbers, lambda number: snippets[number].words)]
    for place, run in enumerate(runs):
        neighbour = runs[place - 1 if place else min(1, len(runs) - 1)][0]
        frame = digest([place > 0, snippets[neighbour].words])
        needs = frozenset([neighbour] if place else ())
        yield from [Setting(frame=frame, date=_date(doc), needs=needs)] * len(run)


def _parsed(
    snippets: Sequence[Snippet], places: Sequence[Place], numbers: Sequence[int]
) -> Iterator[Setting]:
    doc = places[numbers[0]].annotation.document
    referents = Referents(doc, {number: places[number].tokens for number in numbers})
    names = (snippets[n].words[word] for n in numbers for word in snippets[n].tree.names)
    topic = frozenset(map(spelling, names))
    context = digest([doc.text.split(), doc.metadata.get("title")])
    previous: list[int] = []
    heading: list[int] = []
    label, quoted = "", [edge for span in quotations(doc.text) for edge in span]
    for _, copies in groupby(numbers, lambda number: snippets[number].words):
        run = list(copies)
        snippet, annotation = snippets[run[0]], places[run[0]].annotation
        meant, needs, leans = referents.of(run[0], snippet, context)
        labels = _is_label(snippet)
        spoken = bisect_right(quoted, annotation.start) % 2 and not _has_speaker(
            snippet, annotation, quoted
        )
        framed = spoken or (not labels and _is_fragment(snippet))
        frame = context if framed else "" if snippet.tree.names or labels else label
        leans |= bool(framed) or _opens_on_previous(snippet)
        heads = labels or bool(doc["Heading"].overlapping(annotation))
        needs |= {*(previous if leans else ()), *(() if heads else heading)}
        about = frozenset() if snippet.tree.names else topic
        yield from [Setting(meant, frame, _date(doc), about, frozenset(needs))] * len(run)
        dependent = leans or any(not referent.named for _, referent in meant)
        context, previous = digest([snippet.words, context if dependent else label]), run[:1]
        if heads:
            heading, label = run[:1], " ".join(snippet.words).lower() if labels else ""


def _date(doc: Document) -> str:
    return str(doc.metadata.get("date") or "")[: len("2000-01-01")]


def _is_label(snippet: Snippet) -> bool:
    """Tell a heading that names a subject, such as `Aspirin`, from a headline or a sentence."""
    words, tags = snippet.words, snippet.parse.tags if snippet.parse else ()
    bare = 0 < len(words) <= LABEL_WORDS and words[0][0].isalnum() and words[-1] not in ".!?"
    return bare and set(tags).isdisjoint(FINITE)


def _is_fragment(snippet: Snippet) -> bool:
    """Tell whether a snippet is an order or a short phrase, and so lacks a subject of its own."""
    assert snippet.parse is not None
    tags, deps, heads = snippet.parse.tags, snippet.parse.deps, snippet.parse.parents
    order = any(tag == "VB" and head < 0 for tag, head in zip(tags, heads, strict=True))
    return set(deps).isdisjoint(ALL_SUBJECTS) and (order or len(tags) <= FRAGMENT_WORDS)


def _has_speaker(snippet: Snippet, sentence: Annotation, quoted: Sequence[int]) -> bool:
    """Tell whether a sentence has a verb of saying, and a quotation that starts or ends in it."""
    marked = bisect_right(quoted, sentence.start - 1) < bisect_right(quoted, sentence.end)
    return marked and not listed("saying").isdisjoint(snippet.tree.lemmas)


def _opens_on_previous(snippet: Snippet) -> bool:
    return bool(snippet.words) and snippet.words[0].lower() in listed("openers")
