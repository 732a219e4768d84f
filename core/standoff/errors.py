"""Errors that users see, and helpers for the wording of messages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

MOST_CHOICES = 30
"""The most names that a message lists."""


class StandoffError(Exception):
    """A problem that the user can mend. The message says where, what and what to do."""


class SetupError(StandoffError):
    """A step could not start, so no document can pass it."""


@dataclass(frozen=True, slots=True)
class Failure:
    """One file, document or cluster that could not be processed while the rest went on."""

    source: str
    cause: str
    document: str | None = None
    step: str | None = None

    def __str__(self) -> str:
        place = [self.source]
        if self.document is not None and not self.source.endswith(self.document):
            place.append(f'document "{self.document}"')
        if self.step is not None:
            place.append(f'step "{self.step}"')
        return ": ".join([*filter(None, place), self.cause])


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence to add to an error: the known name nearest to `name`, or all of a few.

    >>> "There is no such layer." + suggest("Entty", ["Entity", "Token"])
    'There is no such layer. Did you mean "Entity"?'
    """
    names = {option.casefold(): option for option in sorted(known)}
    if nearest := get_close_matches(name.casefold(), names, n=1):
        return f' Did you mean "{names[nearest[0]]}"?'
    if 0 < len(names) <= MOST_CHOICES:
        return f" Choose from: {', '.join(names.values())}."
    return ""


def explain(error: BaseException) -> str:
    """Return an exception's message for a user, after its type unless it is a `StandoffError`."""
    if isinstance(error, StandoffError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def counted(number: int, noun: str) -> str:
    """Write a number and a regular noun: `counted(2, "document")` is `2 documents`."""
    if number == 1:
        return f"1 {noun}"
    if re.search("[^aeiou]y$", noun):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"
