"""`with` and `without`: matches that are joined by the arcs of the parse.

Each side stands for its head token, so the same join serves tokens, entities and sequences.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.engine.arguments import Arguments
from standoff.patterns.engine.matches import (
    ABSENT,
    WHOLE,
    FixedMatches,
    MatchSet,
    Trace,
    subset,
    taken,
    with_parts_of,
)
from standoff.patterns.engine.parse import NO_HEAD, Pairs, Parse
from standoff.patterns.tree import Dependency, parts


def dependency_matches(node: Dependency, body: MatchSet, other: MatchSet, parse: Parse) -> MatchSet:
    """Keep the matches of `body` that have a match of `other` in a role, or that have none.

    If `other` has named parts, each pair of matches becomes a match of the whole.
    """
    heads = parse.head_tokens(body)
    indexes, tokens = _arcs(node, heads, parse)
    if node.required.single:
        arcs, partners = parse.matching(tokens, parse.head_tokens(other))
        indexes = indexes[arcs]
    else:
        if "head" in node.roles or "ancestor" in node.roles:  # their phrases hold the left side
            heads = np.full_like(heads, NO_HEAD)
        indexes, other = _phrases(heads, (indexes, tokens), other, parse)
        partners = np.arange(len(indexes))
    has_partner = np.zeros(len(body.starts), np.bool_)
    has_partner[indexes] = True
    is_optional = node.required is not node.other
    if not parts(node.other):
        return subset(body, np.flatnonzero(is_optional | (has_partner != node.negated)))
    if is_optional:
        indexes = np.append(indexes, np.flatnonzero(~has_partner))
        partners = np.append(partners, np.full(len(indexes) - len(partners), ABSENT))
    order = np.lexsort((partners, indexes))
    return _combined(subset(body, indexes[order]), other, partners[order])


def _combined(left: FixedMatches, other: MatchSet, partners: Ints) -> FixedMatches:
    """Give each match on the left the named parts of its partner, an index into `other`."""

    def explain(index: int) -> Trace:
        if (partner := partners.item(index)) == ABSENT:
            return left.explain(index)
        return with_parts_of(other.trace(partner, other.ends.item(partner)), left.explain(index))

    ours, theirs = left.part_rows, taken(other.part_rows, partners)
    if ours and theirs and ours.keys() & theirs.keys() == {WHOLE}:
        return FixedMatches(left.starts, left.ends, explain, theirs | ours)
    return FixedMatches(left.starts, left.ends, explain)


def _arcs(node: Dependency, heads: Ints, parse: Parse) -> Pairs:
    """Find the tokens that stand in any of the roles to each head. No pair is listed twice."""
    present = np.flatnonzero(heads != NO_HEAD)
    size = max(1, len(parse.heads))
    found = [
        present[indexes] * size + tokens for indexes, tokens in _roles(node, heads[present], parse)
    ]
    pairs = np.sort(np.concatenate(found))
    indexes, tokens = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], size)
    return indexes, tokens


def _roles(node: Dependency, heads: Ints, parse: Parse) -> Iterator[Pairs]:
    if node.labels:
        yield parse.children(heads, node.labels)
    if "child" in node.roles:
        yield parse.children(heads)
    if "head" in node.roles:
        yield parse.parents(heads)
    for role in {"descendant", "ancestor"}.intersection(node.roles):
        yield parse.relatives(heads, downwards=role == "descendant")
    if node.prepositions or "subject" in node.roles or "object" in node.roles:
        arguments, pairs = Arguments(parse), list[tuple[int, int]]()
        for index, head in enumerate(heads.tolist()):
            tokens = arguments.after(head, node.prepositions) if node.prepositions else []
            tokens += arguments.subjects(head) if "subject" in node.roles else []
            tokens += arguments.objects(head) if "object" in node.roles else []
            pairs += [(index, token) for token in tokens]
        indexes, found = np.array(pairs, np.int64).reshape(-1, 2).T
        yield indexes, found


def _phrases(heads: Ints, arcs: Pairs, sequence: MatchSet, parse: Parse) -> tuple[Ints, MatchSet]:
    """Find the leftmost-longest match of a sequence that holds each token and stays in its phrase.

    A match inside another for the same left side, as a conjunct's may be, is left out.
    """
    kept: list[tuple[int, int, int]] = []
    pairs = zip(arcs[0].tolist(), arcs[1].tolist(), strict=True)
    for index, own in groupby(pairs, key=itemgetter(0)):
        found = filter(None, (_around(to, heads.item(index), sequence, parse) for _, to in own))
        covered = 0
        for match, end in sorted(found, key=lambda one: (one[0], -one[1])):
            if end > covered:
                kept.append((index, match, covered := end))
    lefts, matches, ends = np.array(kept, np.int64).reshape(-1, 3).T
    return lefts, FixedMatches(
        sequence.starts[matches], ends, lambda at: sequence.trace(matches.item(at), ends.item(at))
    )


def _around(token: int, head: int, sequence: MatchSet, parse: Parse) -> tuple[int, int] | None:
    """Find the leftmost-longest match that holds a token, as its index and its end."""
    start, end = parse.phrase(token, head)
    first, last = sequence.starts.searchsorted([start, parse.tokens.starts.item(token) + 1])
    for match in range(first, last):
        reached = sequence.longest(match, end)
        if reached is not None and reached >= parse.tokens.ends.item(token):
            return match, reached
    return None
