"""Dropping the snippets whose information other snippets hold (section 5)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from standoff import Cluster, ClusterProcessor
from standoff.tasks import COVERED_BY
from standoff_concepts.alignment.records import ALIGNMENT, read_alignments
from standoff_concepts.judging.judge import CAUTION, Judge
from standoff_concepts.removal.evidence import gather_evidence
from standoff_concepts.removal.explanations import explanations
from standoff_concepts.removal.redundant import remove_redundant
from standoff_concepts.removal.set_cover import exact_cover, greedy_cover
from standoff_concepts.snippets import Place, Snippet


class RedundancyRemover(ClusterProcessor):
    """Mark every snippet that the rest cover, with the snippets that do so."""

    writes = (
        *(f"Sentence.{name}" for name in ("redundant", COVERED_BY, "resembles", "kept_because")),
        "Removal.caution",
    )

    caution: float = Field(CAUTION, gt=0, le=1)
    """At 1, no reworded sentence goes. Below 0.5, details that stand nowhere else may go."""

    entailment: bool = True
    """Whether an entailment model judges rewordings. Without it they all stay."""

    prefer: Literal["early", "short", "score"] = "early"
    """Which snippets stay when there is a choice. `score` reads `Sentence.score`."""

    exact: bool = False
    """Whether to find the cheapest cover by integer programming, instead of greedily."""

    @property
    def reads(self) -> Sequence[str]:
        """The graph, the alignments behind it, and whatever says who a word stands for."""
        scores = ["Sentence.score"] if self.prefer == "score" else []
        return (*Judge.READS, *ALIGNMENT, "Nugget.concept", *scores)

    def files(self) -> Iterable[Path]:
        """Name the word lists."""
        return Judge.files()

    def fingerprint(self) -> list[Any]:
        """Name the entailment model."""
        return Judge.fingerprint() if self.entailment else []

    def process(self, cluster: Cluster) -> None:
        """Mark the snippets. Those of documents that are already known all stay."""
        judge = Judge(cluster, self.entailment, self.caution)
        snippets, places, known = judge.snippets, judge.places, cluster.known
        evidence = gather_evidence(judge, read_alignments(cluster, places), self.caution)
        given = [number for number, snippet in enumerate(snippets) if snippet.document < known]
        solve = exact_cover if self.exact else greedy_cover
        costs = self._costs(snippets, places)
        covers = remove_redundant(evidence, _concepts(places), costs, given, solve)
        for number, sentence in enumerate(judge.sentences):
            sentence["redundant"] = number in covers
            if number in covers:
                sentence[COVERED_BY] = [judge.sentences[kept] for kept in covers[number]]
        for number, other, reason in explanations(judge.located, evidence, covers, len(given)):
            judge.sentences[number]["resembles"] = judge.sentences[other]
            judge.sentences[number]["kept_because"] = reason
        cluster.add_record("Removal", caution=self.caution)
        if unparsed := {snippet.document for snippet in snippets if snippet.parse is None}:
            languages = ", ".join(sorted({cluster.documents[n].language for n in unparsed}))
            cluster.notices.append(
                f"Only English is compared by meaning. From the text with no parse ({languages}), "
                "only what is repeated word for word goes."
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
