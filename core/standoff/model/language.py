"""The language of a text."""

import re

import pycld2

DEFAULT = "en"
SAMPLE = 2000
"""The characters that the detector reads."""

SHORTEST = 60
"""The bytes of words below which the detector is too often wrong."""

CODES: dict[str, str] = {name.lower(): code for name, code in pycld2.LANGUAGES}
RETIRED = {"iw": "he", "no": "nb"}
NOT_WORDS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff\U0001fffe-\U0010ffff]")


def language_code(stated: object) -> str | None:
    """Reduce `en-GB`, `EN` or `English` to `en`; None if the value names no language."""
    name = re.split("[-_]", str(stated or "").strip().lower())[0]
    code = CODES.get(name, name).partition("-")[0]
    return RETIRED.get(code, code) if len(code) == 2 and code != "un" else None


def language_of(text: str, stated: object = None) -> str:
    """Return the stated language, or else the one that is plain from the text, or else English."""
    if stated and (code := language_code(stated)):
        return code
    reliable, size, found = pycld2.detect(NOT_WORDS.sub(" ", text[:SAMPLE]), isPlainText=True)
    return (reliable and size >= SHORTEST and language_code(found[0][1])) or DEFAULT
