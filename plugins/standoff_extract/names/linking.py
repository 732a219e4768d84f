"""Decide which referents, in many documents, are one person or one organisation.

A name that stands on its own, such as `Ann Lee` or `Acme Corp.`, is linked by its words. One that
many could bear, such as `Mr. Lee`, `CRA` or `the Foreign Ministry`, is linked only where the
documents also share other names. Each name is compared only with those that share a word with it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from standoff_extract.names.referents import (
    ORG,
    PERSON,
    Organisation,
    Referent,
    fullest,
    organisation_name,
)
from standoff_extract.word_lists import WORDS
from standoff_text import ENGLISH, Gender, Name, english

SHARED_NAMES = 2
"""How many other names a document must share with an identity's for a doubtful name to join it."""

SHARED_NAMES_IF_GENERIC = 4
"""The same for `the Foreign Ministry`. Two stories of different countries often share two."""

SHARED_PART = 0.25
"""The least share of the document's names that must be shared. All three were set on news."""

UNIQUE_ACRONYM = 4
"""An acronym of this length, such as NASA or U.N., needs no context if only one name fits it."""

MARGIN = 2
"""How many times more names it must share with that identity than with any other."""

RIVALS = 50
"""A doubtful name is compared with only so many identities, which keeps the time linear."""

Words: TypeAlias = tuple[str, ...]


@dataclass(eq=False)
class Identity:
    """A person or organisation, and its referents."""

    label: str
    referents: list[Referent] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    """The distinct full names of a person."""
    context: set[str] = field(default_factory=set)
    """Every name in the documents that give its own in full."""
    gender: Gender = Gender.NEUTRAL

    @property
    def name(self) -> str:
        """Its fullest name in any document."""
        spellings = Counter[str]()
        for referent in self.referents:
            spellings.update(referent.spellings)
        return fullest(spellings, self.label)


def link(referents: Sequence[Referent], contexts: Sequence[frozenset[str]]) -> list[Identity]:
    """Group referents into identities. `contexts` holds all the names of each document."""
    _agree_on_labels(referents)
    linker = Linker(contexts)
    linker.link_people([each for each in referents if each.label == PERSON])
    linker.link_organisations([each for each in referents if each.label == ORG])
    return linker.identities


class Linker:
    """The identities found so far."""

    def __init__(self, contexts: Sequence[frozenset[str]]) -> None:
        self.contexts = contexts
        self.identities: list[Identity] = []

    def link_people(self, referents: Sequence[Referent]) -> None:
        """Link full names, the most informative first, and then surnames that stand alone."""
        by_name: dict[Name, list[Referent]] = defaultdict(list)
        for referent in referents:
            by_name[referent.person._replace(titled=False)].append(referent)
        by_beginning: dict[Words, dict[Identity, None]] = defaultdict(dict)
        by_surname: dict[str, list[Identity]] = defaultdict(list)
        for name in sorted((name for name in by_name if name.words[1:]), key=_informative_first):
            surname, beginnings = name.words[-1], _beginnings(name)
            near = dict.fromkeys(each for b in beginnings for each in by_beginning[surname, b])
            fitting = [each for each in near if _fits(name, by_name[name], each)]
            if len(fitting) > 1:  # "J. Lee", beside both "Jan Lee" and "Joe Lee"
                fitting = [each for each in fitting if each.names[0][:2] == name[:2]]
            identity = self._join(fitting[0] if fitting else None, by_name[name])
            if not fitting:
                by_surname[surname].append(identity)
            for beginning in beginnings:
                for key in (beginning, beginning[0]):  # the second is for "R. Lund"
                    by_beginning[surname, key][identity] = None
            identity.names.append(name)
            identity.gender = name.stated or identity.gender or name.gender
        for name in (name for name in by_name if not name.words[1:]):
            namesakes = by_surname[name.words[0]]
            for referent in by_name[name]:
                rivals = [each for each in namesakes[-RIVALS:] if each.gender.admits(name.stated)]
                chosen = self._by_context(referent, rivals, SHARED_NAMES)
                identity = self._join(chosen, [referent], adds_context=not chosen)
                if not chosen:
                    identity.gender = name.stated
                    namesakes.append(identity)

    def link_organisations(self, referents: Sequence[Referent]) -> None:
        """Link long names, and then the short forms and acronyms that some document gave them."""
        by_name: dict[Organisation, list[Referent]] = defaultdict(list)
        for referent in referents:
            by_name[organisation_name(referent.fullest)].append(referent)
        named: dict[Words, list[Identity]] = defaultdict(list)  # those with a legal form
        known_as: dict[Words, dict[Identity, None]] = defaultdict(dict)
        for name in sorted(by_name, key=lambda name: (-len(name.words), not name.form, name)):
            is_generic = WORDS.words("linking.generic").issuperset(name.words)
            same = [] if name.form else named[name.words]
            if is_generic or len(same) > 1 or (not same and not name.form and known_as[name.words]):
                rivals = same or list(known_as[name.words])
                joined = self._each_by_context(by_name[name], rivals, is_generic)
            else:
                joined = [self._join(same[0] if same else None, by_name[name])]
            if name.form:
                named[name.words] += joined
            for identity in joined:
                for alias in _aliases(name, by_name[name] if len(joined) == 1 else ()):
                    known_as[alias][identity] = None

    def _each_by_context(
        self, referents: Sequence[Referent], rivals: list[Identity], is_generic: bool
    ) -> list[Identity]:
        """Join each referent to the rival that its document points to, and return the identities.

        Those with no such rival form one new identity, or one each if the name is generic.
        """
        joined: dict[Identity, None] = {}
        rest, needed = None, SHARED_NAMES_IF_GENERIC if is_generic else SHARED_NAMES
        for referent in referents:
            chosen = self._by_context(referent, rivals[-RIVALS:], needed)
            identity = self._join(chosen or rest, [referent], adds_context=not chosen)
            joined[identity] = None
            if not chosen and is_generic:
                rivals.append(identity)
            elif not chosen:
                rest = identity
        return list(joined)

    def _by_context(
        self, referent: Referent, rivals: Sequence[Identity], needed: int
    ) -> Identity | None:
        """Choose the rival whose documents share clearly the most names with the referent's."""
        if not rivals:
            return None
        context = self.contexts[referent.document] - {each.lower() for each in referent.spellings}
        shared = [len(context & rival.context) for rival in rivals]
        if referent.label == PERSON or not referent.fullest.isupper():
            needed = max(needed, round(SHARED_PART * len(context)))
        elif len(rivals) == 1 and len(referent.fullest) >= UNIQUE_ACRONYM:
            return rivals[0]
        best, second = sorted([*shared, 0], reverse=True)[:2]
        return rivals[shared.index(best)] if best >= max(needed, MARGIN * second) else None

    def _join(
        self, identity: Identity | None, referents: Sequence[Referent], adds_context: bool = True
    ) -> Identity:
        if identity is None:
            identity = Identity(referents[0].label)
            self.identities.append(identity)
        identity.referents += referents
        if adds_context:
            identity.context.update(*(self.contexts[each.document] for each in referents))
        return identity


