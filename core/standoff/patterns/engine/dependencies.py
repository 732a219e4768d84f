"""`with` and `without`: matches that are joined by the arcs of the parse.

Each side stands for its head token, so the same join serves tokens, entities and sequences.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.engine.arguments import Arguments
from standoff.patterns.engine.matches import FixedMatches, MatchSet, Trace, subset, with_parts_of
from standoff.patterns.engine.parse import NO_HEAD, Pairs, Parse
from standoff.patterns.tree import Dependency, parts

ABSENT = -1
"""Takes the place of a match of the right side, where that is optional and there is none."""


def dependency_matches(node: Dependency, body: MatchSet, other: MatchSet, parse: Parse) -> MatchSet:
    """Keep the matches of the left side that have the right side in a role, or that have not.

    If the right side has named parts, each of its matches makes a match of the whole.
    """
    indexes, tokens = _arcs(node, parse.head_tokens(body.starts, body.ends), parse)
    if node.required.single:
        heads = parse.head_tokens(other.starts, other.ends)
        arcs, partners = parse.matching(tokens, heads, np.argsort(heads, kind="stable"))
        indexes = indexes[arcs]
    else:
        indexes, other = _phrases(indexes, tokens, other, parse)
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
    def explain(index: int) -> Trace:
        if (partner := partners.item(index)) == ABSENT:
            return left.explain(index)
        return with_parts_of(other.trace(partner, other.ends.item(partner)), left.explain(index))

    return FixedMatches(left.starts, left.ends, explain, left.rows)


def _arcs(node: Dependency, heads: Ints, parse: Parse) -> Pairs:
    """Pair each head token, by its index, with the tokens in any of the roles. No pair repeats."""
    present = np.flatnonzero(heads != NO_HEAD)
    size = max(1, len(parse.heads))
    found = [
        present[indexes] * size + tokens for indexes, tokens in _roles(node, heads[present], parse)
    ]
    indexes, tokens = np.divmod(np.unique(np.concatenate(found)), size)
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


def _phrases(
    indexes: Ints, tokens: Ints, sequence: MatchSet, parse: Parse
) -> tuple[Ints, MatchSet]:
    """Find the leftmost-longest match of a sequence that holds each token and stays in its phrase.

    A match inside another for the same left side, as a conjunct's may be, is left out.
    """
    kept: list[tuple[int, int, int]] = []
    pairs = zip(indexes.tolist(), tokens.tolist(), strict=True)
    for index, arcs in groupby(pairs, key=itemgetter(0)):
        found = filter(None, (_around(token, sequence, parse) for _, token in arcs))
        covered = 0
        for match, end in sorted(found, key=lambda one: (one[0], -one[1])):
            if end > covered:
                kept.append((index, match, covered := end))
    lefts, matches, ends = np.array(kept, np.int64).reshape(-1, 3).T
    return lefts, FixedMatches(
        sequence.starts[matches], ends, lambda at: sequence.trace(matches.item(at), ends.item(at))
    )


def _around(token: int, sequence: MatchSet, parse: Parse) -> tuple[int, int] | None:
    start, end = parse.phrase(token)
    first, last = sequence.starts.searchsorted([start, parse.tokens.starts.item(token) + 1])
    for match in range(first, last):
        reached = sequence.longest(match, end)
        if reached is not None and reached >= parse.tokens.ends.item(token):
            return match, reached
    return None
