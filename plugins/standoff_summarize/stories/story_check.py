"""The notice for a cluster whose documents have nothing to do with each other."""

import math

from standoff import Cluster, ClusterProcessor
from standoff_summarize.stories.content import content_vectors
from standoff_summarize.stories.subjects import MOST_GROUPS, subjects

FEWEST_TERMS = 15
"""Texts with fewer terms are not judged: one-line reviews of one product often share none."""

MAIN_SHARE = 0.8
"""There is no notice if one subject has at least this share of the documents."""


class StoryCheck(ClusterProcessor):
    """Record each subject's share of the documents, and give a notice if none is the main one."""

    writes = ("Subject.share",)

    def process(self, cluster: Cluster) -> None:
        """Compare a sample of the new documents, unless `--group-by story` made the cluster."""
        new = cluster.unread
        if len(new) < 2 or "headline" in cluster.metadata:
            return
        sample = content_vectors(new[:: math.ceil(len(new) / MOST_GROUPS)])
        vectors = [vector for vector in sample if len(vector) >= FEWEST_TERMS]
        if 2 * len(vectors) <= len(sample):
            return
        shares = [size / len(vectors) for size in subjects(vectors, [1] * len(vectors))]
        for share in shares:
            cluster.add_record("Subject", share=share)
        if shares[0] < MAIN_SHARE:
            cluster.notices.append(
                "These documents seem to be about different things. "
                "Use --group-by story or --group-by document to summarise them apart."
            )
