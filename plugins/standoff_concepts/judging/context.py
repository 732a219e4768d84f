"""Whether two sentences that say the same are about the same thing.

`The patient has diabetes` is a second fact after `Bo Ray was admitted`, though the words stand
after `Ann Lee was admitted` too. So a sentence is taken to depend on the sentences before it,
unless it is seen to stand alone. They must then add nothing to those before the premise.
"""

from collections.abc import Callable, Iterator

from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.judging.setting import WEEK, are_parallel, days_apart, same_setting
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import SAID, Verdict
from standoff_concepts.wording import listed, spelling
from standoff_text import SUBJECTS, Parse, is_pleonastic, stem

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


def _introduces_itself(parse: Parse, noun: int) -> bool:
    """Tell whether a noun needs no antecedent, as `Lee`, `a barge` and `Oslo police` do not."""
    words = [noun, *parse.children[noun]]
    return any(parse.lemmas[w] in ("a", "an") or parse.pos[w] == "PROPN" for w in words)


def _main_subjects(parse: Parse) -> list[int]:
    return [w for root in parse.roots for w in parse.under(root, *SUBJECTS)]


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
    return (stands_alone(sentence) or _is_traced(premise, sentence)) and not (
        _follow_one_form(premise, sentence)
        or _other_referent(premise, sentence)
        or _may_be_another_event(premise, sentence)
    )


def _reason_at_start(premise: Sentence, sentence: Sentence, run: list[Sentence]) -> str:
    """Judge the first sentence of a `run` that both texts have, where what precedes it differs."""
    before, other = _before(sentence), _before(premise)
    if (word := _other_referent(premise, sentence)) and not _same_story(premise, sentence, run):
        return f'"{word}" stands for something else'
    if before is None:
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
    unnamed, parallel = _has_bare_subject(sentence), _follow_one_form(premise, sentence)
    rival = before and other and unnamed and not before.names & other.names
    if parallel and (mine is theirs or rival):
        return False
    # What the premise's reader knows: its whole document, or within one text the last sentence.
    nearby = theirs.vocabulary if mine is not theirs else (other.terms if other else frozenset())
    sizes = [len(each.terms - each.names) + bool(each.names) for each in run]
    familiar = not before or len(before.terms & nearby) >= FAMILIAR * len(before.terms)
    enough = DISTINCTIVE * (1 if familiar and not parallel else 2)
    if (sum(sizes) if familiar else max(sizes)) < enough:
        return False
    meant = [sentence.referents[w] for w in pronouns(sentence) if w in sentence.referents]
    stranger = _other_referent(premise, sentence)
    meant += [r for w, r in sentence.referents.items() if sentence.snippet.words[w] == stranger]
    people = {stem(word) for referent in meant for word in referent.words}
    if before and (parallel or unnamed):
        people |= _subject_names(before)
    return people & mine.vocabulary <= nearby | premise.terms


def _has_bare_subject(sentence: Sentence) -> bool:
    """Tell whether a main subject is a pronoun, or a description such as `the patient`."""
    parse = sentence.snippet.parse
    if parse is None:
        return False
    subjects = _main_subjects(parse)
    bare = (w for w in subjects if not any(parse.pos[x] == "PROPN" for x in parse.phrase(w)))
    return not subjects or any(len(parse.children[w]) <= 1 for w in bare)


def _subject_names(sentence: Sentence) -> frozenset[str]:
    """Return the head of each main subject that is a name."""
    parse = sentence.snippet.parse
    if parse is None:
        return frozenset()
    return sentence.names & {stem(spelling(parse.words[w])) for w in _main_subjects(parse)}
