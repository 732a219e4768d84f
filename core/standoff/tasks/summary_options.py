"""A summary's length and focus, which travel as its cluster's metadata."""

from collections.abc import Mapping
from typing import Any

from standoff.errors import StandoffError

UNITS = ("words", "bytes", "sentences", "percent")
FOCUSES = ("query", "person")
DEFAULT_WORDS = 100


def checked_options(**options: Any) -> dict[str, Any]:
    """Return the options that were given, or say what is wrong with them."""
    given = {
        key: value for key, value in options.items() if value is not None and value is not False
    }
    stated_length(given)
    if all(focus in given for focus in FOCUSES):
        raise StandoffError("give a query or a person, not both")
    for focus in given.keys() & FOCUSES:
        if not isinstance(given[focus], str) or not given[focus].strip():
            raise StandoffError(f"{focus} must be some text, not {given[focus]!r}")
    return given


def as_overrides(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return changes to a cluster's metadata: a length replaces any length, a focus any focus."""
    replaced = [key for kind in (UNITS, FOCUSES) if options.keys() & kind for key in kind]
    return {key: None for key in replaced if key not in options} | dict(options)


def stated_length(metadata: Mapping[str, Any]) -> tuple[str, float]:
    """Return the unit and amount of the one length in some metadata, or of the default."""
    stated = [(unit, metadata[unit]) for unit in UNITS if metadata.get(unit) is not None]
    if len(stated) > 1:
        raise StandoffError(f"give one length, not {' and '.join(dict(stated))}")
    unit, amount = stated[0] if stated else ("words", DEFAULT_WORDS)
    if unit == "percent":
        if type(amount) not in (int, float) or not 0 < amount <= 100:
            raise StandoffError(f"percent must be above 0 and at most 100, not {amount!r}")
    elif type(amount) is not int or amount < 1:
        raise StandoffError(f"{unit} must be a whole number above 0, not {amount!r}")
    return unit, amount
