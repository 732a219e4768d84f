"""The cluster's centroid (Saggion and Gaizauskas 2004, section 3)."""

from standoff import Cluster, ClusterProcessor
from standoff_summarize.vectors import mean_vector


class Centroid(ClusterProcessor):
    """Average the vectors of the cluster's documents."""

    reads = ("Vector.document",)
    writes = ("Centroid.vector",)

    def process(self, cluster: Cluster) -> None:
        """Add the centroid."""
        vectors = [doc.records("Vector")[0]["document"] for doc in cluster]
        cluster.add_record("Centroid", vector=mean_vector(vectors))
