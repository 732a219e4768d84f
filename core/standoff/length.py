"""The length of a summary, as a cluster's metadata states it."""

from collections.abc import Mapping
from typing import Any

from standoff.errors import StandoffError

UNITS = ("words", "bytes", "sentences", "percent")
DEFAULT_WORDS = 100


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
