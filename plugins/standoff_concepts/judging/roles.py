"""Whether the words that a sentence shares with a premise play the same parts in both."""

from collections.abc import Iterator

from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.verdict import Rewording, Verdict
from standoff_concepts.trees import AND, CORE, IS, OBJECT, SUBJECT, Edge
from standoff_concepts.wording import grouped, listed

RESTRUCTURED = 8
"""The most content words in a sentence whose phrases the model is trusted to follow as they move.

In longer ones it misses that two words have changed places.
"""


def role_differences(matching: Matching) -> Iterator[Verdict | Rewording]:
    """Yield each relation between two shared words that the premise does not have."""
    mine, links = matching.sentence, matching.links
    for edge in mine.tree.edges:
        linked = edge.head in links and edge.word in links and edge.word not in mine.glue
        if linked and not matching.states(edge) and not _is_same_wording(matching, edge):
            yield _other_role(matching, edge)
        if linked and edge.role == AND and _is_reordered(matching, edge):
            yield Verdict(f'"{mine.words[edge.word]}" comes in another order')
        if linked and _restricts_only_one(matching, edge.word):
            yield matching.doubt(f'only one of the two sets off "{mine.words[edge.word]}"')
    for w, u in links.items():
        if mine.parse.lemmas[w] in listed("scoping") and not _has_same_scope(matching, w, u):
            yield Verdict(f'"{mine.words[w]}" stands in another place')


def _is_reordered(matching: Matching, edge: Edge) -> bool:
    """Tell whether two conjuncts have changed places where their order counts.

    It counts for actions (`stop the pump and open the valve`), and where two lists are paired
    (`Ann and Bo scored 3 and 5`).
    """
    mine = matching.sentence
    if (edge.head < edge.word) == (matching.links[edge.head] < matching.links[edge.word]):
        return False
    if mine.parse.pos[edge.word] == "VERB":
        return not mine.is_scene
    return mine.parse.deps.count("cc") > 1 and not mine.is_scene


def _restricts_only_one(matching: Matching, w: int) -> bool:
    """Tell whether just one of the two has commas around a clause: `riders(,) who had tickets`."""
    mine, theirs, u = matching.sentence, matching.premise, matching.links[w]
    clauses = mine.parse.deps[w] == theirs.parse.deps[u] == "relcl"
    plural = mine.parse.tags[mine.parse.heads[w]] == "NNS"
    return clauses and plural and mine.is_aside(w) != theirs.is_aside(u)


def _has_same_scope(matching: Matching, w: int, u: int) -> bool:
    """Tell whether a word such as `only` or `if` is followed by the same word in both."""
    mine, theirs = matching.sentence, matching.premise
    shared = (x for x in range(w + 1, len(mine.words)) if mine.is_content(x))
    following = next((matching.links[x] for x in shared if x in matching.links), None)
    others = (x for x in range(u + 1, len(theirs.words)) if theirs.is_content(x))
    return following == next((x for x in others if x in matching.back), None)


def _other_role(matching: Matching, edge: Edge) -> Verdict | Rewording:
    mine, (head, role, w) = matching.sentence, edge
    h, u = matching.links[head], matching.links[w]
    reason, rivals = f'"{mine.words[w]}" has another role', matching.rivals(edge)
    swapped = not rivals.isdisjoint(matching.back)
    if role in (SUBJECT, OBJECT):
        if matching.roles[h, u] & {SUBJECT, OBJECT} and _voices_differ(matching, head):
            return Verdict(reason, conflict=True)
        if rivals and not all(_stands_for(matching, rival, u) for rival in rivals):
            loose = role == OBJECT and not swapped and (mine.is_scene or head in matching.replaced)
            return matching.doubt(reason) if loose else Verdict(reason, conflict=swapped)
    if _is_instrument(matching, edge):
        return Rewording(reason, mutual=True)
    if (changed := _other_preposition(matching, edge)) is not None:
        return changed
    if role != AND and role in matching.roles[u, h]:
        return Verdict(reason)
    if matching.in_order:
        return Rewording(reason)
    if swapped and (role in CORE or not matching.free):
        return Verdict(reason)
    short = len(mine.tree.nodes) <= RESTRUCTURED and mine.names.isdisjoint((head, w))
    return Rewording(reason) if short and _are_near(matching, h, u) else matching.doubt(reason)


