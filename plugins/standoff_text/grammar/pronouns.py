"""English pronouns that refer to nothing."""

from standoff_text.grammar.lists import english
from standoff_text.syntax import ALL_SUBJECTS, Parse


def is_pleonastic(parse: Parse, word: int) -> bool:
    """Tell whether a word is an "it" that stands for nothing, as in "it is hard to say"."""
    if parse.words[word] != "it" or parse.deps[word] not in ALL_SUBJECTS:
        return False
    verb = parse.heads[word]
    adjective = bool(parse.under(verb, "acomp"))
    clause = any(later > verb for later in parse.under(verb, "ccomp", "xcomp"))
    return has_empty_subject(parse.lemmas[verb], adjective, clause)


def has_empty_subject(verb: str, adjective: bool, clause: bool) -> bool:
    """Tell whether "it" stands for nothing as the subject of a verb, given as its lemma.

    `adjective` and `clause` say which complements follow the verb. So it is in "it rained",
    "it is clear that she left" and "it seems that she left".
    """
    return verb in english("weather") or (clause and (adjective or verb in english("impersonal")))
