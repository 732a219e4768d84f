"""Who or what the pronouns, names and descriptions of a snippet stand for."""

from collections.abc import Mapping
from typing import NamedTuple

from standoff import Document
from standoff_concepts.snippets import Snippet
from standoff_concepts.wording import listed, spelling

MENTIONS = tuple(f"Mention.{feature}?" for feature in ("chain", "kind", "head", "referent"))
POINTING = frozenset({"this", "these", "those", "that", "such"})


class Referent(NamedTuple):
    """The words of a name or a noun, or else a digest of the text that a pronoun follows."""

    words: frozenset[str]
    named: bool = False

    def agrees(self, other: "Referent") -> bool:
        """Tell whether two may be one, as `Lee` and `Ann Lee` may."""
        return self.words <= other.words or other.words <= self.words


class Referents:
    """The coreference chains of one document, seen from its snippets."""

    def __init__(self, doc: Document, rows: Mapping[int, slice]) -> None:
        self.rows = rows
        self.names: dict[int, Referent] = {}
        self.antecedents: dict[int, int] = {}
        """For the head of a mention, the head of the one before it in its chain, as token rows."""
        self.sources: dict[int, int] = {}
        """Likewise, the last mention before it that is not a pronoun."""
        self.holders = {row: n for n, span in rows.items() for row in range(span.start, span.stop)}
        if not len(mentions := doc["Mention"]):
            return
        columns = (mentions.column(feature) for feature in ("chain", "kind", "referent"))
        found = sorted(
            zip(mentions.links("head").tolist(), *columns, strict=True), key=lambda m: m[0]
        )
        named = {chain for _, chain, kind, _ in found if kind == "name"}
        latest: dict[int, int] = {}
        spelt_out: dict[int, int] = {}
        for head, chain, kind, name in found:
            if chain in named and name:
                self.names[head] = Referent(frozenset(map(spelling, name.split())), named=True)
            if chain in latest:
                self.antecedents[head] = latest[chain]
                self.sources[head] = spelt_out.get(chain, latest[chain])
            latest[chain] = head
            if kind != "pronoun":
                spelt_out[chain] = head

    def of(
        self, number: int, snippet: Snippet, context: str
    ) -> tuple[tuple[tuple[int, Referent], ...], set[int], bool]:
        """Return a snippet's referents, their antecedents' snippets, and whether it points back."""
        assert snippet.parse is not None
        first, parse = self.rows[number].start, snippet.parse
        lemmas, pos, tags, deps, heads = (
            parse.lemmas,
            parse.pos,
            parse.tags,
            parse.deps,
            parse.parents,
        )
        meant: dict[int, Referent] = {}
        needs, points_back = set(), False
        for word, text in enumerate(map(str.lower, snippet.words)):
            row = first + word
            before = self.antecedents.get(row, -1)
            pronoun = text in listed("anaphors") and snippet.tree.hosts[word] == word
            pronoun &= pos[word] != "PROPN" and tags[word] != "WDT"
            if row in self.names:
                meant[word] = self.names[row]
            elif pronoun and before >= first:
                inner = before - first
                meant[word] = meant.get(inner, Referent(frozenset([lemmas[inner]]), named=True))
            elif pronoun and not _plain(snippet, word):
                meant[word] = Referent(frozenset([f"{text} after {context}"]))
            elif (
                text in POINTING
                and deps[word] == "det"
                and lemmas[heads[word]] not in listed("periods")
            ):
                meant[heads[word]], points_back = Referent(frozenset([context])), True
            if word in meant and before < first and pos[word] != "PROPN":
                # A resolver can err, so a pronoun also keeps the sentence before it, unless that
                # only carries the same pronoun on.
                carried = self.holders.get(before) == number - 1 and self.sources[row] != before
                points_back |= pronoun and not carried and text not in listed("participants")
            if word in meant and pos[word] != "PROPN" and self.sources.get(row, first) < first:
                needs |= {self.holders.get(self.sources[row], number)} - {number}
        return tuple(sorted(meant.items(), key=lambda pair: pair[0])), needs, points_back


def _plain(snippet: Snippet, word: int) -> bool:
    """Tell whether a pronoun with no chain can be read from its own sentence."""
    assert snippet.parse is not None
    text, pos = snippet.words[word].lower(), snippet.parse.pos
    if text in listed("participants"):
        return not listed("saying").isdisjoint(snippet.tree.lemmas)
    if text.endswith(("self", "selves")):
        return True
    if text == "those":  # "those who left"
        return any(edge.head == word for edge in snippet.tree.edges)
    return text in ("its", "their") and not {"NOUN", "PROPN"}.isdisjoint(pos[:word])
