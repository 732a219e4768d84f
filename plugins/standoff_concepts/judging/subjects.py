"""What a sentence is about, and whether it can be understood without the text before it."""

from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.wording import listed, spelling
from standoff_text import SUBJECTS, Parse, is_pleonastic, stem


def pronouns(sentence: Sentence) -> list[int]:
    """List the words that point out of a parsed sentence, such as `she`, `this` or `there`."""
    if (parse := sentence.snippet.parse) is None:
        return []
    first_row, antecedents = sentence.place.tokens.start, sentence.text.chains.antecedents

    def points_out(w: int) -> bool:
        is_other_word = parse.tags[w] in ("WDT", "IN", "EX", "POS", "VBZ", "NNP")  # said *that*
        is_time = parse.deps[w] == "det" and parse.lemmas[parse.heads[w]] in listed("periods")
        has_owner = parse.words[w] in ("its", "their", "his", "her") and "PROPN" in parse.pos[:w]
        points_in = has_owner or antecedents.get(first_row + w, -1) >= first_row
        return not (is_other_word or is_time or points_in or is_pleonastic(parse, w))

    return [w for w, word in enumerate(parse.words) if word in listed("anaphors") and points_out(w)]


def stands_alone(sentence: Sentence) -> bool:
    """Tell whether a sentence names its subject and all else that it speaks of.

    `Python 3.12 removed the distutils module` does. `Ann Lee seconded the motion` does not.
    """
    parse = sentence.snippet.parse
    if parse is None or sentence.is_item or sentence.block or sentence.is_fragment:
        return False
    if sentence.is_quoted or parse.words[0] in listed("openers"):
        return False
    for w, word in enumerate(parse.words):
        noun = parse.heads[w]
        if word == "the" and parse.pos[noun] == "NOUN" and parse.children[noun] == [w]:
            return False
    named = any(_introduces_itself(parse, w) for w in _main_subjects(parse))
    relates_names = len(sentence.names) > 2 and sentence.names > sentence.people  # X designed Y
    enough = relates_names or (len(sentence.terms - sentence.names) >= 2 and bool(sentence.names))
    return named and enough and all(w in sentence.referents for w in pronouns(sentence))


def is_general(sentence: Sentence) -> bool:
    """Tell whether a sentence states a rule or a lasting fact, and points to nothing before it.

    `Refunds are issued within 14 days` and `You may make copies` do. `The refund is $5`, `Three
    people are missing` and `Prices are rising` do not.
    """
    parse = sentence.snippet.parse
    if parse is None or sentence.is_item or sentence.block or sentence.is_fragment:
        return False
    if sentence.is_quoted or parse.words[0] in listed("openers") or _is_particular(sentence, parse):
        return False
    helpers = {parse.lemmas[w] for root in parse.roots for w in parse.under(root, "aux")}
    return "have" not in helpers and all(parse.tags[root] != "VBG" for root in parse.roots)


def topics(sentence: Sentence) -> frozenset[str] | None:
    """Return the terms that a general statement is about: its subjects, or else its other nouns.

    `Thanks for writing` has none. Give None for any other kind of sentence.
    """
    parse = sentence.snippet.parse
    if parse is None or not (is_general(sentence) or parse.words[0] in ("thank", "thanks")):
        return None
    subjects = [w for w in _main_subjects(parse) if parse.pos[w] != "PRON"]
    nouns = (w for w, pos in enumerate(parse.pos) if w and pos == "NOUN")
    things = [
        w for w in nouns if not (parse.words[w].endswith("ing") and parse.words[w - 1] == "for")
    ]
    words = [x for w in subjects for x in parse.phrase(w)] or things
    return sentence.terms & {stem(spelling(parse.words[w])) for w in words}


def _is_particular(sentence: Sentence, parse: Parse) -> bool:
    """Tell whether a sentence is about a past event, a pronoun's referent or `the patient`."""
    for w in pronouns(sentence):
        is_defined = parse.deps[w] == "det" and sentence.snippet.words[parse.heads[w]].istitle()
        if not (is_defined or parse.words[w] in listed("generic_pronouns")):  # `this Agreement`
            return True
    nouns = (w for w in _main_subjects(parse) if not _introduces_itself(parse, w))
    below = (w for noun in nouns for w in parse.children[noun])
    return sentence.is_past or any(parse.words[w] == "the" or parse.pos[w] == "NUM" for w in below)


def _introduces_itself(parse: Parse, noun: int) -> bool:
    """Tell whether a noun needs no antecedent, as `Lee`, `a barge` and `Oslo police` do not."""
    words = [noun, *parse.children[noun]]
    return any(parse.lemmas[w] in ("a", "an") or parse.pos[w] == "PROPN" for w in words)


def _main_subjects(parse: Parse) -> list[int]:
    return [w for root in parse.roots for w in parse.under(root, *SUBJECTS)]


def has_bare_subject(sentence: Sentence) -> bool:
    """Tell whether a main subject is a pronoun, or a description such as `the patient`."""
    parse = sentence.snippet.parse
    if parse is None:
        return False
    subjects = _main_subjects(parse)
    bare = (w for w in subjects if not any(parse.pos[x] == "PROPN" for x in parse.phrase(w)))
    return not subjects or any(len(parse.children[w]) <= 1 for w in bare)


def subject_names(sentence: Sentence) -> frozenset[str]:
    """Return the head of each main subject that is a name."""
    parse = sentence.snippet.parse
    if parse is None:
        return frozenset()
    return sentence.names & {stem(spelling(parse.words[w])) for w in _main_subjects(parse)}
