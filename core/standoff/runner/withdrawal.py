"""What goes along with a stale result, and what may not go unless it is forced."""

from collections.abc import Sequence

from standoff.errors import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.runner.options import RunOptions
from standoff.runner.subjects import failure_of
from standoff.store.protocol import Held, Ledger, Withdrawn
from standoff.store.provenance import Provenance, with_dependants

EXPENSIVE = "its stored result is out of date, and expensive. Replace it with --force."


def withdrawn(ledger: Ledger, held: Held, stale: Sequence[Provenance], changed: bool) -> Withdrawn:
    """Add to a document's stale results what its clusters derived from them."""
    clusters = ledger.clusters_around(held) if held.is_member else []
    lost = [(each, each.results if changed else _derived(stale, each.results)) for each in clusters]
    return [(held, stale), *lost]


def refusal(subject: Document | Cluster, going: Withdrawn, options: RunOptions) -> Failure | None:
    """Fail a subject that would lose an expensive result without the user's word."""
    for result in (result for _, results in going for result in results):
        if result.expensive and not (options.replace_expensive or result.step in options.force):
            return failure_of(subject, result.step, EXPENSIVE)
    return None


def _derived(stale: Sequence[Provenance], held: Sequence[Provenance]) -> list[Provenance]:
    fed = [result for result in held if any(each.scope.feeds(result.scope) for each in stale)]
    return with_dependants(fed, held)
