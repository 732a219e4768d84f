"""The dependency parse of all the documents in a batch, as arrays over their tokens."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from standoff.errors import StandoffError
from standoff.model.columns import Ints
from standoff.patterns.batch import Batch
from standoff.patterns.engine.matches import WHOLE, MatchSet

Pairs: TypeAlias = tuple[Ints, Ints]
"""Two arrays of one length: indexes into the tokens that were asked about, and what was found."""

NO_HEAD = -1
SEPARATORS = frozenset({",", ";", ":", ".", "-", "--", "–", "—", ""})
"""What a phrase does not start or end with, though the parser attaches it there."""


class Parse:
    """The dependency trees of a batch. A token is a row of the token layer.

    `heads` holds each token's head, or `NO_HEAD`. A method that returns more than `limit` pairs
    raises an error instead.
    """

    def __init__(self, batch: Batch, layer: str, limit: int) -> None:
        self.batch, self.tokens, self.limit = batch, batch[layer], limit
        self.heads = np.full(len(self.tokens), NO_HEAD)
        if links := batch.links(layer, "head").get(layer):
            self.heads[links[0]] = links[1]
        self.heads[self.heads == np.arange(len(self.heads))] = NO_HEAD

    def head_tokens(self, matches: MatchSet) -> Ints:
        """Find the token of each match that is nearest the root, or `NO_HEAD` if it has none."""
        if matches.part_rows and matches.part_rows[WHOLE][0] == self.tokens.layer:
            return matches.part_rows[WHOLE][1]
        starts, ends = matches.starts, matches.ends
        order, size = np.argsort(self.tokens.starts, kind="stable"), len(self.heads)
        firsts = np.searchsorted(self.tokens.ends[order], starts, side="right")
        lasts = np.searchsorted(self.tokens.starts[order], ends)
        best = firsts
        if (lasts - firsts > 1).any():
            ranks = np.append(self._depths[order] * size + np.arange(size), 0)
            bounds = np.column_stack([firsts, lasts]).reshape(-1)
            best = np.minimum.reduceat(ranks, bounds)[::2] % size
        return np.where(firsts < lasts, np.append(order, NO_HEAD)[best], NO_HEAD)

    def children(self, tokens: Ints, labels: Collection[str] | None = None) -> Pairs:
        """Pair tokens with their children, or with those whose `dep` is one of some labels."""
        if labels is None:
            return self._joined(tokens, *self._by_head)
        codes, vocabulary = self.tokens.coded("dep")
        is_wanted = np.frombuffer(bytes(map(labels.__contains__, vocabulary)), np.bool_)
        labelled = np.flatnonzero(is_wanted.take(codes))
        indexes, children = self.matching(tokens, self.heads[labelled])
        return indexes, labelled[children]

    def parents(self, tokens: Ints) -> Pairs:
        """Pair tokens with their heads. A root has none."""
        indexes = np.flatnonzero(self.heads[tokens] != NO_HEAD)
        return indexes, self.heads[tokens[indexes]]

    def relatives(self, tokens: Ints, downwards: bool) -> Pairs:
        """Pair tokens with all their descendants, or else all their ancestors."""
        step = self.children if downwards else self.parents
        indexes, reached, total = np.arange(len(tokens)), tokens, 0
        levels = [(indexes[:0], reached[:0])]
        while len(reached):
            earlier, reached = step(reached)
            indexes = indexes[earlier]
            is_new = reached != tokens[indexes]  # an imported parse may have a cycle
            indexes, reached = indexes[is_new], reached[is_new]
            levels.append((indexes, reached))
            self._check(total := total + len(reached))
        return np.concatenate([one for one, _ in levels]), np.concatenate([to for _, to in levels])

    def phrase(self, token: int, outside: int = NO_HEAD) -> tuple[int, int]:
        """Return the offsets of a token with its descendants, without a comma at either end.

        It stops short of the branch that holds `outside`: "a firm" in "a firm that sells boats".
        """
        firsts, lasts = self._subtree_edges
        first, last = firsts.item(token), lasts.item(token)
        for _ in range(last - first if first <= outside <= last else 0):
            if (head := self.heads.item(outside)) == token and outside > token:
                last = max(token, firsts.item(outside) - 1)
            elif head == token:
                first = min(token, lasts.item(outside) + 1)
            if (outside := head) in (token, NO_HEAD):
                break
        while first < token and self.text(first).strip() in SEPARATORS:
            first += 1
        while last > token and self.text(last).strip() in SEPARATORS:
            last -= 1
        return self.tokens.starts.item(first), self.tokens.ends.item(last)

    def matching(self, wanted: Ints, tokens: Ints) -> Pairs:
        """Find the wanted tokens in a list of tokens, and pair the indexes of equal ones."""
        return self._joined(wanted, *self._grouped(tokens))

    def text(self, token: int) -> str:
        """Return the text of one token."""
        return self.tokens.text(token, self.batch.text)

    def values(self, feature: str) -> list[Any]:
        """Return a feature of every token."""
        codes, vocabulary = self.tokens.coded(feature)
        return list(map(vocabulary.__getitem__, codes.tolist()))

    @cached_property
    def child_lists(self) -> tuple[list[int], list[int]]:
        """All tokens sorted by head, and for each token where its children start in that list."""
        order, bounds = self._by_head
        return order.tolist(), bounds.tolist()

    @cached_property
    def _by_head(self) -> tuple[Ints, Ints]:
        return self._grouped(self.heads)

    def _grouped(self, tokens: Ints) -> tuple[Ints, Ints]:
        """Sort the indexes of a list of tokens by token, and say where each token's run starts."""
        counts = np.bincount(tokens - NO_HEAD, minlength=len(self.heads) + 1)
        # Sorting the numbers with their indexes packed in is several times quicker than `argsort`.
        packed = np.sort(tokens << 32 | np.arange(len(tokens)))
        return packed & 0xFFFFFFFF, np.cumsum(counts)

    def _joined(self, wanted: Ints, order: Ints, bounds: Ints) -> Pairs:
        """Pair each wanted token with every index in its run, given the result of `_grouped`."""
        firsts = bounds[wanted]
        counts = bounds[wanted + 1] - firsts
        self._check(total := int(counts.sum()))
        indexes = np.arange(len(wanted)).repeat(counts)
        return indexes, order[np.arange(total) + (firsts - counts.cumsum() + counts)[indexes]]

    @cached_property
    def _jumps(self) -> list[Ints]:
        """The ancestor of each token at 1, 2, 4, … steps, or its root if that is nearer."""
        jumps = [np.where(self.heads == NO_HEAD, np.arange(len(self.heads)), self.heads)]
        for _ in range(len(self.heads).bit_length()):
            if (self.heads[jumps[-1]] == NO_HEAD).all():
                break
            jumps.append(jumps[-1][jumps[-1]])
        return jumps

    @cached_property
    def _depths(self) -> Ints:
        depths: Ints = (self.heads != NO_HEAD).astype(np.int64)
        for jump in self._jumps:
            depths = depths + depths[jump]
        return depths

    @cached_property
    def _subtree_edges(self) -> tuple[Ints, Ints]:
        """The first and the last token in the subtree of each token."""
        firsts, lasts = np.arange(len(self.heads)), np.arange(len(self.heads))
        for jump in self._jumps:
            np.minimum.at(firsts, jump, firsts.copy())
            np.maximum.at(lasts, jump, lasts.copy())
        return firsts, lasts

    def _check(self, pairs: int) -> None:
        if pairs > self.limit:
            raise StandoffError(
                "a pattern over the parse matches in too many ways. Give its elements conditions, "
                "or name fewer parts after `descendant` and `ancestor`."
            )
