"""Whether two sentences that say the same are about the same thing.

`The patient has diabetes` is a second fact after `Bo Ray was admitted`, though the words stand
after `Ann Lee was admitted` too. So a sentence is taken to depend on the sentences before it,
unless it is seen to stand alone. They must then add nothing to those before the premise.
"""

from collections.abc import Callable, Iterator

from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.judging.setting import (
    WEEK,
    are_editions,
    are_parallel,
    days_apart,
    same_setting,
)
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.subjects import (
    has_bare_subject,
    is_general,
    pronouns,
    stands_alone,
    subject_names,
    topics,
)
from standoff_concepts.judging.verdict import SAID, Verdict
from standoff_text import stem

LONGEST_WALK = 20
"""A passage that two texts share for more sentences than this is taken to be about one thing."""

DISTINCTIVE = 4
"""How many terms two sentences must share for their likeness to be more than chance."""

FAMILIAR = 0.6
"""A document that has this share of a sentence's terms is taken to tell of the same matter."""

Implies = Callable[[Sentence, Sentence], bool]


def same_context(premise: Sentence, sentence: Sentence, implies: Implies) -> Verdict:
    """Compare what two sentences take from around them.

    `implies` tells whether the words of one sentence say what those of another do.
    """
    if not (setting := same_setting(premise, sentence)):
        return setting
    reason = _other_antecedent(premise, sentence, implies)
    return Verdict(reason, conflict=True) if reason else SAID


def same_person(premise: Sentence, sentence: Sentence, aside: Statement) -> Verdict:
    """Check that an aside such as `Lee, a surgeon` has the premise's setting and the same Lee."""
    name = _other_referent(premise, sentence)
    if name == aside.words[aside.parse.roots[0]]:
        return Verdict(f'"{name}" stands for something else', conflict=True)
    return same_setting(premise, sentence)


