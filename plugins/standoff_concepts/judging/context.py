"""Whether two sentences that say the same are about the same thing.

`The patient has diabetes` is a second fact after `Bo Ray was admitted`, though the words stand
after `Ann Lee was admitted` too. So a sentence is taken to lean on its context unless it is seen
to stand alone, and then its context must add nothing to the premise's.
"""

from collections.abc import Callable, Iterator
from datetime import date

from standoff_concepts.judging.sentences import LABEL_WORDS, Sentence, Text
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import SAID, Verdict
from standoff_concepts.wording import listed, spelling
from standoff_text import ALL_SUBJECTS, FINITE, SUBJECTS, is_pleonastic, stem

LONGEST_WALK = 20
"""So many equal sentences before two others show that their contexts are the same."""

DISTINCTIVE = 4
"""The terms from which two reports of one story do not share a wording by chance."""

FAMILIAR = 0.6
"""The share of a sentence's terms from which another document is taken to have told of it."""

PARALLEL = 0.5
"""The share of words that two sentences have in common when they fill in one form."""

WEEK = 6
"""The most days between two documents in which `Monday` is the same day."""

Implies = Callable[[Sentence, Sentence], bool]


def same_context(premise: Sentence, sentence: Sentence, implies: Implies) -> Verdict:
    """Compare what two sentences take from around them.

    `implies` tells whether the words of one sentence say what those of another do.
    """
    if not (setting := same_setting(premise, sentence)):
        return setting
    reason = _other_antecedent(premise, sentence, implies)
    return Verdict(reason, conflict=True) if reason else SAID


def same_setting(premise: Sentence, sentence: Sentence) -> Verdict:
    """Compare the headings, titles, dates and authors of two sentences."""
    for check in (_other_heading, _other_title, _other_day, _other_author):
        if reason := check(premise, sentence):
            return Verdict(reason, conflict=True)
    return SAID


def same_person(premise: Sentence, sentence: Sentence, aside: Statement) -> Verdict:
    """Compare the settings of an aside on a name, which needs no other context, and its name."""
    name = _other_referent(premise, sentence)
    if name == aside.words[aside.parse.roots[0]]:
        return Verdict(f'"{name}" stands for something else', conflict=True)
    return same_setting(premise, sentence)


