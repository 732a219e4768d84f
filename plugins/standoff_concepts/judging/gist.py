"""The main clause of a sentence, without its speaker, asides and circumstances."""

from standoff_concepts.judging.statements import Statement
from standoff_concepts.wording import listed

KEPT = frozenset({
    "nsubj", "nsubjpass", "csubj", "expl", "dobj", "attr", "acomp", "oprd", "xcomp", "ccomp", "aux",
    "auxpass", "neg", "prt", "agent", "pobj", "pcomp", "det", "mark",
})  # fmt: skip
"""The dependency labels of what a clause cannot do without."""

COMPLEMENTS = ("dobj", "attr", "acomp", "oprd", "xcomp", "ccomp", "agent")


def main_clause(statement: Statement) -> str:
    """Cut `On Monday a drifting barge hit the old pier, police said` to `a barge hit the pier`."""
    parse = statement.parse
    root = max(parse.roots, key=lambda word: len(statement.subtree(word)))
    while parse.lemmas[root] in listed("speaking") and (said := parse.under(root, "ccomp")):
        root = said[0]
    kept = [root]
    for head in kept:  # grows as it is read
        kept += [child for child in parse.children[head] if _is_needed(statement, head, child)]
    return statement.text(set(kept) - set(parse.under(root, "mark"))) + "."


def _is_needed(statement: Statement, head: int, child: int) -> bool:
    parse = statement.parse
    if parse.deps[child] != "prep":
        return parse.deps[child] in KEPT
    if parse.pos[head] not in ("VERB", "AUX"):
        return parse.lemmas[child] == "of"
    # A verb with no object keeps the phrase that follows it: `crashed into a hill`.
    return child == head + 1 and not parse.under(head, *COMPLEMENTS)
