"""The comparison of a key with a response, over many documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import Any

from standoff import Document
from standoff.io import ListedDocument, listed_layers
from standoff_evaluate.diff.pairing import Mark, Outcome, Pair, set_apart, unequal_pairs
from standoff_evaluate.diff.scores import Agreement, Counts, agreement
from standoff_evaluate.diff.sides import Labelling, with_their_sets

CONTEXT = 40
"""The characters shown on each side of a disagreement."""


@dataclass(frozen=True, slots=True)
class Marked:
    """One side of a disagreement."""

    start: int
    end: int
    label: str
    text: str
    fragments: tuple[tuple[int, int], ...]
    """Its pieces, or its whole span as one piece."""

    @classmethod
    def of(cls, text: str, mark: Mark) -> "Marked":
        """Copy what a mark covers of a text."""
        pieces = mark.fragments or ((mark.start, mark.end),)
        covered = " ".join(text[start:end] for start, end in pieces)
        return cls(mark.start, mark.end, mark.full_label, covered, pieces)


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A place where key and response differ, with the text around it."""

    document: str
    source: str
    outcome: Outcome
    start: int
    end: int
    left: str
    text: str
    right: str
    key: Marked | None
    response: Marked | None

    @classmethod
    def of(cls, doc: Document | ListedDocument, pair: Pair) -> "Disagreement":
        """Copy a pair's place from its document."""
        text, start, end = doc.text, pair.start, pair.end
        around = text[max(0, start - CONTEXT) : start], text[start:end], text[end : end + CONTEXT]
        key, response = (mark and Marked.of(text, mark) for mark in pair)
        return cls(doc.id, doc.source, pair.outcome, start, end, *around, key, response)

    def cut(self, side: Marked) -> list[tuple[str, bool]]:
        """Split `text` where one side's fragments start and end, and flag the pieces inside."""
        inner = (edge - self.start for piece in sorted(side.fragments) for edge in piece)
        pieces = enumerate(pairwise([0, *inner, len(self.text)]))
        return [(self.text[start:end], place % 2 == 1) for place, (start, end) in pieces]


@dataclass
class Diff:
    """How a response compares with a key."""

    layers: list[str]
    """Those of the key, and then of the response."""
    disagreements: list[Disagreement] = field(default_factory=list)
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    """For spans that both sides marked, the count of each key label and response label."""
    documents: int = 0
    """The documents that have a key."""
    unanswered: int = 0
    """Those of them that have no response layer, whose annotations all count as missing."""
    _counts: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))

    @property
    def labels(self) -> dict[str, Counts]:
        """The counts of each label, in alphabetical order."""
        return dict(sorted(self._counts.items()))

    @property
    def total(self) -> Counts:
        """The counts of all labels together."""
        return sum(self.labels.values(), Counts())

    @property
    def agreement(self) -> Agreement | None:
        """How far the labels agree where the spans do."""
        return agreement(self.confusion)

    @property
    def notices(self) -> list[str]:
        """What may make the scores lower than they should be."""
        notices = []
        if self.unanswered:
            notices.append(
                f"{self.unanswered} of {self.documents} documents have no response layer, "
                "so all of their key counts as missing."
            )
        shared = any(counts.in_key and counts.in_response for counts in self.labels.values())
        if self.confusion and not shared:
            (key, response), _ = self.confusion.most_common(1)[0]
            notices.append(f"The two sides share no label. Map them, as in {response}={key}.")
        return notices

    def scores(self) -> dict[str, Any]:
        """Return every figure as JSON."""
        return {
            "documents": self.documents,
            "labels": {label: counts.as_json() for label, counts in self.labels.items()},
            "all": self.total.as_json(),
            "agreement": self.agreement and self.agreement._asdict(),
        }

    def add(
        self, doc: Document | ListedDocument, key: Sequence[Mark], response: Sequence[Mark]
    ) -> None:
        """Count one more document."""
        self.documents += 1
        same, keys, responses = set_apart(key, response)
        for mark in same:
            self._counts[mark.label].correct += 1
            label = mark.full_label
            self.confusion[label, label] += 1
        if not (keys or responses):
            return
        if keys and responses:
            self.confusion.update(_labels_of_shared_spans(keys, responses))
        pairs = list(unequal_pairs(keys, responses))
        for pair in pairs:
            self._count(pair)
        wrong = [Disagreement.of(doc, pair) for pair in pairs]
        self.disagreements += sorted(wrong, key=attrgetter("start", "end"))

    def _count(self, pair: Pair) -> None:
        key, response = pair
        if key and pair.outcome == "partial":
            self._counts[key.label].partial += 1
            return
        if key:
            self._counts[key.label].missing += 1
        if response:
            self._counts[response.label].spurious += 1


def compare(
    docs: Iterable[Document],
    key: Collection[str],
    response: Collection[str],
    labelling: Labelling = Labelling(),  # noqa: B008
) -> Diff:
    """Compare two lists of layers in each document that has a key."""
    diff = Diff([*key, *response])
    for doc in docs:
        if with_their_sets(key, doc.tables):
            listed = listed_layers(doc, diff.layers, labelling.read)
            diff.add(doc, labelling.marks(listed, key), labelling.marks(listed, response))
            diff.unanswered += not with_their_sets(response, doc.tables)
    return diff


def _labels_of_shared_spans(
    key: Iterable[Mark], response: Iterable[Mark]
) -> Iterator[tuple[str, str]]:
    others: dict[Mark, list[str]] = defaultdict(list)
    for mark in response:
        others[mark._replace(label="", targets="")].append(mark.full_label)
    for mark in key:
        if labels := others[mark._replace(label="", targets="")]:
            yield mark.full_label, labels.pop()
