"""Who the pronouns and names of a sentence stand for, by its document's coreference chains."""

from typing import NamedTuple

from standoff import Document
from standoff_concepts.wording import spelling

MENTIONS = tuple(f"Mention.{feature}?" for feature in ("chain", "kind", "head", "referent"))


class Referent(NamedTuple):
    """The words of someone's or something's fullest name."""

    words: frozenset[str]

    def agrees(self, other: "Referent") -> bool:
        """Tell whether two may be one, as `Lee` and `Ann Lee` may."""
        return self.words <= other.words or other.words <= self.words


class Chains:
    """The coreference chains of one document. A mention is known by its head's token row."""

    def __init__(self, doc: Document) -> None:
        self.names: dict[int, Referent] = {}
        """For each mention in a chain that has a name, that name."""
        self.antecedents: dict[int, int] = {}
        """For each mention, the last before it in its chain that is not a pronoun."""
        if "Mention" not in doc or not len(mentions := doc["Mention"]):
            return
        columns = (mentions.column(feature) for feature in ("chain", "kind", "referent"))
        found = sorted(
            zip(mentions.links("head").tolist(), *columns, strict=True), key=lambda m: m[0]
        )
        named = {chain for _, chain, kind, _ in found if kind == "name"}
        latest: dict[int, int] = {}
        for head, chain, kind, name in found:
            if chain in named and name:
                self.names[head] = Referent(frozenset(map(spelling, name.split())))
            if chain in latest:
                self.antecedents[head] = latest[chain]
            if kind != "pronoun":
                latest[chain] = head
