"""What the parse of an English sentence says of it as a whole."""

from standoff import Document
from standoff_text import ALL_SUBJECTS, FINITE, RELATIVE_PRONOUNS, Parse, is_parsed

RELATIVES = (*RELATIVE_PRONOUNS, "WRB")

SHORT, LONG = 6, 24
"""Below and above these numbers of tokens, the parser often misses a main verb that is there."""


def is_clause(tree: Parse) -> bool:
    """Tell whether a sentence has a main clause, with a subject and a finite verb."""
    if not tree.tags or tree.tags[-1] in ("CC", "DT", "TO", "PRP$"):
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
        if tensed and subjects and not embedded:
            return True
    return False


def has_english_parse(doc: Document) -> bool:
    """Tell whether the English rules apply to a document."""
    return doc.language == "en" and is_parsed(doc)
