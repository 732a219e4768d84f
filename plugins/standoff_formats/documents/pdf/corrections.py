"""Where a page shows something other than the characters that PDFium gives for it."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import compress

from standoff_formats.documents.pdf.characters import Characters
from standoff_formats.documents.pdf.objects import PageObjects, family
from standoff_formats.documents.pdf.rules import struck_and_fractions
from standoff_formats.documents.symbol_fonts import UNKNOWN, is_symbol_font, symbols

PRIVATE = re.compile("[\uf020-\uf0ff]")
SPACED_LETTERS = re.compile(r" [^\W\d] [^\W\d] [^\W\d](?: [^\W\d])+(?!\w)")
WIDEST_TRACKING = 0.6
"""The ems between the letters of a spaced word, at the most. Wider gaps part cells."""

TEX_SYMBOL_FONT = re.compile(r"CMB?SY\d|LMMathSymbols", re.IGNORECASE)
TEX_SYMBOLS = dict(zip("0123456789:;<=>?", "′∞∈∋△▽/|∀∃¬∅ℜℑ⊤⊥", strict=True)) | dict(
    zip('!"#$()[\\^_bcdefghijknpr', "→↑↓↔⇐⇒∪∩∧∨⌊⌋⌈⌉{}⟨⟩|‖\\√∇", strict=True)
)
TEX_SYMBOLS |= dict(zip("\0\1\3\4\6\x0e\x0f\x11\x14\x15\x18\x19", "−·∗÷±∘•≡≤≥∼≈", strict=True))
"""TeX's OMS encoding. Its capitals are script letters, which read well as they are."""

TEX_EXTENSION_FONT = re.compile(r"CMEX\d|LMMathExtension", re.IGNORECASE)
TEX_EXTENSIONS = dict(zip("PXQYRZHISTpqrs", "∑∑∏∏∫∫∮∮⋃⋂√√√√", strict=True)) | dict(
    zip('\0\1\x10\x11\x12\x13!\x14\x15"#hi\x08no\x1a\x1b', "()()())[][][]{{}{}", strict=True)
)
"""TeX's OMX encoding. The rest of it is mostly pieces of large brackets."""


def corrections(characters: Characters, objects: PageObjects) -> dict[int, str]:
    """Correct the signs in a page's text, and blank those that are hidden.

    Return the changes that are not one for one, by their index in the text.
    """
    text = characters.text
    found = {
        match.start(): symbols(match[0], family(characters.font_name(match.start())))
        for match in PRIVATE.finditer(text)
    }
    readings: dict[int, Callable[[str], str]] = {}
    for font, texts in objects.fonts():
        if reading := _reading(font):
            readings |= dict.fromkeys(texts, reading)
    readings |= dict.fromkeys(objects.hidden_texts(), lambda _: " ")
    for index, holder in characters.in_objects(readings.keys()) if readings else ():
        if (shown := readings[holder](text[index])) != text[index]:
            found[index] = shown
    characters.replace(found)
    return struck_and_fractions(characters, objects.path_boxes)


@lru_cache(maxsize=256)
def _reading(font: str) -> Callable[[str], str] | None:
    """Give what turns a character into the sign that a font shows for it, if they can differ.

    A file often says that a symbol is the letter of its key: `m` for `µ`, or `X` for `∑`. These
    fonts have no such letters, so a file that names its signs rightly is left as it is.
    """
    if TEX_SYMBOL_FONT.match(font):
        return partial(_tex_sign, TEX_SYMBOLS, False)
    if TEX_EXTENSION_FONT.match(font):
        return partial(_tex_sign, TEX_EXTENSIONS, True)
    if is_symbol_font(font):
        return lambda sign: symbols(sign, font) if sign.isascii() and sign.isalpha() else sign
    return None


def _tex_sign(signs: dict[str, str], has_no_capitals: bool, character: str) -> str:
    if character in "()[]\\":  # a file that names its signs has these too
        return character
    is_wrong = character.isascii() and character.isalnum() and has_no_capitals
    return signs.get(character, UNKNOWN if is_wrong else character)


def letter_spacing(characters: Characters) -> list[int]:
    """Find the spaces that PDFium puts between the letters of a spaced word: `S U M M A R Y`.

    They can only be told from true ones on a page that draws the spaces between its words.
    """
    text = characters.text
    spaces = [
        index
        for match in SPACED_LETTERS.finditer(" " + text.replace("\n", " "))
        for index in range(match.start() + 1, match.end() - 1, 2)
        if not characters.is_drawn(index)
    ]
    if not spaces or next(characters.drawn_spaces(), None) is None:
        return []
    before = [index - 1 for index in spaces]
    gaps = characters.origins([index + 1 for index in spaces])[0] - characters.right_edges(before)
    is_close = abs(gaps) < WIDEST_TRACKING * characters.sizes_and_tilts(before)[0]
    return list(compress(spaces, is_close))
