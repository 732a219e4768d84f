"""The compression step of Saggion and Gaizauskas (2004, sections 2.1 and 3)."""

from standoff import Cluster, ClusterProcessor
from standoff_summarize.centroid import ranking
from standoff_summarize.centroid.selection import budget_of, select
from standoff_summarize.exclusions import ONLY_QUOTATIONS


class SentenceSelector(ClusterProcessor):
    """Choose the best sentences that fit the cluster's length and that nothing else covers."""

    reads = (*ranking.RANKING_READS, "Sentence.covered_by?")
    writes = ("Sentence.chosen",)

    def process(self, cluster: Cluster) -> None:
        """Mark the chosen sentences, or give a notice of why there are none."""
        texts, covered = ranking.texts(cluster), ranking.column(cluster, "covered_by")
        ranked, budget = ranking.ranked(cluster), budget_of(cluster)
        chosen = set(select(ranked, texts, budget, lambda n: bool(covered[n])))
        ranking.set_column(cluster, "chosen", (n in chosen for n in range(len(texts))))
        if not chosen:
            costs = [budget.cost(texts[n]) for n in ranked if not covered[n]]
            quoted = not costs and "quotation" in ranking.excluded(cluster)
            notice = ONLY_QUOTATIONS if quoted else budget.why_empty(costs, bool(cluster.known))
            cluster.notices.append(notice)
