"""The names and things that an English sentence takes the reader to have met already."""

from collections.abc import Set
from typing import NamedTuple

from standoff_summarize.coverage.context import is_unqualified
from standoff_summarize.coverage.cues import cues
from standoff_text import ALL_SUBJECTS, ENGLISH, PROPER_NOUNS, Parse, split_words


class Assumptions(NamedTuple):
    """The words of a sentence that the summary must introduce before it."""

    assumes: list[str]
    """Those that the document has introduced: "Halloran", "IOC", or "the bridge"."""
    bridges: list[str]
    """Bridging references, which the sentence before explains without using the word: "the
    children" after "a school bus". That sentence will do as their introduction."""


def given_by(title: str) -> frozenset[str]:
    """Give the nouns that a title makes the document's own, so that they need no introduction.

    They are the name in "Quill: a text editor", and the body in "Minutes of the board".
    """
    name = split_words(title.partition(":")[0].lower())
    bodies = ENGLISH.words("nouns.organisation").intersection(split_words(title.lower()))
    return bodies.union(name if len(name) == 1 else ())


class Introductions:
    """What one document has introduced so far. Give `read` its sentences in order."""

    def __init__(self, given: Set[str]) -> None:
        self._nouns: set[str] = set()
        self._surnames: set[str] = set()
        self._initials: set[str] = set()
        self._terms = set(given)
        """The `given` nouns, and roles such as "the Appellant" that come with no introduction."""

    def read(self, tree: Parse, is_lead: bool) -> Assumptions:
        """List what a sentence assumes, and remember what it introduces.

        In a lead, only names and vague nouns ("the plan") need an introduction.
        """
        assumes, bridges, own = [], [], set[str]()
        for word, tag in enumerate(tree.tags):
            if not tag.startswith("NN"):
                continue
            text, lemma = tree.words[word], tree.lemmas[word]
            if lemma in own:
                continue
            own.add(lemma)
            if _is_short_form(tree, word):
                self._initials.add(text)
            elif text in self._initials or self._is_lone_surname(tree, word):
                assumes.append(text)
            elif lemma not in self._nouns and _is_bare_name(tree, word):
                if text.removesuffix("s") in self._surnames:  # "the Whites"
                    assumes.append(text)
                else:
                    self._terms.add(lemma)
            elif _is_owned_by_day(tree, word) and not is_lead:
                assumes.append(text)
            elif lemma in self._terms:
                continue
            elif lemma in self._nouns and _is_definite_subject(tree, word):
                assumes.append(text)
            elif (not is_lead or _is_vague(tree, word)) and _is_definite(tree, word):
                # A reader takes "in the flooded streets" on trust, but not "in the streets".
                is_bare, is_central = tree.words[word - 1] == "the", _is_participant(tree, word)
                if (is_lead or lemma in self._nouns) and (is_bare or is_central):
                    assumes.append(text)
                elif (is_bare and is_central) or _is_main_subject(tree, word):
                    bridges.append(text)
        self._nouns |= own
        return Assumptions(assumes, bridges)

    def _is_lone_surname(self, tree: Parse, word: int) -> bool:
        """Find "Lee" and "Ms. Lee", and take note of "Ann Lee" and "Hurricane Rita"."""
        text, is_person = tree.words[word], tree.entities[word] == "PERSON"
        is_name = (
            tree.tags[word] in PROPER_NOUNS
            or is_person
            or (text in self._surnames and tree.deps[word] == "nsubj")
        )
        if not is_name or tree.deps[word] == "compound":
            return False
        described = [
            other
            for other in tree.under(word, "compound", "amod", "nmod", "det", "appos")
            if tree.words[other].rstrip(".") not in cues("courtesy_titles")
            and (tree.deps[other] != "appos" or _says_who(tree, other))
            and tree.words[other + 1 : other + 2] != ["-"]  # "El-Sayed" is one name
        ]
        if described or tree.deps[word] == "appos":
            is_place = tree.entities[word] in cues("places_and_times")
            if is_person or (
                tree.under(word, "compound") and not is_place and not tree.under(word, "det")
            ):
                self._surnames.add(text)
            return False
        speaks = tree.deps[word] == "nsubj" and tree.lemmas[tree.heads[word]] in cues("reporting")
        is_unknown = is_person or (speaks and not tree.entities[word])
        return text in self._surnames or (is_unknown and text not in self._terms)


