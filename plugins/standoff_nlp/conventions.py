"""What the sentence splitter knows about each language."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from standoff_nlp.fast.cache import exported

FILE = Path(__file__).with_suffix(".toml")


@dataclass(frozen=True, slots=True)
class Conventions:
    """The word lists of conventions.toml, which explains them."""

    leading: frozenset[str]
    abbreviations: frozenset[str]
    numbering: frozenset[str]
    starters: frozenset[str]
    speech: frozenset[str]
    ordinals: bool
    known: frozenset[str]
    """The abbreviations that spaCy knows, in their own case: `Ill` is one and `ill` is not."""


@cache
def conventions(language: str) -> Conventions:
    """Join the lists for all languages, those for this one and spaCy's."""
    tables = tomllib.loads(FILE.read_text(encoding="utf-8"))
    own, from_spacy = tables.get(language, {}), exported("words", language) or {}

    def words(name: str) -> frozenset[str]:
        return frozenset(f"{tables['all'].get(name, '')} {own.get(name, '')}".split())

    return Conventions(
        leading=words("leading"),
        abbreviations=words("abbreviations"),
        numbering=words("numbering"),
        starters=words("starters").union(from_spacy["stop_words"]),
        speech=words("speech"),
        ordinals=own.get("ordinals", False),
        known=frozenset(from_spacy["abbreviations"]),
    )
