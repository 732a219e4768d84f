"""The rules that find what an English sentence can lose."""

from collections.abc import Iterator

from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.syntax import Tree

DAY_PARTS = ("morning", "afternoon", "evening", "night")
BEFORE_DAYS = ("early", "late", "earlier", "later", "last", "this", "here")
DASHES = ("_", "--", "—", "–")
CORE = ("nsubj", "nsubjpass")


def cuts(tree: Tree) -> Iterator[tuple[str, range]]:
    """Yield each kind of cut with its words, punctuation included."""
    found = {
        "connective": _connectives(tree),
        "filler": _fillers(tree),
        "time": _times(tree),
        "bracket": _brackets(tree),
        "aside": _asides(tree),
    }
    for kind, stretches in found.items():
        for words in stretches:
            if kind == "connective" or not _is_protected(tree, words):
                yield kind, words


def _is_protected(tree: Tree, words: range) -> bool:
    """Tell whether some words limit a claim or give its source, or hold the main verb."""
    limiting, reporting = cues("limiting"), cues("reporting")
    return any(
        tree.words[word] in limiting or tree.lemmas[word] in reporting or word in tree.roots
        for word in words
    )


def _with_commas(tree: Tree, first: int, last: int) -> range:
    """Widen some words to the commas that are there only to set them off."""
    before, after = tree.words[first - 1 : first] == [","], tree.words[last + 1 : last + 2]
    if after == [","] and (first == 0 or (before and not _needs_comma(tree, first - 1, last + 1))):
        last += 1
    return range(first - (before and after in ([","], ["."])), last + 1)


def _needs_comma(tree: Tree, left: int, right: int) -> bool:
    """Tell whether a comma must stay where two closed in on a cut, as before "police said"."""
    if right + 1 >= len(tree):
        return False
    following = right + 1
    while (
        tree.deps[following] in ("aux", "auxpass", "advmod", "neg")
        and tree.heads[following] > following
    ):
        following = tree.heads[following]
    subjects = tree.under(following, *CORE)
    joins = any(
        tree.phrase(subject).start < left <= tree.phrase(subject).stop for subject in subjects
    )
    return not joins or "," in tree.words[tree.phrase(subjects[0]).start : left]


def _connectives(tree: Tree) -> Iterator[range]:
    opening = " ".join(tree.words[:3])
    if opening in ("in addition ,", "in fact ,", "in turn ,"):
        yield range(3)
    elif tree.words[0] in cues("connectives") and len(tree) > 3:
        if tree.words[1] == "," or tree.tags[0] == "CC" or tree.words[0] == "meanwhile":
            yield _with_commas(tree, 0, 0)
    for word in range(1, len(tree) - 1):
        set_off = tree.words[word - 1] == "," and tree.words[word + 1] in ",."
        if tree.words[word] in ("however", "meanwhile", "moreover") and set_off:
            yield _with_commas(tree, word, word)


def _times(tree: Tree) -> Iterator[range]:
    """Find "on Tuesday" or "late Friday night" where it only dates a verb in the past."""
    for day, text in enumerate(tree.words):
        recent = text in ("week", "weekend", "month") and tree.words[day - 1] in ("this", "last")
        if text not in cues("weekdays") and text not in ("today", "yesterday") and not recent:
            continue
        first, last = day, day + (tree.words[day + 1 : day + 2] in [[part] for part in DAY_PARTS])
        while first and tree.words[first - 1] in BEFORE_DAYS:
            first -= 1
        first -= tree.words[first - 1 : first] == ["on"]
        outer = [word for word in range(first, last + 1) if not first <= tree.heads[word] <= last]
        if outer and all(_dates_the_past(tree, word) for word in outer) and _ends(tree, last):
            yield _with_commas(tree, first, last)


def _dates_the_past(tree: Tree, word: int) -> bool:
    """Keep a day that is the news itself, as in "will open on Monday" or "was not in on Monday"."""
    if tree.deps[word] not in ("npadvmod", "prep", "advmod"):
        return False
    verb = tree.heads[word]
    while not tree.tags[verb].startswith("VB") and tree.heads[verb] != verb:
        verb = tree.heads[verb]
    helpers = {tree.words[helper] for helper in tree.under(verb, "aux", "auxpass", "neg")}
    return tree.tags[verb] in ("VBD", "VBN", "VBG") and helpers <= {"was", "were", "had"}


def _ends(tree: Tree, last: int) -> bool:
    """Tell that no possessive, date or second day goes on from a day's name."""
    following = [word for word in tree.words[last + 1 : last + 3] if word != ","]
    if following[:1] in (["'s"], ["’s"], ["-"], ["before"], ["after"]):
        return False
    days = sum(word in cues("weekdays") for word in tree.words)
    return days <= 1 and not any(word in cues("months") or word.isdigit() for word in following[:1])


