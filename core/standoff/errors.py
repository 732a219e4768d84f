"""Errors that users see, and helpers for the wording of messages."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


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
    """Return a sentence, with its leading space, that offers what `name` may have meant."""
    names = {option.casefold(): option for option in sorted(known)}
    if nearest := get_close_matches(name.casefold(), names, n=1):
        return f' Did you mean "{names[nearest[0]]}"?'
    if 0 < len(names) <= 12:
        return f" Choose from: {', '.join(names.values())}."
    return ""


def explain(error: BaseException) -> str:
    """Describe an exception in one message, with its type unless it was written for users."""
    if isinstance(error, StandoffError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def counted(number: int, noun: str) -> str:
    """Write `1 document` or `2 documents`."""
    plural = noun.removesuffix("y") + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"
