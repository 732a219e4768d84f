"""Characters that a reader does not see, and that therefore must not keep a word from matching."""

import re

INVISIBLES = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
"""The soft hyphen, the zero-width spaces and the marks of direction.

The zero-width joiner and non-joiner are not here, since they are part of Persian spelling.
The store's index is built without these characters, so a change to them needs a migration.
"""

_ANY_INVISIBLE = re.compile(f"[{INVISIBLES}]")


def has_invisibles(text: str) -> bool:
    """Tell whether a text holds any of `INVISIBLES`."""
    return not text.isascii() and any(character in text for character in INVISIBLES)


def without_invisibles(text: str) -> str:
    """Return a text as it reads, without `INVISIBLES`."""
    return text if text.isascii() else _ANY_INVISIBLE.sub("", text)