def is_retold(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether two sentences that are much alike stand in reports of one story."""
    mine, theirs = sentence.text, premise.text
    distinctive = len(sentence.terms & premise.terms) >= DISTINCTIVE
    return distinctive and mine.tells_story_of(theirs) and mine.is_narrative and theirs.is_narrative


def pronouns(sentence: Sentence) -> Iterator[int]:
    """Yield each word that points out of a parsed sentence, such as `she`, `this` or `there`."""
    parse, rows = sentence.snippet.parse, sentence.place.tokens
    antecedents = sentence.text.chains.antecedents
    for w, word in enumerate(parse.words if parse else ()):
        if word not in listed("anaphors") or parse is None:
            continue
        grammar = parse.tags[w] in ("WDT", "IN", "EX", "POS", "VBZ", "NNP") or is_pleonastic(
            parse, w
        )
        period = parse.deps[w] == "det" and parse.lemmas[parse.heads[w]] in listed("periods")
        owned = word in ("its", "their", "his", "her") and "PROPN" in parse.pos[:w]
        if not (grammar or period or owned or antecedents.get(rows.start + w, -1) >= rows.start):
            yield w


def is_fragment(sentence: Sentence) -> bool:
    """Tell whether a sentence is an order or a phrase, and so lacks a subject of its own."""
    parse = sentence.snippet.parse
    return parse is not None and (
        set(parse.deps).isdisjoint(ALL_SUBJECTS) or set(parse.tags).isdisjoint(FINITE)
    )


def stands_alone(sentence: Sentence) -> bool:
    """Tell whether a sentence names its subject and all else that it speaks of.

    `Python 3.12 removed the distutils module` does. `Ann Lee seconded the motion` does not.
    """
    parse = sentence.snippet.parse
    if parse is None or sentence.is_item or sentence.block or is_fragment(sentence):
        return False
    if sentence.is_quoted or parse.words[0] in listed("openers"):
        return False
    for w, word in enumerate(parse.words):
        noun = parse.heads[w]
        if word == "the" and parse.pos[noun] == "NOUN" and parse.children[noun] == [w]:
            return False
    subjects = [w for root in parse.roots for w in parse.under(root, *SUBJECTS)]
    named = any(parse.pos[w] == "PROPN" or _is_new(sentence, w) for w in subjects)
    enough = len(sentence.terms - sentence.names) >= 2 and bool(sentence.names)
    return named and enough and all(w in sentence.referents for w in pronouns(sentence))


def _is_new(sentence: Sentence, noun: int) -> bool:
    """Tell `a barge` and `Oslo police`, which bring their referent with them."""
    parse = sentence.snippet.parse
    assert parse is not None
    below = parse.children[noun]
    return any(parse.lemmas[w] in ("a", "an") or parse.pos[w] == "PROPN" for w in below)


def _other_heading(premise: Sentence, sentence: Sentence) -> str:
    """Find a heading with a word that the premise and its headings lack.

    A headline sums its document up, so another document need only mention its names.
    """
    above = premise.text.title.union(premise.terms, *(h.terms for h in premise.headings))
    wordings = {heading.wording for heading in premise.headings}
    for heading in sentence.headings:
        lacking = heading.terms - above
        headline = len(heading.wording) > LABEL_WORDS and premise.text is not sentence.text
        if headline and not any(_are_parallel(heading, other) for other in premise.headings):
            lacking &= heading.figures | (heading.names - premise.text.vocabulary)
        if heading.wording not in wordings and (
            lacking
            or not heading.terms
            or any(other.terms == heading.terms for other in premise.headings)
        ):
            return f'it stands under "{heading.annotation.text}"'
    return ""


def _other_title(premise: Sentence, sentence: Sentence) -> str:
    """Two titles that fill in one form, such as `Results 2020` and `Results 2023`, differ."""
    mine, theirs = sentence.text, premise.text
    own = mine.title - theirs.title - mine.vocabulary - theirs.vocabulary
    form = (
        len(mine.title) == len(theirs.title) <= LABEL_WORDS and len(mine.title - theirs.title) == 1
    )
    return "its document has another title" if own and form else ""


def _other_day(premise: Sentence, sentence: Sentence) -> str:
    first, second = _date(premise.text), _date(sentence.text)
    if first is None or second is None or first == second or sentence.is_quoted_mail:
        return ""
    kind = "relative_days" if abs((first - second).days) <= WEEK else "deictic"
    word = next((word for word in sentence.wording if word.lower() in listed(kind)), "")
    return word and f'"{word}" is said on another day'


def _date(text: Text) -> date | None:
    try:
        return date.fromisoformat(str(text.doc.metadata.get("date"))[: len("2000-01-01")])
    except ValueError:
        return None


def _other_author(premise: Sentence, sentence: Sentence) -> str:
    first, second = (
        [each.text.doc.metadata.get(key) for key in ("from", "author")]
        for each in (premise, sentence)
    )
    if first == second or sentence.is_quoted_mail or sentence.text.quotes:
        return ""
    word = next((word for word in sentence.wording if word.lower() in listed("participants")), "")
    return word and f'"{word}" is said by another author'


def _other_antecedent(premise: Sentence, sentence: Sentence, implies: Implies) -> str:
    """Walk back through the sentences that both have, to one that stands alone or to the start."""
    if premise.block != sentence.block and sentence.block:
        return "it is a line of a table or of code"
    if sentence.is_dateline and not sentence.text.tells_story_of(premise.text):
        return "it is the dateline of another story"
    theirs, mine, run = premise, sentence, [sentence]
    while len(run) <= LONGEST_WALK:
        before, other = _before(mine), _before(theirs)
        parallel = bool(before and other and _are_parallel(before, other))
        stranger = _other_referent(theirs, mine)
        if (stands_alone(mine) or _is_traced(theirs, mine)) and not (parallel or stranger):
            return ""
        if before is None or other is None or not implies(other, before):
            break
        theirs, mine = other, before
        run.append(mine)
    else:
        return ""
    ahead = list(_run_ahead(premise, sentence))
    if stranger and not _same_story(theirs, mine, run + ahead, parallel):
        return f'"{stranger}" stands for something else'
    if before is None:
        whole = sentence.following is None or premise.following is None
        if len(run) > 1 or ahead or whole or not any(True for _ in pronouns(mine)):
            return ""
        return "it opens with a pronoun that nothing explains"
    run += ahead
    if sentence.snippet.parse is None:
        agreed = len(run) > 1 and not parallel
    elif other is None and not (theirs.is_item or theirs.block):
        agreed = len(run) > 1 or _needs_no_context(theirs, before)
    else:
        agreed = False
    if agreed or _same_story(theirs, mine, run, parallel):
        return ""
    return f'it follows "{" ".join(before.annotation.text.split())}"'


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
    """Tell `He resigned` in two documents, when coreference finds that `He` is one person."""
    parse = sentence.snippet.parse
    if parse is None or premise.text is sentence.text or "the" in parse.words:
        return False
    meant = [sentence.referents.get(w) for w in pronouns(sentence)]
    theirs = premise.referents.values()
    return bool(meant) and all(one and any(map(one.agrees, theirs)) for one in meant)


def _are_parallel(first: Sentence, second: Sentence) -> bool:
    """Tell two sentences that fill in one form with different words."""
    mine, theirs = (set(map(str.lower, each.wording)) for each in (first, second))
    differ = first.terms - second.terms and second.terms - first.terms
    return bool(differ) and len(mine & theirs) >= PARALLEL * max(len(mine), len(theirs))


def _needs_no_context(opening: Sentence, before: Sentence) -> bool:
    """Tell whether a sentence that opens a text means the same after one that names nothing."""
    details = (before.names | before.figures) - opening.text.vocabulary
    leans = is_fragment(opening) or any(True for _ in pronouns(opening))
    return not (details or leans or opening.headings)


def _same_story(premise: Sentence, sentence: Sentence, run: list[Sentence], parallel: bool) -> bool:
    """Tell whether a run of sentences stands in two reports of one story, about the same people.

    A run of short sentences must follow something that the premise's document tells too.
    """
    mine, theirs = sentence.text, premise.text
    before, other = _before(sentence), _before(premise)
    if sentence.is_item or sentence.block or not mine.tells_story_of(theirs):
        return False
    unnamed = _has_bare_subject(sentence)
    rival = before and other and unnamed and not before.names & other.names
    if parallel and (mine is theirs or rival):
        return False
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
    subjects = [w for root in parse.roots for w in parse.under(root, *SUBJECTS)]
    bare = (w for w in subjects if not any(parse.pos[x] == "PROPN" for x in parse.phrase(w)))
    return not subjects or any(len(parse.children[w]) <= 1 for w in bare)


def _subject_names(sentence: Sentence) -> frozenset[str]:
    """Return the head of each main subject that is a name."""
    parse = sentence.snippet.parse
    if parse is None:
        return frozenset()
    subjects = [w for root in parse.roots for w in parse.under(root, *SUBJECTS)]
    return sentence.names & {stem(spelling(parse.words[w])) for w in subjects}
