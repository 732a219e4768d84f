"""The cluster's centroid (Saggion and Gaizauskas 2004, section 3)."""

from standoff import Cluster, ClusterProcessor
from standoff_text import mean_vector, unit_vector


class Centroid(ClusterProcessor):
    """Average the vectors of the cluster's documents."""

    reads = ("Vector.document",)
    writes = ("Centroid.vector",)

    balanced: bool = False
    """Whether each vector is first scaled to length 1, so that long documents count no more."""

    def process(self, cluster: Cluster) -> None:
        """Add the centroid."""
        vectors = [doc.records("Vector")[0]["document"] for doc in cluster]
        if self.balanced:
            vectors = list(map(unit_vector, vectors))
        cluster.add_record("Centroid", vector=mean_vector(vectors))
