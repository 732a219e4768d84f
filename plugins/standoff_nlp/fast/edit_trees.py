"""Edit trees, which turn a word into its lemma (Müller, Cotterell, Fraser and Schütze, 2015)."""

from typing import Any


def edited(tree: list[Any] | None, word: str) -> str | None:
    """Return the lemma that a tree makes of a word, or the word itself if the tree does not fit."""
    lemma = _apply(tree, word)
    return word if lemma is None else lemma or None


def _apply(tree: list[Any] | None, word: str) -> str | None:
    """Return the lemma, or None if the tree does not fit the word.

    A leaf is a text and its replacement. Any other node is the lengths of a prefix and a suffix,
    and the trees for those; what lies between them is kept.
    """
    if tree is None:
        return ""
    if len(tree) == 2:
        return str(tree[1]) if word == tree[0] else None
    prefix_length, suffix_length, prefix_tree, suffix_tree = tree
    end = len(word) - suffix_length
    if end < prefix_length:
        return None
    prefix = _apply(prefix_tree, word[:prefix_length])
    suffix = _apply(suffix_tree, word[end:])
    return None if prefix is None or suffix is None else prefix + word[prefix_length:end] + suffix
