"""The `name-linker` step."""

from collections import Counter
from collections.abc import Iterator, Sequence

from standoff import Cluster, ClusterProcessor, Layer
from standoff_extract.names.linking import Identity, link
from standoff_extract.names.referents import find_referents
from standoff_text import fold

Named = tuple[str, str]
"""An identity's id and full name."""


class NameLinker(ClusterProcessor):
    """Give each person and organisation one id and one full name across a cluster's documents.

    `Bob Lund` in one document, and `Robert J. Lund`, `Mr. Lund` and `he` in another, all get the
    `identity` robert-j-lund and the `name` Robert J. Lund. `Ann Lund` gets her own.
    """

    reads = ("Entity.label", "Token?", "Mention.chain?", "Mention.kind?", "Mention.head?")
    writes = (
        *("Entity.identity", "Entity.name", "Mention.identity", "Mention.name"),
        *("Identity.identity", "Identity.name", "Identity.label", "Identity.documents"),
    )

    def process(self, cluster: Cluster) -> None:
        """Add features to entities and mentions, and a record for each identity."""
        found = [find_referents(doc, position) for position, doc in enumerate(cluster)]
        referents = [each for own, _ in found for each in own]
        identities = link(referents, [context for _, context in found])
        identities.sort(key=lambda each: -sum(len(r.entities) for r in each.referents))
        names = list(_named(identities))
        name_of = {
            r: named for each, named in zip(identities, names, strict=True) for r in each.referents
        }
        for doc, (own, _) in zip(cluster, found, strict=True):
            by_row = {row: name_of[each] for each in own for row in each.entities}
            _write(doc["Entity"], [by_row.get(row) for row in range(len(doc["Entity"]))])
            if len(mentions := doc["Mention"]):
                by_chain: dict[int | None, Named | None] = {}
                for each in own:  # a chain that holds two identities gets neither
                    if by_chain.setdefault(each.chain, name_of[each]) != name_of[each]:
                        by_chain[each.chain] = None
                _write(mentions, [by_chain.get(chain) for chain in mentions.column("chain")])
        cluster.add_records(
            "Identity",
            identity=[key for key, _ in names],
            name=[name for _, name in names],
            label=[each.label for each in identities],
            documents=[len({r.document for r in each.referents}) for each in identities],
        )


def _named(identities: Sequence[Identity]) -> Iterator[Named]:
    """Make each id from the name, with a number after it for the second of that name: `lee.2`."""
    uses = Counter[str]()
    for identity in identities:
        name = identity.name
        key = "-".join(filter(None, map(fold, name.replace("-", " ").split())))
        uses[key] += 1
        yield key if uses[key] == 1 else f"{key}.{uses[key]}", name


def _write(layer: Layer, names: Sequence[Named | None]) -> None:
    if names:
        layer.set_column("identity", [each and each[0] for each in names])
        layer.set_column("name", [each and each[1] for each in names])