def is_retold(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether two sentences that are much alike stand in reports of one story."""
    mine, theirs = sentence.text, premise.text
    distinctive = len(sentence.terms & premise.terms) >= DISTINCTIVE
    return distinctive and mine.tells_story_of(theirs) and mine.is_narrative and theirs.is_narrative


def _other_antecedent(premise: Sentence, sentence: Sentence, implies: Implies) -> str:
    """Give the reason why the text before a sentence makes it new, or an empty string.

    The two texts are read backwards for as long as they agree. The contexts are the same if that
    leads to a sentence that stands alone. Otherwise the first difference must be harmless.
    """
    if premise.block != sentence.block and sentence.block:
        return "it is a line of a table or of code"
    if sentence.is_dateline and not sentence.text.tells_story_of(premise.text):
        return "it is the dateline of another story"
    theirs, mine, run = premise, sentence, [sentence]
    while len(run) <= LONGEST_WALK:
        if _needs_nothing_before(theirs, mine):
            return ""
        before, other = _before(mine), _before(theirs)
        if before is None or other is None or not implies(other, before):
            return _reason_at_start(theirs, mine, [*run, *_run_ahead(premise, sentence)])
        theirs, mine = other, before
        run.append(mine)
    return ""


def _needs_nothing_before(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether a sentence is clear by itself, and nothing suggests that it has two meanings."""
    if _is_carried_over(premise, sentence):
        return True
    clear = stands_alone(sentence) or _is_traced(premise, sentence)
    return (clear or _is_one_rule(premise, sentence)) and not (
        _follow_one_form(premise, sentence)
        or _other_referent(premise, sentence)
        or _may_be_another_event(premise, sentence)
    )


def _is_carried_over(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether an edition has a general statement of another, word for word and only once."""
    is_copy = premise.wording == sentence.wording and sentence.text.wordings[sentence.wording] == 1
    distinctive = is_copy and len(sentence.terms) > DISTINCTIVE
    return distinctive and are_editions(premise, sentence) and is_general(sentence)


def _is_one_rule(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether two documents make one general statement, and nothing narrows the premise.

    `Refunds are issued within 14 days` is one rule after `Thanks for writing` and after `Shipping
    is free`. After two shops' names, or after `Kettles...` and `Torches...`, it is two.
    """
    if premise.text is sentence.text or len(sentence.terms) < DISTINCTIVE:
        return False
    if pronouns(sentence) or not is_general(sentence):
        return False
    labels, found = [], []
    for each in (premise, sentence):
        lead = {each.text.sentences[0], _before(each) or each} - {each}
        details = (other.names | other.figures for other in lead)
        labels.append(each.text.title.union(each.text.opening, *details) - each.terms)
        nouns = [topics(other) for other in lead]
        if None in nouns:
            return False
        found.append(frozenset[str]().union(*filter(None, nouns)) - each.terms)
    return labels[0] == labels[1] and found[0] <= found[1]


def _reason_at_start(premise: Sentence, sentence: Sentence, run: list[Sentence]) -> str:
    """Judge the first sentence of a `run` that both texts have, where what precedes it differs."""
    before, other = _before(sentence), _before(premise)
    if (word := _other_referent(premise, sentence)) and not _same_story(premise, sentence, run):
        return f'"{word}" stands for something else'
    if before is None:
        known = premise.text.vocabulary | premise.text.title
        if sentence.headings and not _is_familiar(sentence.headings[-1], known):
            return f"it stands under {sentence.headings[-1].citation}"
        is_last = sentence.following is None or premise.following is None
        clear = len(run) > 1 or is_last or not pronouns(sentence)
        return "" if clear else "it opens with a pronoun that nothing explains"
    if sentence.snippet.parse is None or len(run) > LONGEST_WALK:
        harmless = len(run) > 1 and not _follow_one_form(premise, sentence)
    elif other is None and not (premise.is_item or premise.block):
        harmless = len(run) > 1 or _needs_no_context(premise, before)
    else:
        harmless = False
    return (
        "" if harmless or _same_story(premise, sentence, run) else f"it follows {before.citation}"
    )


def _is_familiar(sentence: Sentence, known: frozenset[str]) -> bool:
    return len(sentence.terms & known) >= FAMILIAR * len(sentence.terms)


def _follow_one_form(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether the sentences before two others read as one form, filled in differently."""
    before, other = _before(sentence), _before(premise)
    return before is not None and other is not None and are_parallel(before, other)


def _may_be_another_event(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether an undated event is told of two different times or people.

    `Acme lost money` is two facts after `In 2020...` and `In 2023...`. So is `Dr Berg prescribed
    insulin` after the names of two patients, and in two documents of different weeks.
    """
    mine, theirs = sentence.text, premise.text
    one_story = mine is not theirs and mine.tells_story_of(theirs)
    if one_story or sentence.times or not sentence.is_past:
        return False
    if days_apart(mine, theirs) > WEEK:
        return True
    before, other = _before(sentence), _before(premise)
    if before is None or other is None:
        return False
    pairs = (before, other), (other, before)
    return all((one.people | one.times) - two.terms for one, two in pairs)


def _before(sentence: Sentence) -> Sentence | None:
    before = sentence.previous
    return None if before is None or before.is_dateline else before


def _run_ahead(premise: Sentence, sentence: Sentence) -> Iterator[Sentence]:
    """Yield the sentences after one that stand after the premise too, word for word."""
    theirs, mine = premise.following, sentence.following
    for _ in range(LONGEST_WALK):
        if theirs is None or mine is None or theirs.wording != mine.wording:
            return
        yield mine
        theirs, mine = theirs.following, mine.following


def _other_referent(premise: Sentence, sentence: Sentence) -> str:
    """Find a word that both have, and that coreference traces to different names."""
    theirs = {premise.snippet.words[u]: meant for u, meant in reversed(premise.referents.items())}
    mine = {sentence.snippet.words[w]: meant for w, meant in reversed(sentence.referents.items())}
    return next((w for w, meant in mine.items() if w in theirs and not meant.agrees(theirs[w])), "")


def _is_traced(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether coreference traces every pronoun to a name that the premise means too."""
    parse = sentence.snippet.parse
    if parse is None or premise.text is sentence.text or "the" in parse.words:
        return False
    meant = [sentence.referents.get(w) for w in pronouns(sentence)]
    theirs = premise.referents.values()
    return bool(meant) and all(one and any(map(one.agrees, theirs)) for one in meant)


def _needs_no_context(opening: Sentence, before: Sentence) -> bool:
    """Tell whether a sentence that opens a text means the same after one that names nothing."""
    details = (before.names | before.figures) - opening.text.vocabulary
    return not (details or opening.is_fragment or pronouns(opening) or opening.headings)


def _same_story(premise: Sentence, sentence: Sentence, run: list[Sentence]) -> bool:
    """Tell whether a run of sentences stands in two reports of one story, about the same people.

    A run of short sentences must follow something that the premise's document tells too.
    """
    mine, theirs = sentence.text, premise.text
    before, other = _before(sentence), _before(premise)
    if sentence.is_item or sentence.block or not mine.tells_story_of(theirs):
        return False
    unnamed, parallel = has_bare_subject(sentence), _follow_one_form(premise, sentence)
    rival = before and other and unnamed and not before.names & other.names
    if parallel and (mine is theirs or rival):
        return False
    # What the premise's reader knows: its whole document, or within one text the last sentence.
    nearby = theirs.vocabulary if mine is not theirs else (other.terms if other else frozenset())
    sizes = [len(each.terms - each.names) + bool(each.names) for each in run]
    familiar = not before or _is_familiar(before, nearby)
    enough = DISTINCTIVE * (1 if familiar and not parallel else 2)
    if (sum(sizes) if familiar else max(sizes)) < enough:
        return False
    meant = [sentence.referents[w] for w in pronouns(sentence) if w in sentence.referents]
    stranger = _other_referent(premise, sentence)
    meant += [r for w, r in sentence.referents.items() if sentence.snippet.words[w] == stranger]
    people = {stem(word) for referent in meant for word in referent.words}
    if before and (parallel or unnamed):
        people |= subject_names(before)
    return people & mine.vocabulary <= nearby | premise.terms
