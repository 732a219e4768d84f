"""Whether two sentences stand under the same headings, title, date and author.

`Sales fell by 5%` is one fact under `Results 2020`, and another under `Results 2023`. Each check
returns the reason why the sentence must stay, or an empty string.
"""

from datetime import date

from standoff_concepts.judging.chunks import is_cut_from, is_cut_start
from standoff_concepts.judging.sentences import LABEL_WORDS, Sentence, Text
from standoff_concepts.judging.verdict import SAID, Verdict
from standoff_concepts.wording import listed

PARALLEL = 0.5
"""The share of words that two sentences have in common when they fill in one form."""

WEEK = 6
"""The most days between two documents in which `Monday` is the same day."""


def same_setting(premise: Sentence, sentence: Sentence) -> Verdict:
    """Compare the headings, titles, dates and authors of two sentences."""
    labels = _other_heading, _narrower_premise, _other_introduction
    for check in (*labels, _other_title, _other_day, _other_author):
        if reason := check(premise, sentence):
            return Verdict(reason, conflict=True)
    return SAID


def are_parallel(first: Sentence, second: Sentence) -> bool:
    """Tell whether two sentences differ as two copies of a form do, in a few filled-in words."""
    mine, theirs = (set(map(str.lower, each.wording)) for each in (first, second))
    differ = first.terms - second.terms and second.terms - first.terms
    return bool(differ) and len(mine & theirs) >= PARALLEL * max(len(mine), len(theirs))


def are_editions(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether two stand in editions of one document, and have no figure or event to date."""
    mine, theirs = sentence.text, premise.text
    is_timeless = not (sentence.figures or sentence.is_past)
    return is_timeless and mine is not theirs and mine.is_edition_of(theirs)


def days_apart(first: Text, second: Text) -> int:
    """Count the days between the dates of two documents, or give 0 if one has no date."""
    try:
        one, other = (
            date.fromisoformat(str(t.doc.metadata.get("date"))[:10]) for t in (first, second)
        )
    except ValueError:
        return 0
    return abs((one - other).days)


def _other_heading(premise: Sentence, sentence: Sentence) -> str:
    """Find a heading with a word that the premise and its headings lack.

    A headline sums its document up, so another document need only mention its names. So does a
    subheading in a report whose story the other tells with none.
    """
    above = premise.text.title.union(premise.terms, *(h.terms for h in premise.headings))
    wordings = {heading.wording for heading in premise.headings}
    mine, theirs = sentence.text, premise.text
    for heading in sentence.headings:
        if heading.is_title and are_editions(premise, sentence):
            continue
        lacking = heading.terms - above
        one_story = not premise.headings and mine.is_narrative and mine.tells_story_of(theirs)
        headline = mine is not theirs and (len(heading.wording) > LABEL_WORDS or one_story)
        if headline and not any(are_parallel(heading, other) for other in premise.headings):
            lacking &= heading.figures | (heading.names - premise.text.vocabulary)
        if heading.wording not in wordings and (
            lacking
            or not heading.terms
            or any(other.terms == heading.terms for other in premise.headings)
        ):
            return f"it stands under {heading.citation}"
    return ""


def _narrower_premise(premise: Sentence, sentence: Sentence) -> str:
    """Find a short heading, such as `Myths` or `Children`, that limits the premise alone."""
    if not premise.headings or len((label := premise.headings[-1]).wording) > LABEL_WORDS:
        return ""
    if sentence.headings:
        limits = bool(label.terms - sentence.text.vocabulary - sentence.text.title)
    else:
        limits = label.terms.isdisjoint(sentence.text.title | sentence.terms)
    if label.is_title and are_editions(premise, sentence):
        return ""
    if not limits or label.is_dateline or _is_in_passage(premise, sentence):
        return ""
    return f"the other stands under {label.citation}"


def _other_introduction(premise: Sentence, sentence: Sentence) -> str:
    """Find a line such as `These claims are false:` that leads to only one of the two."""
    mine, theirs = sentence.introduction, premise.introduction
    if mine:
        same = theirs and (mine.wording == theirs.wording or is_cut_start(theirs, mine))
        return "" if same else f"it follows {mine.citation}"
    if theirs and not _is_in_passage(premise, sentence):
        return f"the other follows {theirs.citation}"
    return ""


def _is_in_passage(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether a sentence was copied or cut out with its neighbours, and so lost its label."""
    pairs = (premise.previous, sentence.previous), (premise.following, sentence.following)
    if any(a and b and (a.wording == b.wording or is_cut_from(a, b)) for a, b in pairs):
        return True
    opens = sentence is sentence.text.sentences[0] and sentence.following is not None
    return opens and premise is premise.text.sentences[-1]


def _other_title(premise: Sentence, sentence: Sentence) -> str:
    """Two titles that fill in one form, such as `Results 2020` and `Results 2023`, differ."""
    mine, theirs = sentence.text, premise.text
    own = mine.title - theirs.title - mine.vocabulary - theirs.vocabulary
    form = (
        len(mine.title) == len(theirs.title) <= LABEL_WORDS and len(mine.title - theirs.title) == 1
    )
    differs = own and form and not are_editions(premise, sentence)
    return "its document has another title" if differs else ""


def _other_day(premise: Sentence, sentence: Sentence) -> str:
    days = days_apart(premise.text, sentence.text)
    if not days or sentence.is_quoted_mail:
        return ""
    kind = "relative_days" if days <= WEEK else "deictic"
    word = next((word for word in sentence.wording if word.lower() in listed(kind)), "")
    return word and f'"{word}" is said on another day'


def _other_author(premise: Sentence, sentence: Sentence) -> str:
    first, second = (
        [each.text.doc.metadata.get(key) for key in ("from", "author")]
        for each in (premise, sentence)
    )
    if first == second or sentence.is_quoted_mail or sentence.text.quotes:
        return ""
    word = next((word for word in sentence.wording if word.lower() in listed("participants")), "")
    return word and f'"{word}" is said by another author'
