"""Summaries. Each has its own copy of its sentences, so it outlives an edit of its documents."""

import re
from dataclasses import dataclass, field
from typing import Any

from standoff.model.cluster import Cluster
from standoff.model.layer import Annotation
from standoff.model.passage import Passage
from standoff.model.table import Record
from standoff.model.values import SCALARS
from standoff.pages import notebook_html

SUMMARY = "Summary"
"""The cluster records that make a pipeline a summariser: one for each sentence, in order.

`sentence` refers to an annotation and `score` is a number. A trimmed sentence also has its `text`
and the `fragments` that it keeps. `repeats` may list the annotations skipped because of it.
Any other number or string, here or on the annotation, is shown as one of its features.
"""

PAGES = "Layout/Page"

FIELDS = frozenset({"sentence", "score", "text", "fragments", "repeats"})
"""The features of a `Summary` record that have a field of their own in `SummarySentence`."""


@dataclass(frozen=True, slots=True)
class SummarySentence(Passage):
    """A chosen sentence, and why it was chosen."""

    score: float
    features: dict[str, Any]
    repeats: list[Passage]
    """The sentences that were skipped because they say the same."""
    fragments: list[list[int]] | None = None
    """If it was trimmed, the start and end of each piece that was kept."""
    page: int | None = None
    """The number of the page on which it starts, if its document has a `Layout/Page` layer."""

    @classmethod
    def chosen(cls, record: Record) -> "SummarySentence":
        """Copy a `Summary` record and the sentence that it refers to."""
        sentence: Annotation = record["sentence"]
        own = {name: value for name, value in record.features.items() if name not in FIELDS}
        whole, features = Passage.of(sentence), sentence.features | own
        return cls(
            record.get("text", whole.text),
            whole.document,
            whole.source,
            whole.start,
            whole.end,
            score=record.get("score", 0.0),
            features={name: value for name, value in features.items() if type(value) in SCALARS},
            repeats=[Passage.of(repeat) for repeat in record.get("repeats", [])],
            fragments=record.get("fragments"),
            page=_page_of(sentence),
        )


def _page_of(sentence: Annotation) -> int | None:
    pages = sentence.document.layers.get(PAGES)
    found = pages.overlapping((sentence.start, sentence.start + 1)) if pages else []
    return found[0].get("number") if found else None


@dataclass(frozen=True, slots=True)
class Summary:
    """The sentences chosen from one cluster by one pipeline."""

    id: str
    """The cluster's id."""
    pipeline: str
    sentences: list[SummarySentence]
    metadata: dict[str, Any] = field(default_factory=dict)
    """The cluster's metadata, such as the length and the query."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The parameters of each step."""
    documents: int = 0
    """How many it summarises, not counting those that were known."""
    notices: list[str] = field(default_factory=list)
    summary_id: int | None = None
    """Its number in the store."""
    created: str | None = None

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return notebook_html("summaries", [self])

    @classmethod
    def of(cls, cluster: Cluster, pipeline: str, parameters: dict[str, Any]) -> "Summary":
        """Copy the summary that a pipeline left in a cluster's records."""
        records = cluster.records(SUMMARY) if SUMMARY in cluster else ()
        sentences = [SummarySentence.chosen(record) for record in records]
        metadata = {key: value for key, value in cluster.metadata.items() if key != "references"}
        new = len(cluster.unread)
        return cls(cluster.id, pipeline, sentences, metadata, parameters, new, cluster.notices)

    @property
    def headline(self) -> str | None:
        """The headline of a story that grouping found."""
        return self.metadata.get("headline")

    @property
    def text(self) -> str:
        """The summary, a sentence a line."""
        return "\n".join(sentence.text for sentence in self.sentences)

    def contains(self, words: str) -> bool:
        """Tell whether the text has each of some words, whole and in any case."""
        text = self.text.casefold()
        wanted = map(re.escape, words.casefold().split())
        return all(re.search(rf"(?<!\w){word}(?!\w)", text) for word in wanted)
