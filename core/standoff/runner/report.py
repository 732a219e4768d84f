"""What a run did."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from standoff.errors import Failure, StandoffError, counted

MOST_NAMED = 5
"""How many of the documents that failed in one way are listed."""

CAUSE_WIDTH = 30
"""How many characters of a cause are quoted in the line that counts its repeats."""


@dataclass
class Report:
    """What a run did: the documents that passed, what each step ran and reused, and what failed.

    `ran`, `reused`, `seconds` and `usage` are keyed by the step's name, so `report.ran["ner"]` is
    the number of documents that `ner` processed. A cluster step counts clusters.
    """

    documents: int = 0
    """Those that passed every step."""
    clusters: int = 0
    ran: Counter[str] = field(default_factory=Counter)
    reused: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    usage: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """What each step counted, such as `requests` and `input_tokens`. A dry run has estimates."""
    reasons: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Why each step had to run."""
    withdrawn: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The results that went and were not made again, by pipeline and step.

    A step has left its pipeline, or a document that another pipeline had annotated was edited.
    """
    skipped: Counter[tuple[str, tuple[str, ...]]] = field(default_factory=Counter)
    """The documents of each language that went without the layers of some steps."""
    dropped: int = 0
    """The stored records with no id that went because their files no longer hold them."""
    left: int = 0
    """The stored documents that stay, although they have left their file, or it its folder."""
    moved: int = 0
    """The stored documents that were found in a new place."""
    failures: list[Failure] = field(default_factory=list)

    def __str__(self) -> str:
        counts = [counted(self.documents, "document")]
        counts += [counted(self.clusters, "cluster")] * bool(self.clusters)
        failed = f" done, {len(self.failures):,} failed" if self.failures else ""
        work = [
            f"{verb} {', '.join(f'{step} ({count:,})' for step, count in steps.items())}."
            for verb, steps in (("Ran", +self.ran), ("Reused", +self.reused))
            if steps
        ]
        return " ".join([f"{', '.join(counts)}{failed}.", *work, *self.changes()])

    def changes(self, dry_run: bool = False) -> list[str]:
        """Say, a sentence each, what steps used, and which documents moved or left their files."""
        moved, dropped = ("Would move", "Would drop") if dry_run else ("Moved", "Dropped")
        sentences = [
            (self.moved, f"{moved} {{}} to a new place."),
            (self.dropped, f"{dropped} {{}} no longer in the files read."),
            (self.left, "Kept {} no longer in the files read, until `standoff prune`."),
        ]
        changes = [text.format(counted(count, "document")) for count, text in sentences if count]
        return [*self._usage("Estimated usage" if dry_run else "Usage"), *changes]

    def _usage(self, heading: str) -> Iterator[str]:
        for step, usage in self.usage.items():
            amounts = [f"{name.replace('_', ' ')} {count:,}" for name, count in (+usage).items()]
            yield f'{heading} of step "{step}": {", ".join(amounts) or "none"}.'

    def raise_failures(self) -> None:
        """Raise an error that lists the failures, if there were any."""
        lines = FailureLines()
        if self.failures:
            raise StandoffError("\n".join([*lines.first(self.failures), *lines.repeats()]))


class FailureLines:
    """Turns failures into lines: each cause in full once, and then a count of its repeats."""

    def __init__(self) -> None:
        self._others: dict[tuple[str | None, str], list[str]] = {}

    def first(self, failures: Iterable[Failure]) -> Iterator[str]:
        """Yield the failures whose step and cause are new, and hold back the rest."""
        for failure in failures:
            if (others := self._others.get((failure.step, failure.cause))) is None:
                self._others[failure.step, failure.cause] = []
                yield str(failure)
            else:
                others.append(failure.document or failure.source)

    def repeats(self) -> Iterator[str]:
        """Yield a line for each cause that was held back, with a count and the first names."""
        for (step, cause), others in self._others.items():
            names = ", ".join(others[:MOST_NAMED]) + ", …" * (len(others) > MOST_NAMED)
            if others:
                what = f' in step "{step}"' if step else ""
                what += f' ("{cause[:CAUSE_WIDTH]}…")' * (len(self._others) > 1)
                yield f"{len(others):,} more failed{what} in the same way: {names}"