def _brackets(tree: Tree) -> Iterator[range]:
    """Find what round brackets or a pair of dashes set off."""
    opened = None
    for word, text in enumerate(tree.words):
        if text == "(":
            opened = word if word and tree.starts[word] > tree.ends[word - 1] else None
        elif text == ")" and opened is not None:
            inside = tree.words[opened + 1 : word]
            if not (len(inside) == 1 and inside[0] in tree.words[word:]):  # a name used later
                yield range(opened, word + 1)
            opened = None
    dashes = [word for word, text in enumerate(tree.words) if text in DASHES]
    if len(dashes) == 2 and all(tree.starts[dash] > tree.ends[dash - 1] for dash in dashes):
        yield range(dashes[0], dashes[1] + 1)


def _asides(tree: Tree) -> Iterator[range]:
    """Find descriptions, examples and afterthoughts that commas set off."""
    for word in range(len(tree)):
        if tree.heads[word] >= word or not (_describes(tree, word) or _trails(tree, word)):
            continue
        phrase = tree.phrase(word)
        first, last = phrase[0], phrase[-1]
        first += tree.words[first] == ","
        first -= tree.deps[word] == "conj" and tree.words[first - 1] == "and"
        last -= tree.words[last] in (",", ".")
        after = tree.words[last + 1 : last + 2]
        if tree.words[first - 1] in (",", ";") and after in ([","], ["."]):
            if after == ["."] and last + 2 == len(tree):
                yield range(first - 1, last + 1)
            elif _resumes(tree, first - 1, last + 1):
                yield _with_commas(tree, first, last)


def _describes(tree: Tree, word: int) -> bool:
    """Find an age, an apposition or a "who" or "which" clause about a noun."""
    dep, head, first = tree.deps[word], tree.heads[word], tree.phrase(word).start
    if _is_source(tree, head) or tree.under(head, "conj") or tree.deps[head] == "conj":
        return False
    if dep == "relcl":
        return tree.words[first] in ("who", "which", "whose", "where")
    if dep == "acl":
        return (
            first == word
            and (tree.tags[word] == "VBG" or tree.tags[word + 1 : word + 2] == ["IN"])
            and not _is_subject_of_nothing(tree, word)
        )
    opens = tree.tags[word] == "CD" or tree.tags[first] in ("DT", "PRP$", "CD", "NN", "JJ")
    return dep == "appos" and opens and tree.tags[head].startswith("NNP")


def _is_subject_of_nothing(tree: Tree, word: int) -> bool:
    """Catch a main verb in the past that the parser took for a participle."""
    return tree.tags[word] != "VBG" and tree.words[tree.phrase(word).stop :][:1] != [","]


def _trails(tree: Tree, word: int) -> bool:
    """Find what is added after a clause that is complete, and neither denied nor hedged."""
    dep, head = tree.deps[word], tree.heads[word]
    if any(tree.words[child] in cues("limiting") for child in tree.children[head]):
        return False
    if dep == "prep":
        return tree.words[word] in ("including", "as", "with", "like", "compared")
    if dep == "advcl":
        first = tree.phrase(word).start
        return (first == word and tree.tags[word] == "VBG") or tree.words[first] in (
            "while",
            "as",
            "after",
        )
    return (
        dep == "conj"
        and head in tree.roots
        and bool(tree.under(word, *CORE))
        and tree.words[tree.phrase(word).start - 1] == "and"
    )


def _resumes(tree: Tree, left: int, right: int) -> bool:
    """Tell that a sentence picks up after two commas, with its verb or with its source."""
    rest = range(right + 1, len(tree))
    sourced = any(tree.lemmas[word] in cues("reporting") for word in rest if word in tree.roots)
    verbal = any(tag.startswith(("VB", "MD")) for tag in tree.tags[right + 1 : right + 2])
    return (
        not _needs_comma(tree, left, right)
        or (sourced and not verbal)
        or tree.words[right + 1 : right + 2] == ["according"]
    )


def _fillers(tree: Tree) -> Iterator[range]:
    """Find "also", "here", and the "that" of "said that"."""
    for word, text in enumerate(tree.words[:-1]):
        head = tree.heads[word]
        if text in ("also", "here") and tree.deps[word] == "advmod" and word:
            if (
                tree.tags[head].startswith("VB")
                and tree.words[word - 1] not in ("but", ",")
                and (text == "also" or tree.lemmas[head] in cues("reporting"))
            ):
                yield range(word, word + 1)
        elif text == "that" and tree.deps[word] == "mark" and tree.deps[head] == "ccomp":
            verb = tree.heads[head]
            if tree.lemmas[verb] == "say" and tree.tags[word + 1] in ("DT", "PRP", "PRP$", "NNP"):
                yield range(word, word + 1)


def _is_source(tree: Tree, word: int) -> bool:
    """Tell whether a noun names who made a claim: then who they are is part of the source."""
    while not tree.tags[word].startswith("VB") and tree.heads[word] != word:
        role, word = tree.deps[word], tree.heads[word]
        if tree.lemmas[word] in cues("reporting") and (
            role in CORE or tree.lemmas[word] == "accord"
        ):
            return True
    return False
