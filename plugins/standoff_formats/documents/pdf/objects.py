"""What a page draws besides its characters: rules, bullets, and the fonts and colours of text."""

import ctypes
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, repeat
from operator import eq
from typing import Any

import numpy as np
from pypdfium2 import raw

from standoff_formats.documents.pdf.characters import INT, POINTER, Floats, direct

MOST_OBJECTS = 20_000
"""A page with more objects than this is a drawing, and they are not looked at."""

WHITE = 250
"""The red, green and blue, of 255, from which text cannot be seen on paper."""

get_object = direct(raw.FPDFPage_GetObject, POINTER, POINTER, INT)
get_type = direct(raw.FPDFPageObj_GetType, INT, POINTER)
get_bounds = direct(raw.FPDFPageObj_GetBounds, INT, *[POINTER] * 5)
get_fill = direct(raw.FPDFPageObj_GetFillColor, INT, *[POINTER] * 5)
get_font = direct(raw.FPDFTextObj_GetFont, POINTER, POINTER)
get_font_name = direct(raw.FPDFFont_GetBaseFontName, INT, POINTER, POINTER, ctypes.c_size_t)
get_mode = direct(raw.FPDFTextObj_GetTextRenderMode, INT, POINTER)


class PageObjects:
    """The objects of a page, each known by its address in PDFium."""

    def __init__(self, page: Any) -> None:
        count = raw.FPDFPage_CountObjects(page)
        indices = range(count if count <= MOST_OBJECTS else 0)
        handle = ctypes.cast(page.raw, POINTER).value
        objects = np.fromiter(map(get_object, repeat(handle), indices), np.uintp)
        kinds = np.fromiter(map(get_type, objects.tolist()), int)
        self._texts: list[int] = objects[kinds == raw.FPDF_PAGEOBJ_TEXT].tolist()
        self._paths: list[int] = objects[kinds == raw.FPDF_PAGEOBJ_PATH].tolist()
        self._pictures: list[int] = objects[kinds > raw.FPDF_PAGEOBJ_PATH].tolist()

    @cached_property
    def path_boxes(self) -> Floats:
        """The left, bottom, right and top of each line and shape."""
        return _fours(get_bounds, self._paths, np.float32)

    def fonts(self) -> Iterator[tuple[str, Iterator[int]]]:
        """Yield the `family` of each font, with its text objects, which are found on demand."""
        fonts = list(map(get_font, self._texts))
        for font in set(fonts):
            get_font_name(font, name := ctypes.create_string_buffer(128), len(name))
            yield family(name.value), compress(self._texts, map(eq, fonts, repeat(font)))

    def hidden_texts(self) -> list[int]:
        """Give the text objects that are white or have no ink, with nothing drawn near them.

        The words that OCR found are hidden too, but they lie on the picture of their page.
        """
        is_white = _is_white(self._texts)
        modes = np.fromiter(map(get_mode, self._texts), int)
        has_no_ink = modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        is_faint = has_no_ink | (is_white & (modes == raw.FPDF_TEXTRENDERMODE_FILL))
        if not is_faint.any() or is_faint.all():
            return []
        faint = [self._texts[index] for index in np.flatnonzero(is_faint)]
        pictures = _fours(get_bounds, self._pictures, np.float32)
        grounds = np.vstack([pictures, self.path_boxes[~_is_white(self._paths)]])
        return [
            text
            for text, box in zip(faint, _fours(get_bounds, faint, np.float32), strict=True)
            if not ((grounds[:, :2] < box[2:]) & (grounds[:, 2:] > box[:2])).all(axis=1).any()
        ]


def family(name: bytes) -> str:
    """Give `Symbol` for the font name `BCDEFG+Symbol,Bold`, or for a free stand-in for it."""
    font = name.decode("latin-1").rpartition("+")[2].partition(",")[0]
    return "Symbol" if font in ("OpenSymbol", "StandardSymbolsPS", "StandardSymL") else font


def _is_white(objects: list[int]) -> Any:
    return _fours(get_fill, objects, np.uint32)[:, :3].min(axis=1) >= WHITE


def _fours(function: Any, objects: list[int], dtype: type) -> Floats:
    """Call a function that fills in four numbers of four bytes, for each object."""
    found: Any = np.zeros((len(objects), 4), dtype)
    start = found.ctypes.data
    targets = (range(start + offset, start + found.nbytes, 16) for offset in (0, 4, 8, 12))
    deque(map(function, objects, *targets), maxlen=0)
    return np.asarray(found, float)