def _agree_on_labels(referents: Iterable[Referent]) -> None:
    """Give a name of several words the label that it has most often, since recognisers waver."""
    by_words = defaultdict(list)
    for referent in referents:
        if " " in (name := referent.fullest):
            by_words[name.lower()].append(referent)
    for same in by_words.values():
        labels = [each.label for each in same for _ in each.entities]
        label = max((PERSON, ORG), key=labels.count)
        for referent in same:
            referent.label = label


def _informative_first(name: Name) -> tuple[object, ...]:
    """Sort `Robert J. Lee Jr.` before `Robert Lee`, `Rob Lee` and `R. Lee`."""
    given = name.words[0]
    return (
        len(given) == 1,
        -len(name.words),
        not name.generation,
        -len(given),
        not name.stated,
        name,
    )


def _beginnings(name: Name) -> list[str]:
    """Give the first three letters of all that a person may be called: rob and bob for Robert.

    Two given names can match only if they share one of these, so few names are compared.
    """
    given = name.words[0]
    called = {given, name.nickname, *ENGLISH.table("nicknames").get(given, ())}
    called |= {word.replace("oe", "o").replace("ue", "u") for word in called}  # Joerg is Jörg
    return sorted({word[:3] for word in called if word})


def _fits(name: Name, referents: Sequence[Referent], identity: Identity) -> bool:
    """Tell whether a name could be an identity's. Papers drop a `Jr.`, but not within one text."""
    is_initial = len(name.words[0]) == 1  # "R. Lund" need not match "Bob Lund" too
    others = identity.names[:1] if is_initial else identity.names
    if not all(name.matches(each) and not _middle_names_differ(name, each) for each in others):
        return False
    if name.words[0] != identity.names[0].words[0] and not name.gender.admits(identity.gender):
        return False
    if all(other.generation == name.generation for other in identity.names):
        return True
    documents = {each.document for each in referents}
    return not any(
        each.document in documents and each.person.generation != name.generation
        for each in identity.referents
    )


def _middle_names_differ(name: Name, other: Name) -> bool:
    pairs = zip(name.words[1:-1], other.words[1:-1], strict=False)
    return any(not (one.startswith(two) or two.startswith(one)) for one, two in pairs)


def _aliases(name: Organisation, referents: Sequence[Referent]) -> set[Words]:
    """Give what an organisation may be called for short, and what its documents did call it."""
    words = name.words
    aliases = {organisation_name(each).words for one in referents for each in one.spellings}
    if words[0] in WORDS.words("linking.countries"):  # "the US Senate"
        words = words[1:] or words
        aliases.add(words)
    if len(initials := [word[0] for word in words if word not in english("names.connectives")]) > 2:
        aliases.add(("".join(initials),))
    while words[1:] and words[-1] in WORDS.words("linking.generic"):  # "Yale University"
        words = words[:-1]
        aliases.add(words)
    return aliases
