"""What an aligner finds between two snippets, and its form as `Alignment` records."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from standoff import Cluster, Record, StandoffError
from standoff_concepts.snippets import Place

ALIGNMENT = tuple(f"Alignment.{name}" for name in ("a", "b", "links", "a_shared", "b_shared"))
CERTAIN = 100
"""Probabilities and similarities are stored as whole percentages."""


class Alignment(NamedTuple):
    """Two snippets by number. Words are positions in them, and measures are whole percentages."""

    a: int
    b: int
    links: Sequence[Sequence[int]]
    """A word of `a`, a word of `b`, and how similar the two are."""
    a_shared: Sequence[int]
    """For each word of `a`, the chance that its information stands in `b`."""
    b_shared: Sequence[int]

    def mirrored(self) -> "Alignment":
        """Return the same alignment as `b` sees it."""
        links = [(j, i, sameness) for i, j, sameness in self.links]
        return Alignment(self.b, self.a, links, self.b_shared, self.a_shared)


def write_alignments(
    cluster: Cluster, places: Sequence[Place], alignments: Iterable[Alignment]
) -> None:
    """Add a record for each alignment."""
    for found in alignments:
        ends = {"a": places[found.a].annotation, "b": places[found.b].annotation}
        cluster.add_record("Alignment", **found._asdict() | ends)


def read_alignments(cluster: Cluster, places: Sequence[Place]) -> list[Alignment]:
    """Read the records, and check them, since any plugin may have written them."""
    numbers = {place.annotation: number for number, place in enumerate(places)}

    def read(record: Record) -> Alignment:
        a, b = numbers.get(record["a"]), numbers.get(record["b"])
        if a is None or b is None or a == b:
            raise _malformed(record, '"a" and "b" must refer to two snippets')
        n, m = (places[side].tokens.stop - places[side].tokens.start for side in (a, b))
        found = Alignment(a, b, *(record.get(name, []) for name in Alignment._fields[2:]))
        if (len(found.a_shared), len(found.b_shared)) != (n, m):
            raise _malformed(record, f'"a_shared" needs {n} numbers and "b_shared" {m}')
        if not all(len(k) == 3 and 0 <= k[0] < n and 0 <= k[1] < m for k in found.links):
            raise _malformed(record, "each link must be [word of a, word of b, percent]")
        return found

    return list(map(read, cluster.records("Alignment")))


def _malformed(record: Record, rule: str) -> StandoffError:
    return StandoffError(f"Alignment record {record.ordinal}: {rule}")
