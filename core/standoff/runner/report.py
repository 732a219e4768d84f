"""What a run did."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from standoff.errors import Failure, StandoffError, counted


@dataclass
class Report:
    """Counts are of documents, or of clusters for a cluster step, and go by the step's name."""

    documents: int = 0
    """Those that passed every step."""
    clusters: int = 0
    ran: Counter[str] = field(default_factory=Counter)
    reused: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    reasons: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Why each step had to run."""
    withdrawn: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The results that other pipelines lost, by pipeline and step."""
    dropped: int = 0
    """The stored documents that went because their files no longer hold them."""
    failures: list[Failure] = field(default_factory=list)

    def __str__(self) -> str:
        counts = [counted(self.documents, "document")]
        counts += [counted(self.clusters, "cluster")] * bool(self.clusters)
        counts += [f"{len(self.failures):,} failed"] * bool(self.failures)
        work = [
            f"{verb} {', '.join(f'{step} ({count:,})' for step, count in steps.items())}."
            for verb, steps in (("Ran", +self.ran), ("Reused", +self.reused))
            if steps
        ]
        if self.dropped:
            work.append(f"Dropped {counted(self.dropped, 'document')} no longer in the files read.")
        return " ".join([", ".join(counts) + ".", *work])

    def raise_failures(self) -> None:
        """Raise an error that lists the failures, if there were any."""
        if self.failures:
            raise StandoffError("\n".join(map(str, self.failures)))
