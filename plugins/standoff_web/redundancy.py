"""What `dedupe` dropped, beside the sentences that cover it.

The terms are those of Thadani and McKeown (2008). A *snippet* is a sentence, a *concept* is a piece
of information that snippets may share, and a *nugget* is one snippet's words for a concept.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from standoff import Deduplication, Passage
from standoff.tasks import Remainder
from standoff_web.concept_graph import Graph, laid_out, untangled
from standoff_web.names import Place, distinct_names
from standoff_web.runs import Run, runs

MAX_GRAPH = 150
"""The most snippets in the graph of a whole cluster."""

MAX_UNFOLDED = 60
"""About two screens of snippets. A longer result opens with only those that were dropped."""


@dataclass(frozen=True)
class Row:
    """A dropped snippet with its covers, or a series of kept ones. Snippets go by number."""

    snippets: list[int]
    dropped: bool = False
    covers: tuple[int, ...] = ()


class Redundancy:
    """One result, arranged for its template."""

    def __init__(self, result: Deduplication) -> None:
        self.result = result
        known = set(map(_place, result.known))
        self.documents = [one for one in result.documents if _place(one) not in known]
        """Those that are shown. An input that is also known would only cover itself."""
        self.snippets = list(dict.fromkeys(result.snippets))
        self._texts = {_place(one): one.original for one in [*result.known, *result.documents]}
        self._in_document: dict[Place, list[int]] = defaultdict(list)
        for number, snippet in enumerate(self.snippets):
            self._in_document[_place(snippet)].append(number)
        self._nuggets: dict[int, dict[int, list[Passage]]] = defaultdict(dict)
        for concept, pieces in enumerate(result.concepts if self.snippets else ()):
            for piece in dict.fromkeys(pieces):
                self._nuggets[self._number(piece)].setdefault(concept, []).append(piece)
        self.covers = {
            self._number(removal): tuple(map(self._number, removal.covered_by))
            for document in self.documents
            for removal in document.removed
        }
        """For each dropped snippet, those that say all that it says."""
        self.names = distinct_names(self._texts)
        self.candidates = sum(len(self._in_document[_place(one)]) for one in self.documents)
        """How many snippets could have been dropped. Those of known documents could not."""
        self.starts_folded = bool(self.covers) and self.candidates > MAX_UNFOLDED

    @property
    def is_out_of_date(self) -> bool:
        """Whether the store has withdrawn the result, as it does when a document changes."""
        return not self.snippets and any(text.strip() for text in self._texts.values())

    def rows(self, source: str, document: str) -> Iterator[Row]:
        """Go through one document in order."""
        for dropped, numbers in groupby(self._in_document[source, document], self.is_dropped):
            if dropped:
                yield from (Row([number], True, self.covers[number]) for number in numbers)
            else:
                yield Row(list(numbers))

    def is_dropped(self, snippet: int) -> bool:
        """Tell whether a snippet was removed."""
        return snippet in self.covers

    def shared(self, snippet: int) -> list[int]:
        """List the concepts that a dropped snippet has in common with its covers."""
        covers = [self._nuggets[cover] for cover in self.covers[snippet]]
        return [concept for concept in self._nuggets[snippet] if any(concept in c for c in covers)]

    def marked(self, number: int, concepts: Collection[int]) -> Iterator[Run[int]]:
        """Cut a snippet into runs, with its nuggets of these concepts marked."""
        snippet = self.snippets[number]
        marks = [
            (piece.start, piece.end, concept)
            for concept, pieces in self._nuggets[number].items()
            if concept in concepts
            for piece in pieces
        ]
        return runs(self._texts[_place(snippet)], snippet.start, snippet.end, marks)

    def nugget(self, snippet: int, concept: int) -> str:
        """Give a snippet's words for a concept."""
        return " … ".join(piece.text for piece in self._nuggets[snippet][concept])

    def label(self, concept: int) -> str:
        """Name a concept by its first nugget."""
        return self.nugget(self._number(self.result.concepts[concept][0]), concept)

    def graph_around(self, snippet: int) -> Graph:
        """Lay out a dropped snippet with its covers, and all their concepts."""
        return laid_out({n: list(self._nuggets[n]) for n in (snippet, *self.covers[snippet])})

    def graph(self) -> tuple[Graph, int]:
        """Lay out the concepts that snippets share, and count the snippets left out for room.

        Dropped snippets and their covers have the first claim to that room.
        """
        counts = Counter(concept for nuggets in self._nuggets.values() for concept in nuggets)
        shared = {n: [c for c in self._nuggets[n] if counts[c] > 1] for n in sorted(self._nuggets)}
        involved = (n for dropped, covers in self.covers.items() for n in (dropped, *covers))
        linked = [n for n in dict.fromkeys([*involved, *shared]) if shared.get(n)]
        fitting = {number: shared[number] for number in sorted(linked[:MAX_GRAPH])}
        return laid_out(untangled(fitting)), len(linked[MAX_GRAPH:])

    def _number(self, passage: Passage) -> int:
        """Find the snippet in which a passage starts."""
        numbers = self._in_document[_place(passage)]
        return numbers[bisect_right(numbers, passage.start, key=self._start) - 1]

    def _start(self, number: int) -> int:
        return self.snippets[number].start


def _place(passage: Passage | Remainder) -> Place:
    return passage.source, passage.document
