"""What the sentence splitter knows about each language."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from standoff_nlp.fast.loading import exported
from standoff_text import WordLists, stop_words

LISTS = WordLists(Path(__file__).with_suffix(".toml"))


@dataclass(frozen=True, slots=True)
class Conventions:
    """The word lists of conventions.toml, which explains them."""

    language: str
    leading: frozenset[str]
    titles: frozenset[str]
    abbreviations: frozenset[str]
    numbering: frozenset[str]
    lettered: frozenset[str]
    starters: frozenset[str]
    openers: frozenset[str]
    linking: frozenset[str]
    speech: frozenset[str]
    ordinals: bool
    word_classes: Mapping[str, str]
    """The name of the class of each word in the table `classes`, which is for English."""

    known: frozenset[str]
    """The abbreviations that spaCy knows, in their own case: `Ill` is one and `ill` is not."""

    added: frozenset[str]
    """The `modifiers` and the user's abbreviations, in lower case and with no last full stop."""

    def never_ends(self, word: str) -> bool:
        """Tell whether a word is an abbreviation that something must follow, as `Dr` is."""
        lower = word.lower()
        return (lower in self.leading and not word.isupper()) or (
            lower in self.titles and word.istitle()
        )

    def lists(self, word: str) -> bool:
        """Tell whether a word, given without its full stop, is a listed abbreviation."""
        lower = word.lower()
        return (
            lower in self.abbreviations
            or word in self.known
            or lower in self.titles
            or lower in self.leading
            or lower in self.added
        )


@cache
def conventions(language: str, added: tuple[str, ...] = ()) -> Conventions:
    """Join the lists for all languages, those for this one, spaCy's and the user's."""
    own, from_spacy = LISTS.data.get(language, {}), exported("abbreviations", language) or {}

    def words(name: str) -> frozenset[str]:
        tables = [table for table in ("all", language) if name in LISTS.data.get(table, ())]
        return frozenset().union(*(LISTS.words(f"{table}.{name}") for table in tables))

    return Conventions(
        language=language,
        leading=words("leading"),
        titles=words("titles"),
        abbreviations=words("abbreviations"),
        numbering=words("numbering"),
        lettered=words("lettered"),
        starters=words("starters") | stop_words(language),
        openers=words("openers"),
        linking=words("linking"),
        speech=words("speech"),
        ordinals=own.get("ordinals", False),
        word_classes=LISTS.classes("classes") if language == "en" else {},
        known=frozenset(from_spacy["abbreviations"]),
        added=words("modifiers")
        | {word.lower().removesuffix(".") for each in added for word in each.split()},
    )
