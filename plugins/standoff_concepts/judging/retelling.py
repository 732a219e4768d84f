"""Two reports of one story word the same sentence with other pronouns and verbs of saying.

One has `"It is over," he wrote`, and the other `"It is over," Mayor Lee said`. The second is put
in the first's words before the two are compared, since the first's reader knows who `he` is.
"""

from dataclasses import replace

from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.judging.statements import Statement
from standoff_concepts.snippets import Snippet
from standoff_concepts.wording import listed
from standoff_text import Parse, stem


def in_words_of(premise: Sentence, matching: Matching) -> Statement:
    """Return the matched sentence with the premise's pronouns and verbs of saying."""
    mine, theirs = matching.sentence, matching.premise
    known = {stem(word) for referent in premise.referents.values() for word in referent.words}
    known |= premise.previous.terms if premise.previous else set()
    borrowed, spare = dict[int, int](), set[int]()
    for w, u in matching.replaced.items():
        phrase = [x for x in mine.subtree(w) if x not in mine.glue and x not in matching.runs]
        if {mine.parse.lemmas[w], theirs.parse.lemmas[u]} <= listed("quoting"):
            borrowed[w] = u
        elif _may_be_meant(matching, w, u) and known.issuperset(mine.forms[x] for x in phrase):
            borrowed[w] = u
            spare.update(x for x in mine.subtree(w) if x != w and x not in matching.runs)
    if not borrowed:
        return mine
    return _with_words(mine, theirs, borrowed).part(set(range(len(mine.words))) - spare)


def _may_be_meant(matching: Matching, w: int, u: int) -> bool:
    meant, there = matching.sentence.referents.get(w), matching.premise.referents.get(u)
    noun = matching.sentence.parse.pos[w] in ("NOUN", "PROPN")
    pronoun = matching.premise.parse.tags[u] in ("PRP", "PRP$")
    return noun and pronoun and not (meant and there and not meant.agrees(there))


def _with_words(mine: Statement, theirs: Statement, borrowed: dict[int, int]) -> Statement:
    def column(own: list[str], other: list[str]) -> list[str]:
        return [other[borrowed[w]] if w in borrowed else value for w, value in enumerate(own)]

    columns = {
        name: column(getattr(mine.parse, name), getattr(theirs.parse, name))
        for name in ("words", "lemmas", "pos", "tags")
    }
    parse: Parse = replace(mine.parse, **columns)  # type: ignore[arg-type]
    words = tuple(column(list(mine.words), list(theirs.words)))
    return replace(mine, snippet=Snippet(words, parse), parse=parse)
