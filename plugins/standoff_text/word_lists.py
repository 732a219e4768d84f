"""Named lists of words, read from a TOML file."""

import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from standoff import StandoffError, suggest


class WordLists:
    """The lists in one TOML file, which is read when the first is asked for.

    A list is a string of words separated by white space. `_` joins the words of a phrase, and
    `@name` includes another list. A list in a table is named `table.list`. A name that the file
    lacks is looked up in `fallback`.
    """

    def __init__(self, path: Path, fallback: "WordLists | None" = None) -> None:
        self.path, self._fallback = path, fallback
        self.words = cache(self._words)
        """Give the set of words in a list, by its name."""
        self.table = cache(self._table)
        """Give the lists in a table, each under its short name."""
        self.classes = cache(self._classes)
        """Give each word in a table the short name of the last list that holds it."""

    @property
    def files(self) -> list[Path]:
        """The files that the lists come from, for a processor's `files`."""
        return [self.path, *(self._fallback.files if self._fallback else ())]

    @cached_property
    def data(self) -> Mapping[str, Any]:
        """The whole file, for entries that are not lists of words."""
        try:
            return tomllib.loads(self.path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise StandoffError(f"{self.path}: cannot read the word lists: {error}") from None

    def in_order(self, name: str) -> list[str]:
        """Give the words of a list in the order in which they are written."""
        table, _, key = name.rpartition(".")
        lists = self.data.get(table, {}) if table else self.data
        if not isinstance(lists.get(key), str):
            if self._fallback:
                return self._fallback.in_order(name)
            raise StandoffError(f'{self.path}: there is no list "{name}".{suggest(key, lists)}')
        words: list[str] = []
        for word in lists[key].split():
            words += self.in_order(word[1:]) if word[0] == "@" else [word.replace("_", " ")]
        return words

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(self.in_order(name))

    def _table(self, name: str) -> dict[str, frozenset[str]]:
        if name not in self.data and self._fallback:
            return self._fallback.table(name)
        return {key: self.words(f"{name}.{key}") for key in self.data[name]}

    def _classes(self, name: str) -> dict[str, str]:
        return {word: key for key, words in self.table(name).items() for word in words}
