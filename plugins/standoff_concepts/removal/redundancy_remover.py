"""Dropping the snippets whose information stands elsewhere (section 5)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path
from typing import Literal

from pydantic import Field

from standoff import Cluster, ClusterProcessor
from standoff.tasks import COVERED_BY
from standoff_concepts.alignment.records import ALIGNMENT, read_alignments
from standoff_concepts.differences.referents import MENTIONS
from standoff_concepts.differences.settings import read_settings
from standoff_concepts.removal.redundant import Evidence, remove_redundant
from standoff_concepts.removal.set_cover import exact_cover, greedy_cover
from standoff_concepts.snippets import READS, Place, Snippet, read_snippets
from standoff_concepts.wording import WORD_LISTS


class RedundancyRemover(ClusterProcessor):
    """Mark every snippet that the rest cover, with the snippets that do so."""

    writes = ("Sentence.redundant", f"Sentence.{COVERED_BY}")

    caution: float = Field(0.75, gt=0, le=1)
    """At 1, only what is stated again may go. Below 0.5, so may details that stand nowhere else."""

    prefer: Literal["early", "short", "score"] = "early"
    """Which snippets stay when there is a choice. `score` reads `Sentence.score`."""

    exact: bool = False
    """Whether to find the cheapest cover by integer programming, instead of greedily."""

    @property
    def reads(self) -> Sequence[str]:
        """The graph, the alignments behind it, and whatever says who a word stands for."""
        scores = ["Sentence.score"] if self.prefer == "score" else []
        return (*READS, *ALIGNMENT, "Nugget.concept", *MENTIONS, "Heading?", *scores)

    def files(self) -> Iterable[Path]:
        """Name the word lists."""
        return WORD_LISTS.files

    def process(self, cluster: Cluster) -> None:
        """Mark the snippets. Those of documents that are already known all stay."""
        snippets, places = read_snippets(cluster)
        settings = list(read_settings(snippets, places))
        alignments = read_alignments(cluster, places)
        evidence = Evidence(snippets, settings, alignments, _concepts(places))
        known = cluster.known
        given = [number for number, snippet in enumerate(snippets) if snippet.document < known]
        solve = exact_cover if self.exact else greedy_cover
        covers = remove_redundant(
            evidence, self.caution, self._costs(snippets, places), given, solve
        )
        for number, place in enumerate(places):
            place.annotation["redundant"] = number in covers
            if number in covers:
                place.annotation[COVERED_BY] = [places[kept].annotation for kept in covers[number]]
        if unparsed := {snippet.document for snippet in snippets if snippet.parse is None}:
            languages = ", ".join(sorted({cluster.documents[n].language for n in unparsed}))
            cluster.notices.append(
                f"Only English is compared by meaning. From the text with no parse ({languages}), "
                "a sentence goes only if it and its neighbour are repeated word for word."
            )

    def _costs(self, snippets: Sequence[Snippet], places: Sequence[Place]) -> list[float]:
        """Price each snippet. The earlier of two is always a little cheaper."""
        late = [number / len(snippets) for number in range(len(snippets))]
        if self.prefer == "early":
            return [1 + share for share in late]
        if self.prefer == "short":
            return [1 + len(s.words) + share / 2 for s, share in zip(snippets, late, strict=True)]
        scores = [place.annotation.get("score", -inf) for place in places]
        ranked = sorted(range(len(places)), key=lambda number: -scores[number])
        return [1 + share for _, share in sorted(zip(ranked, late, strict=True))]


def _concepts(places: Sequence[Place]) -> list[set[int]]:
    holders = defaultdict(set)
    for number, place in enumerate(places):
        for nugget in place.annotation.document["Nugget"].within(place.annotation):
            holders[nugget["concept"]].add(number)
    return list(holders.values())
