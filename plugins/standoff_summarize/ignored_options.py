"""A notice for the options of `summarize` that a pipeline has no use for."""

from standoff import Cluster, ClusterProcessor


class IgnoredOptions(ClusterProcessor):
    """Tell the user when an option that this pipeline does not use was given."""

    writes = ("IgnoredOption.name",)

    options: tuple[str, ...] = ("query", "person", "trim")
    """The options, as keys of the cluster's metadata."""

    def process(self, cluster: Cluster) -> None:
        """Add a record and a notice for each one that is set."""
        for option in self.options:
            if cluster.metadata.get(option):
                cluster.add_record("IgnoredOption", name=option)
                cluster.notices.append(f"This pipeline ignores --{option} for these documents.")
