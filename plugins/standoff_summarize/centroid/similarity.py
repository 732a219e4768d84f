"""The content-based analysis module of Saggion and Gaizauskas (2004, section 2.1)."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal

from standoff import Cluster, ClusterProcessor, Document
from standoff_summarize.centroid.ranking import set_column
from standoff_text import Vector, cosines

Unit = Literal["centroid", "document", "lead", "title", "query", "previous", "next"]
NEIGHBOURS = {"previous": -1, "next": 1}


class Similarity(ClusterProcessor):
    """Give each sentence its cosine with other units of text, as `UNIT_similarity`."""

    to: tuple[Unit, ...] = ("document", "lead", "title", "query", "previous", "next")
    """The units to compare with. `previous` and `next` are the neighbouring sentences."""

    @property
    def reads(self) -> Sequence[str]:
        """The vectors of the sentences and of the units."""
        units = (unit for unit in self.to if unit not in NEIGHBOURS)
        vectors = ("Centroid.vector" if unit == "centroid" else f"Vector.{unit}" for unit in units)
        return ("Sentence.vector", *vectors)

    @property
    def writes(self) -> Sequence[str]:
        """A feature for each unit."""
        return tuple(f"Sentence.{unit}_similarity" for unit in self.to)

    def process(self, cluster: Cluster) -> None:
        """Add the similarities."""
        vectors = [doc["Sentence"].column("vector") for doc in cluster]
        for unit in self.to:
            if unit == "centroid":  # in one call, since its length is costly to measure
                centroid = cluster.records("Centroid")[0]["vector"]
                found = cosines(chain.from_iterable(vectors), centroid)
            else:
                pairs = zip(cluster, vectors, strict=True)
                found = [cosine for doc, own in pairs for cosine in _within(doc, own, unit)]
            set_column(cluster, f"{unit}_similarity", found)
            if unit == "query" and cluster.metadata.get("query") and not any(found):
                cluster.notices.append("No sentence matches the query, so the summary is general.")


def _within(doc: Document, vectors: Sequence[Vector], unit: str) -> list[float]:
    if unit not in NEIGHBOURS:
        return cosines(vectors, doc.records("Vector")[0][unit])
    padded: list[Vector] = [*vectors, {}]  # the last entry also stands before the first
    return [cosines([own], padded[n + NEIGHBOURS[unit]])[0] for n, own in enumerate(vectors)]