def _is_short_form(tree: Parse, word: int) -> bool:
    """Find a word alone in brackets, with or without quotation marks: (CRA) or ("CRA")."""
    before, after = tree.words[max(word - 2, 0) : word], tree.words[word + 1 : word + 3]
    marks = "".join([*before, "|", *after])
    return any(form in marks for form in ("(|)", '("|")', "(“|”)"))


def _is_bare_name(tree: Parse, word: int) -> bool:
    """Find "the" and then a name of one word: "the Appellant", but not "the Lee government"."""
    is_name = tree.tags[word] in PROPER_NOUNS and tree.deps[word] != "compound"
    return is_name and tree.words[word - 1] == "the"


def _is_owned_by_day(tree: Parse, noun: int) -> bool:
    """Find "Friday's announcement", which takes the reader to know what was announced."""
    is_dated = any(tree.words[owner] in cues("weekdays") for owner in tree.under(noun, "poss"))
    return is_dated and is_unqualified(tree, noun)


def _is_vague(tree: Parse, noun: int) -> bool:
    """Find a noun such as "plan", but not "company" after the name of one in its sentence."""
    is_body = tree.lemmas[noun] in ENGLISH.words("nouns.organisation")
    return tree.lemmas[noun] in cues("pointing") and not (is_body and "ORG" in tree.entities[:noun])


def _says_who(tree: Parse, apposition: int) -> bool:
    """Tell "Lee, a baker" from "Lee, 44", and from a list that was misparsed: "Lee, her son"."""
    return tree.tags[apposition] == "NN" and not tree.under(apposition, "poss")


def _is_main_subject(tree: Parse, noun: int) -> bool:
    return tree.deps[noun] in ALL_SUBJECTS and tree.heads[noun] in tree.roots


def _is_definite_subject(tree: Parse, noun: int) -> bool:
    """Find "The bank at Wolong" or "the Rome-based agency" as a subject.

    If the document has used the noun before, such a phrase only reminds the reader of it.
    """
    children = tree.children[noun]
    return (
        tree.deps[noun] in ALL_SUBJECTS
        and tree.tags[noun] not in PROPER_NOUNS
        and tree.lemmas[noun] not in cues("self_explaining")
        and [tree.words[word] for word in children[:1]] == ["the"]
        and not any(tree.words[word] == "of" or _identifies(tree, word) for word in children)
    )


def _is_definite(tree: Parse, noun: int) -> bool:
    """Find "the bridge" or "the Board" where nothing in the phrase says which one is meant."""
    children = tree.children[noun]
    if not children or tree.words[children[0]] != "the" or not is_unqualified(tree, noun):
        return False
    lemma, kind = tree.lemmas[noun], ENGLISH.classes("nouns").get(tree.lemmas[noun])
    if kind == "time" or tree.entities[noun] in cues("times"):
        return False
    if lemma in cues("self_explaining") and tree.words[noun - 1] not in ("new", "old"):
        return False
    if tree.tags[noun] in PROPER_NOUNS:
        return children[0] == noun - 1 and kind not in (None, "person")  # "the Mayor" is a role
    return not any(_identifies(tree, word) for word in range(children[0] + 1, noun))


def _identifies(tree: Parse, word: int) -> bool:
    """Find a modifier that says which thing is meant: a name, a superlative, or "first"."""
    tags = (*PROPER_NOUNS, "JJS", "RBS")
    return tree.tags[word] in tags or tree.words[word] in cues("identifying")


def _is_participant(tree: Parse, noun: int) -> bool:
    """Find a subject, an owner, the main verb's object, or the whole in "some of the children"."""
    if tree.words[tree.heads[noun]] == "of":
        part = tree.heads[tree.heads[noun]]
        return not tree.tags[part].startswith(("NN", "VB")) or tree.words[part] == "none"
    is_main = tree.deps[tree.heads[noun]] in ("ROOT", "ccomp", "conj")
    return tree.deps[noun] in (*ALL_SUBJECTS, "poss") or (tree.deps[noun] == "dobj" and is_main)