def _is_same_wording(matching: Matching, edge: Edge) -> bool:
    """Tell whether both have the words from one end of an edge to the other, however parsed."""
    run = matching.runs.get(edge.word, -1)
    if run != matching.runs.get(edge.head):
        return False
    rivals = matching.rivals(edge) if edge.role in CORE else ()
    return all(matching.runs.get(matching.back.get(u, -1)) == run for u in rivals)


def _voices_differ(matching: Matching, verb: int) -> bool:
    """Tell whether the voice or word order differs. If neither does, only the parser wavered."""
    mine, theirs, u = matching.sentence, matching.premise, matching.links[verb]
    passive = bool(mine.parse.under(verb, "auxpass")), bool(theirs.parse.under(u, "auxpass"))
    return passive[0] != passive[1] or not matching.in_order


def _stands_for(matching: Matching, rival: int, u: int) -> bool:
    """Tell whether a word of the premise is another name for `u`, or a portion or group of it."""
    roles = matching.roles[rival, u] | matching.roles[u, rival]
    portion = "of" in roles and matching.premise.parse.lemmas[rival] in listed("portions")
    return portion or IS in roles


def _is_instrument(matching: Matching, edge: Edge) -> bool:
    """Tell whether one has `Version 2 removed it` and the other `It was removed in version 2`."""
    mine, theirs = matching.sentence, matching.premise
    h, u = matching.links[edge.head], matching.links[edge.word]
    if {edge.role, *matching.roles[h, u]} != {SUBJECT, "in"}:
        return False
    side, verb = (mine, edge.head) if edge.role == "in" else (theirs, h)
    return bool(side.parse.under(verb, "auxpass")) and not side.parse.under(verb, "agent")


def _other_preposition(matching: Matching, edge: Edge) -> Verdict | Rewording | None:
    """Compare the prepositions by which a word hangs. None means that they are alike."""
    mine, theirs = matching.sentence, matching.premise
    h, u = matching.links[edge.head], matching.links[edge.word]
    own, other = mine.tree.preposition(edge.word), theirs.tree.preposition(u)
    if own == other or (own, other) in grouped("roles"):
        return None
    word = mine.words[edge.word]
    phrases = (" ".join(filter(None, each)) for each in ((own, word), (other, theirs.words[u])))
    reason = 'it has "{}" for "{}"'.format(*phrases)
    known = listed("circumstances" if mine.is_scene else "plain_prepositions")
    if not known.issuperset(filter(None, (own, other))) or (own, other) in grouped("contrasts"):
        return Verdict(reason)
    same_head = edge.head not in matching.replaced and bool(matching.roles[h, u])
    verbs = mine.parse.pos[edge.head] == theirs.parse.pos[h] != "NOUN"
    if not (same_head and (verbs or (own and other))):
        return None
    counted = edge.word in mine.numbers or mine.parse.under(edge.word, "nummod")  # rose *to* 5%
    placed = listed("places").issuperset(filter(None, (own, other)))  # voted *for*, voted *on*
    return matching.doubt(reason) if placed and not counted else Verdict(reason)


def _are_near(matching: Matching, first: int, second: int) -> bool:
    """Tell whether the premise relates two of its words directly, or through one word."""

    def around(word: int) -> set[int]:
        edges = matching.premise.tree.edges
        return {end for e in edges if word in (e.head, e.word) for end in (e.head, e.word)}

    return not around(first).isdisjoint(around(second))
