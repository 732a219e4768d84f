"""The rules that find what an English sentence can lose.

Each rule names a shape that is safe to cut. What no rule names stays.
"""

from collections.abc import Iterator

from standoff_summarize.coverage.asides import asides, is_limited, with_commas
from standoff_summarize.coverage.cues import CUES, cues
from standoff_text import ALL_SUBJECTS, PROPER_NOUNS, Parse


def cuts(tree: Parse) -> Iterator[tuple[str, range]]:
    """Yield each kind of cut with its words, punctuation included."""
    found = {
        "connective": _connectives(tree),
        "filler": _fillers(tree),
        "time": _times(tree),
        "bracket": _brackets(tree),
        "aside": asides(tree),
    }
    for kind, stretches in found.items():
        for words in stretches:
            if kind in ("connective", "filler") or not _is_protected(tree, words):
                yield kind, words


def _is_protected(tree: Parse, words: range) -> bool:
    """Tell whether some words limit a claim or give its source, or hold the main verb."""
    limiting, reporting = cues("limiting"), cues("attribution") | cues("doubting")
    return any(
        tree.words[word] in limiting or tree.lemmas[word] in reporting or word in tree.roots
        for word in words
    )


def _connectives(tree: Parse) -> Iterator[range]:
    first, comma = tree.words[0], tree.words[1:2] == [","]
    if tree.words[:2] == ["but", "for"]:  # "But for the belt, she would have died"
        return
    if " ".join(tree.words[:3]) in cues("joining_phrases"):
        yield range(3)
    elif first in cues("connectives") and (comma or tree.tags[0] == "CC" or first == "meanwhile"):
        yield range(1 + comma)
    for word in range(1, len(tree) - 1):
        set_off = tree.words[word - 1] == "," and tree.words[word + 1] in ",."
        if tree.words[word] in cues("contrasting") and set_off:
            yield with_commas(tree, word, word)


def _times(tree: Parse) -> Iterator[range]:
    """Find "on Tuesday" or "late Friday night" where it only dates a verb in the past."""
    for day, text in enumerate(tree.words):
        if text not in cues("weekdays") and text not in ("today", "yesterday"):
            continue
        first, last = day, day + ("".join(tree.words[day + 1 : day + 2]) in cues("day_parts"))
        while first and tree.words[first - 1] in cues("before_days"):
            first -= 1
        first -= tree.words[first - 1 : first] == ["on"]
        outer = [word for word in range(first, last + 1) if not first <= tree.heads[word] <= last]
        if (
            outer
            and tree.words[first - 1] != "the"
            and all(_dates_the_past(tree, word) for word in outer)
            and _ends(tree, last)
        ):
            yield with_commas(tree, first, last)


def _dates_the_past(tree: Parse, word: int) -> bool:
    """Keep a day that is the news, as in "will open on Monday" or "nobody came on Monday"."""
    if tree.deps[word] not in ("npadvmod", "prep", "advmod"):
        return False
    verb = tree.heads[word]
    while not tree.tags[verb].startswith("VB") and tree.heads[verb] != verb:
        verb = tree.heads[verb]
    while tree.deps[verb] == "conj" and not tree.under(verb, "aux", "auxpass", "nsubj"):
        verb = tree.heads[verb]
    helpers = {tree.words[helper] for helper in tree.under(verb, "aux", "auxpass", "neg")}
    parties = {
        tree.words[tree.phrase(each).start] for each in tree.under(verb, *ALL_SUBJECTS, "dobj")
    }
    past = tree.tags[verb] in ("VBD", "VBN") and helpers <= {"was", "were", "had"}
    if tree.lemmas[verb] in cues("reporting"):
        return past and parties.isdisjoint(cues("nobody"))
    is_event = tree.lemmas[verb] not in cues("states") and tree.deps[verb] in ("ROOT", "conj")
    is_plain = cues("day_dependent").isdisjoint(tree.words) and not is_limited(tree, word)
    return past and is_event and is_plain and parties.isdisjoint(cues("nobody"))


def _ends(tree: Parse, last: int) -> bool:
    """Tell that no possessive, date or second day goes on from a day's name."""
    following = [word for word in tree.words[last + 1 : last + 3] if word != ","]
    if following[:1] in (["'s"], ["’s"], ["-"]):
        return False
    days = sum(word in cues("weekdays") for word in tree.words)
    return days <= 1 and not any(word in cues("months") or word.isdigit() for word in following[:1])


def _brackets(tree: Parse) -> Iterator[range]:
    """Find round brackets that only give another name for what stands before them."""
    opened = None
    for word, text in enumerate(tree.words):
        if text == "(":
            opened = word if word and tree.starts[word] > tree.ends[word - 1] else None
        elif text == ")" and opened is not None:
            if _is_initials(tree, opened, word) or _is_conversion(tree, opened, word):
                yield range(opened, word + 1)
            opened = None


def _is_initials(tree: Parse, opened: int, closed: int) -> bool:
    """Find the "(CRA)" of "Coastal Roads Agency (CRA)", if the sentence does not use it again."""
    letters, before = tree.words[opened + 1], range(max(opened - 12, 0), opened)
    initials = "".join(tree.words[word][0] for word in before if tree.tags[word] in PROPER_NOUNS)
    is_alone = closed == opened + 2 and len(letters) > 1 and letters not in tree.words[closed:]
    return is_alone and tree.tags[opened - 1] in PROPER_NOUNS and initials.endswith(letters)


def _is_conversion(tree: Parse, opened: int, closed: int) -> bool:
    """Find the "(100 mph)" of "160 kph (100 mph)": a number and another unit of the same kind."""
    if closed != opened + 3 or opened < 2 or tree.tags[opened + 1] != "CD":
        return False
    unit, converted = tree.words[opened - 1], tree.words[opened + 2]
    systems = CUES.classes("units")
    kinds = {systems.get(unit, "").partition("_")[2], systems.get(converted, "").partition("_")[2]}
    return len(kinds) == 1 and systems.get(unit) != systems.get(converted)


def _fillers(tree: Parse) -> Iterator[range]:
    """Find "also" and "actually", and the occasion on which something was said."""
    for word in range(1, len(tree) - 1):
        text, head = tree.words[word], tree.heads[word]
        if text in cues("fillers") and tree.deps[word] == "advmod":
            bound = tree.words[word - 1] in ("but", ",", "a", "an") or tree.words[word + 1] == ","
            if not bound and not is_limited(tree, word):
                yield range(word, word + 1)
        elif text in ("at", "in", "during") and tree.lemmas[head] in ("say", "tell", "announce"):
            phrase = tree.phrase(word)
            plain = (
                head < word
                and len(phrase) <= 5
                and cues("limiting").isdisjoint(tree.words[word : phrase.stop])
            )
            if (
                plain
                and tree.lemmas[phrase[-1]] in cues("occasions")
                and "POS" not in tree.tags[word : phrase.stop]
            ):
                yield phrase
