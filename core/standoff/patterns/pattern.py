"""A pattern, and the ways to search documents in memory with it."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from itertools import islice

from standoff.model.document import Document
from standoff.patterns.batch import Batch
from standoff.patterns.batch_hits import BatchHits
from standoff.patterns.corpus import Documents, pages
from standoff.patterns.engine.matcher import Matcher
from standoff.patterns.engine.matches import MatchSet
from standoff.patterns.hit import Hit
from standoff.patterns.hits import Hits
from standoff.patterns.parsed import ParsedPattern
from standoff.patterns.suggestions import mistyped_values


class Pattern(ParsedPattern):
    """A description of annotations, or of sequences of them, such as `Entity[label=PERSON]`.

    A sequence does not step over the start or end of an annotation of the layer `scope`, unless
    that is `"document"`. `$NAME` in the text stands for one of `macros`. Text that cannot be read
    raises `PatternError`. A translator from another language gives a syntax tree in place of text.
    """

    def find(self, documents: Document | Iterable[Document]) -> Hits:
        """Search a document, several, or a cluster. A layer that none of them has is an error."""
        listed = [documents] if isinstance(documents, Document) else list(documents)
        return Hits(self, Documents(listed, self.tree.size))

    def find_each(self, documents: Sequence[Document]) -> Iterator[list[Hit]]:
        """Yield the hits of each document in turn, as a step's `process_batch` wants them.

        A missing layer counts as empty, since a step's `reads` are checked before it runs.
        """
        for _, batch in batches(documents, [self]):
            found = BatchHits(batch, Matcher(batch, self.scope).hits(self.tree))
            hits = found.objects(self)
            yield from (list(islice(hits, count)) for count in found.counts)

    def suggestions(self, search: Callable[["Pattern"], Hits]) -> list[str]:
        """Explain a search with no hits: `Entity[label=person]` gets a sentence offering `PERSON`.

        `search` finds another pattern in the same documents, as `store.query` does.
        """
        return list(mistyped_values(self, lambda node: search(Pattern(node))))


def batches(
    documents: Iterable[Document], patterns: Iterable[Pattern], layers: Container[str] | None = None
) -> Iterator[tuple[list[Document], Batch]]:
    """Split documents into groups of a size that suits some patterns, each with its `Batch`.

    If `layers` is given, the batches have only those layers.
    """
    largest = max(pattern.steps for pattern in patterns)
    for page in pages(((doc, len(doc.text)) for doc in documents), largest):
        yield page, Batch.of(page, layers)


def match_all(
    patterns: Sequence[Pattern], batch: Batch, visible: Collection[str] | None = None
) -> list[MatchSet]:
    """Find every match of each pattern, including matches that overlap.

    An element that several patterns share is looked up once. With `visible`, which must include the
    patterns' `stepped_layers`, a sequence skips all text on which no annotation of those layers
    starts, as in a JAPE phase.
    """
    scopes = [pattern.scope for pattern in patterns]
    matchers = {scope: Matcher(batch, scope, visible) for scope in scopes}
    # A pattern with no sequence has no scope, so it shares the cache of the most used matcher.
    commonest = matchers[max(filter(None, matchers), key=scopes.count, default=None)]
    return [
        (matchers[pattern.scope] if pattern.has_sequence else commonest).matches(pattern.tree)
        for pattern in patterns
    ]
