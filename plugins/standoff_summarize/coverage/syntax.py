"""What the parse of an English sentence says of it as a whole."""

from standoff import Document
from standoff_summarize.coverage.cues import cues
from standoff_text import ALL_SUBJECTS, FINITE, PROPER_NOUNS, RELATIVE_PRONOUNS, Parse, is_parsed

RELATIVES = (*RELATIVE_PRONOUNS, "WRB")

NAMES = 0.7
"""A line with more than this share of proper nouns is a list of names or a title."""

SHORT, LONG = 6, 24
"""Below and above these numbers of tokens, the parser often misses a main verb that is there."""


def is_clause(tree: Parse) -> bool:
    """Tell whether a sentence has a main clause, with a subject and a finite verb."""
    if not tree.tags or tree.tags[-1] in ("CC", "DT", "TO", "PRP$"):
        return False
    names = sum(tag in PROPER_NOUNS for tag in tree.tags)
    if len(tree) > SHORT and names > NAMES * sum(tag[0].isalpha() for tag in tree.tags):
        return False
    if len(tree) > LONG:
        subordinate = tree.deps.count("mark") + sum(tag in RELATIVES for tag in tree.tags)
        finite = sum(tag in FINITE for tag in tree.tags)
        if finite > subordinate or any(tree.tags[root] == "VBN" for root in tree.roots):
            return True
    for verb, tag in enumerate(tree.tags):
        tensed = tag in FINITE or (len(tree) <= SHORT and tag.startswith("VB"))
        clause = tree.heads[verb] if tree.deps[verb] in ("aux", "auxpass") else verb
        embedded = tree.deps[clause] in ("relcl", "advcl") or tree.under(clause, "mark")
        subjects = tree.under(clause, *ALL_SUBJECTS) or tree.under(verb, *ALL_SUBJECTS)
        is_aside = tree.words[verb - 1 : verb + 2 : 2] == ["(", ")"]  # "Ann Lee (argued)"
        if (
            tensed
            and not embedded
            and not is_aside
            and (subjects or _follows_name(tree, verb, clause))
        ):
            return True
    return tree.words[0] == "we" and len(tree) > 2  # the verb of "We affirm." is often missed


def _follows_name(tree: Parse, verb: int, clause: int) -> bool:
    """Find "apt is ...", where the parser takes an unknown name for anything but a subject."""
    return verb > 0 and tree.tags[verb] == "VBZ" and clause in tree.roots


def main_clause(tree: Parse) -> tuple[str | None, str]:
    """Give the subject, with its modifiers, and the verb of what a sentence tells.

    That is "cargo ship" and "sank" in "Police said that a cargo ship sank".
    """
    verb = tree.roots[0]
    if tree.lemmas[verb] in cues("reporting"):
        verb = next(iter(tree.under(verb, "ccomp")), verb)
    subject = sorted(
        word
        for noun in tree.under(verb, *ALL_SUBJECTS)
        for word in (noun, *tree.under(noun, "compound", "amod", "poss", "nummod", "conj"))
    )
    return " ".join(tree.words[word] for word in subject) or None, tree.words[verb]


def has_english_parse(doc: Document) -> bool:
    """Tell whether the English rules apply to a document."""
    return doc.language == "en" and is_parsed(doc)
