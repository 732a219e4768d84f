"""What each phrase says about its referent, and the links that rules alone can make."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.labels import Labels, Mask
from standoff_nlp.coreference.phrases import Phrases
from standoff_nlp.coreference.syntax import Syntax
from standoff_text import (
    ENGLISH,
    SUBJECTS,
    Gender,
    NamedEntity,
    NameUse,
    english,
    group_names,
    parse_name,
)

CATEGORIES = ("", "person", "organisation", "place", "facility", "work", "event", "time")
PERSON, ORGANISATION = CATEGORIES.index("person"), CATEGORIES.index("organisation")
CATEGORY_OF = {
    **{category: number for number, category in enumerate(CATEGORIES)},
    **dict.fromkeys(("male", "female", "PERSON"), PERSON),
    "ORG": ORGANISATION,
    "GPE": CATEGORIES.index("place"),
    **dict.fromkeys(("FAC", "LOC"), CATEGORIES.index("facility")),
    **dict.fromkeys(("WORK_OF_ART", "LAW", "PRODUCT"), CATEGORIES.index("work")),
    "EVENT": CATEGORIES.index("event"),
    **dict.fromkeys(("DATE", "TIME"), CATEGORIES.index("time")),
}


@dataclass(frozen=True)
class Mentions(Phrases):
    """Phrases, with what is known of them before any ranking."""

    pronoun: Labels
    """The pronoun's subject form, such as "she" for "her"; empty for other mentions."""
    named: Mask
    entities: list[NamedEntity]
    """The entity of each name."""
    plural: Mask
    category: Ints
    """An index into `CATEGORIES`."""
    stated: Ints
    """The `Gender` that a pronoun, a title or a noun such as "wife" makes certain."""
    gender: Ints
    """The same, or else the usual one of the given name."""
    appositive: Mask
    """Whether it stands in apposition to another mention, which then holds it."""
    group: Ints
    """The row of one mention that stands for all with the same name or apposition."""


def describe_mentions(syntax: Syntax, phrases: Phrases) -> Mentions:
    """Look up each phrase's category, number and gender, and group names and appositions."""
    head, single = phrases.head, ~phrases.coordinated
    named = phrases.name_first >= 0
    personal = syntax.tag[head].among("PRP", "PRP$", "DT") & single & ~named
    pronoun = syntax.word.classed(ENGLISH.classes("pronouns"))[head].where(~personal, "")
    noun = syntax.lemma.classed(ENGLISH.classes("nouns"))[head]
    plural = syntax.tag[head].among("NNS", "NNPS") | pronoun.among("we", "they", "these") | ~single
    category = noun.looked_up(CATEGORY_OF)
    labelled = syntax.entity_label[head].looked_up(CATEGORY_OF)
    category = np.where((labelled > 0) & (named | (category == 0)), labelled, category)
    category[pronoun.among("i", "we", "you", "he", "she")] = PERSON
    stated = Gender.MALE * (pronoun.among("he") | noun.among("male") & ~named)
    stated += Gender.FEMALE * (pronoun.among("she") | noun.among("female") & ~named)
    gender, group = stated.copy(), np.arange(len(head))

    rows = np.flatnonzero(named)
    entities = _named_entities(syntax, phrases, rows)
    firsts: dict[NamedEntity, int] = {}
    group[rows] = [firsts.setdefault(*pair) for pair in zip(entities, rows.tolist(), strict=True)]
    stated[rows] = [entity.stated for entity in entities]
    gender[rows] = [entity.gender for entity in entities]
    people = rows[[entity.person for entity in entities]]
    category[people], plural[people] = PERSON, False

    description, name = _appositions(syntax, phrases, named, plural)
    group[description] = group[name]
    appositive = np.zeros(len(head), np.bool_)
    appositive[np.maximum(description, name)] = True
    titled = name[(category[description] == PERSON) & (category[name] == 0)]
    category[titled] = PERSON
    category[description] = np.where(
        category[description] > 0, category[description], category[name]
    )
    stated = _shared(stated, group)
    return Mentions(
        **vars(phrases),
        pronoun=pronoun,
        named=named,
        entities=entities,
        plural=plural,
        category=category,
        stated=stated,
        gender=np.where(stated > 0, stated, _shared(gender, group)),
        appositive=appositive,
        group=group,
    )


def _named_entities(syntax: Syntax, phrases: Phrases, rows: Ints) -> list[NamedEntity]:
    """Give the entity of the name in each row, taking in a title that stands before it."""
    head, first = phrases.head[rows], phrases.name_first[rows]
    before = syntax.beside(first, -1)
    titles = syntax.word.among(
        *ENGLISH.classes("titles"), *(f"{word}." for word in ENGLISH.classes("titles"))
    )
    first = np.where(titles[before] & syntax.dep[before].among("compound"), before, first)
    spans = zip(first.tolist(), (phrases.name_last[rows] + 1).tolist(), strict=True)
    uses = map(
        NameUse,
        [parse_name(tuple(syntax.text[start:end])) for start, end in spans],
        syntax.entity_label[head].tolist(),
        syntax.paragraph[head].tolist(),
        syntax.dep[head].among(*SUBJECTS).tolist(),
        syntax.word[before].among(*english("names.places")).tolist(),
    )
    by_document = groupby(zip(syntax.document[head].tolist(), uses, strict=True), itemgetter(0))
    return [entity for _, own in by_document for entity in group_names([use for _, use in own])]


def _appositions(syntax: Syntax, phrases: Phrases, named: Mask, plural: Mask) -> tuple[Ints, Ints]:
    """Pair descriptions with the names beside them: "Lee, the mayor" and "his wife Ann"."""
    head = phrases.head
    second = np.flatnonzero(syntax.dep[head].among("appos") & ~phrases.coordinated)
    first = head.searchsorted(syntax.head[head[second]])
    first = np.minimum(first, second)
    noun = syntax.tag[head].among("NN", "NNS") & ~named
    fits = (head[first] == syntax.head[head[second]]) & (plural[first] == plural[second])
    fits &= named[first] & noun[second] | noun[first] & named[second]
    first, second = first[fits], second[fits]
    return np.where(named[first], second, first), np.where(named[first], first, second)


def _shared(genders: Ints, group: Ints) -> Ints:
    """Give all of a group the gender that one of them has."""
    shared = np.zeros_like(genders)
    np.maximum.at(shared, group, genders)
    return shared[group]
