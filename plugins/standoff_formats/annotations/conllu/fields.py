"""What the reader and the exporter of CoNLL-U agree on."""

import re

COLUMNS = 10
ID, FORM, HEAD, MISC = 0, 1, 6, 9
FEATURES = {2: "lemma", 3: "pos", 4: "tag", 5: "morph", 7: "dep", 8: "deps", 9: "misc"}
"""The feature for each column that is plain text. The names are those that `parser` writes."""

TOKEN, SENTENCE, MULTIWORD, EMPTY = "Token", "Sentence", "MultiwordToken", "EmptyNode"
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")

ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
CHARACTERS = {escape: character for character, escape in ESCAPES.items()}


def escape_gap(gap: str) -> str:
    """Write what lies between two tokens as the value of `SpacesAfter`."""
    return re.sub(r"[\s|\\]", lambda sign: ESCAPES.get(sign[0], f"\\u{ord(sign[0]):04X}"), gap)


def joins_next(misc: str) -> bool:
    """Tell whether the MISC column says that no space follows a token."""
    return "SpaceAfter=No" in misc.split("|")


def stated_gap(misc: str, key: str) -> str | None:
    """Read `SpacesAfter` or `SpacesBefore` from the MISC column."""
    if key not in misc or not (found := re.search(rf"(?:^|\|){key}=([^|]*)", misc)):
        return None
    return re.sub(
        r"\\u(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})|\\.",
        lambda escape: (
            chr(int(escape[1], 16)) if escape[1] else CHARACTERS.get(escape[0], escape[0])
        ),
        found[1],
    )
