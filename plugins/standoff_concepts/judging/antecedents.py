"""The sentences without which another would be misread."""

from bisect import bisect_right

from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.judging.subjects import pronouns, stands_alone
from standoff_concepts.wording import listed

SHORT = 5
"""With fewer terms, a sentence that does not stand alone says little without the one before."""

NOUNS_BEFORE = 3
"""After so many nouns, a pronoun that coreference cannot trace is read from its own sentence."""


def antecedents(sentence: Sentence) -> set[Sentence]:
    """Return what must stay if a sentence does: its heading, and what it points back to.

    A table or a block of code stays or goes as a whole, and keeps the sentence that introduces it.
    """
    needed = set(sentence.headings[-1:])
    before, after, parse = sentence.previous, sentence.following, sentence.snippet.parse
    if sentence.block:
        return needed | set(filter(None, (before, after if after and after.block else None)))
    if sentence.is_heading and (place := sentence.number - sentence.text.sentences[0].number):
        above = sentence.text.sentences[place - 1]
        return needed | {above} if above.is_heading else needed  # a title over its subtitle
    if before is None or parse is None:
        return needed
    if before.is_dateline or not (sentence.terms and before.terms):
        return needed
    depends = sentence.is_fragment or parse.words[0] in listed("openers") or sentence.is_quoted
    depends |= len(sentence.terms) < SHORT and _is_elliptic(sentence)
    for word in pronouns(sentence):
        row = sentence.text.chains.antecedents.get(sentence.place.tokens.start + word)
        if parse.words[word] in listed("participants"):
            continue
        if row is not None and word in sentence.referents:
            sentences = sentence.text.sentences
            needed.add(sentences[bisect_right(sentences, row, key=_first_row) - 1])
        else:  # a later one can point into its own sentence
            depends |= sum(pos in ("NOUN", "PROPN") for pos in parse.pos[:word]) < NOUNS_BEFORE
    return (needed | {before} if depends else needed) - {sentence}


def _is_elliptic(sentence: Sentence) -> bool:
    """Tell whether dropping the sentence before would attach this one to another subject.

    `The motion failed` would seem to be about whatever came earlier, without the proposal.
    """
    before = sentence.previous
    if before is None or before.previous is None or stands_alone(sentence):
        return False
    return len(before.terms) >= SHORT - 1 or stands_alone(before)  # so it can bring in a subject


def _first_row(sentence: Sentence) -> int:
    return int(sentence.place.tokens.start)
