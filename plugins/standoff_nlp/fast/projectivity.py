"""Crossing arcs, restored from their labels by the Head scheme of Nivre and Nilsson (2005)."""

from standoff_nlp.fast.arc_eager import NONE

LIFTED = "||"


def deprojectivize(heads: list[int], labels: list[str], first: int, end: int) -> None:
    """In one piece, move each arc labelled `a||b` down to the nearest token labelled `b`."""
    children: dict[int, list[int]] = {token: [] for token in (NONE, *range(first, end))}
    for token in range(first, end):
        children[heads[token]].append(token)
    for token in range(first, end):
        if LIFTED not in labels[token]:
            continue
        labels[token], wanted = labels[token].split(LIFTED)
        siblings = children[heads[token]]
        below = [child for child in siblings if child != token]
        for candidate in below:  # breadth first, since the list grows
            if labels[candidate] == wanted:
                siblings.remove(token)
                heads[token] = candidate
                children[candidate] = sorted([*children[candidate], token])
                break
            below += children[candidate]
