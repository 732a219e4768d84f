"""The characters of a page and where each stands, from PDFium."""

import ctypes
import math
import sys
from collections import deque
from collections.abc import Callable
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from standoff_formats.documents.symbol_fonts import symbols

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]

MOST_OBJECTS = 5000
"""A page with more objects than this is a drawing, in which no rules are looked for."""

IS_SPACE = np.isin(np.arange(0x100), (9, 10, 13, 32, 160))
MOST_RULES = 300
THIN = 2.5
"""The points of thickness below which a path is a rule."""


def _bare(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Take a function of PDFium with addresses for pointers, which makes a call 3 times quicker."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


POINTER, INT = ctypes.c_void_p, ctypes.c_int
get_code = _bare(raw.FPDFText_GetUnicode, ctypes.c_uint, POINTER, INT)
get_origin = _bare(raw.FPDFText_GetCharOrigin, INT, POINTER, INT, POINTER, POINTER)
get_matrix = _bare(raw.FPDFText_GetMatrix, INT, POINTER, INT, POINTER)
get_box = _bare(raw.FPDFText_GetLooseCharBox, INT, POINTER, INT, POINTER)
get_size = _bare(raw.FPDFText_GetFontSize, ctypes.c_double, POINTER, INT)
get_object = _bare(raw.FPDFPage_GetObject, POINTER, POINTER, INT)
get_type = _bare(raw.FPDFPageObj_GetType, INT, POINTER)
get_bounds = _bare(raw.FPDFPageObj_GetBounds, INT, POINTER, POINTER, POINTER, POINTER, POINTER)


class Characters:
    """A page's characters in the order of drawing, with the page turned so that most are level.

    Lengths are in points. `xs` grow to the right and `ys`, which are baselines, up the page.
    """

    def __init__(self, page: Any) -> None:
        self._page, self._text_page = page, page.get_textpage()
        self._handle = ctypes.cast(self._text_page.raw, POINTER).value
        self.text = self._text()
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.places = np.flatnonzero(~IS_SPACE[np.minimum(codes, 0xFF)])
        """The place in `text` of each character that is not white space."""

        self.is_digit = codes[self.places] - ord("0") < 10
        origins = np.zeros((len(self.places), 2))
        start, end = origins.ctypes.data, origins.ctypes.data + origins.nbytes
        targets = range(start, end, 16), range(start + 8, end, 16)
        deque(map(get_origin, repeat(self._handle), self.places.tolist(), *targets), maxlen=0)
        sample = self.places[:: len(self.places) // 9 + 1].tolist()
        quarters = np.round(self._angles(self._each(get_matrix, sample, 6)) / (math.pi / 2)) % 4
        self._angle = np.bincount(quarters.astype(int), minlength=1).argmax() * math.pi / 2
        self.xs, self.ys = self._turned(origins[:, 0], origins[:, 1])

    def sizes_and_tilts(self, places: list[int]) -> tuple[Floats, NDArray[np.bool_]]:
        """Give the type size of some characters, and whether each stands at an angle."""
        matrices = self._each(get_matrix, places, 6)
        stated = np.fromiter(map(get_size, repeat(self._handle), places), float, len(places))
        sizes = np.abs(stated * np.hypot(matrices[:, 2], matrices[:, 3]))
        return sizes, np.abs(np.sin(self._angles(matrices) - self._angle)) > 0.2

    def right_edges(self, places: list[int]) -> Floats:
        """Give the place where each of some characters ends."""
        left, top, right, bottom = self._each(get_box, places, 4).T
        edges: Floats = np.maximum(self._turned(left, top)[0], self._turned(right, bottom)[0])
        return edges

    def symbol(self, place: int) -> str:
        """Give the sign for a private character, which only its font's name can tell."""
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text_page, place, name, len(name), None)
        font = name.value.decode("latin-1").rpartition("+")[2].partition(",")[0]
        return symbols(self.text[place], font)

    def rules(self) -> list[list[float]]:
        """Give the left, bottom, right and top of each thin level line that starts near text."""
        page = ctypes.cast(self._page.raw, POINTER).value
        count = raw.FPDFPage_CountObjects(self._page)
        if self._angle or count > MOST_OBJECTS:
            return []
        objects, path = map(get_object, repeat(page), range(count)), raw.FPDF_PAGEOBJ_PATH
        paths = [each for each in objects if get_type(each) == path]
        if not paths:
            return []
        boxes = np.zeros((len(paths), 4), np.float32)
        start, end = boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes
        deque(map(get_bounds, paths, *(range(start + at, end, 16) for at in (0, 4, 8, 12))), 0)
        rules = boxes[(boxes[:, 3] - boxes[:, 1] < THIN) & (boxes[:, 2] - boxes[:, 0] > THIN)]
        if not 0 < len(rules) <= MOST_RULES:
            return []
        rises = (rules[:, 1:2] + rules[:, 3:4]) / 2 - self.ys
        starts_at_text = (np.abs(rules[:, :1] - self.xs) < 6) & (np.abs(rises) < 14)
        found: list[list[float]] = rules[starts_at_text.any(axis=1)].tolist()
        return found

    def _text(self) -> str:
        count = self._text_page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = raw.FPDFText_GetText(self._text_page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(length, 0)].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
        # A range of text leaves some characters out, and so loses the places of the rest.
        codes = np.fromiter(map(get_code, repeat(self._handle), range(count)), "<u4", count)
        codes[codes > sys.maxunicode] = 0
        return codes.tobytes().decode("utf-32-le", "surrogatepass")

    def _each(self, function: Callable[..., Any], places: list[int], floats: int) -> Floats:
        """Call a function that fills in a structure of floats, for each of some characters."""
        found = np.zeros((len(places), floats), np.float32)
        targets = range(found.ctypes.data, found.ctypes.data + found.nbytes, 4 * floats)
        deque(map(function, repeat(self._handle), places, targets), maxlen=0)
        return found.astype(float)

    def _turned(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        if not self._angle:
            return xs, ys
        cosine, sine = round(math.cos(self._angle)), round(math.sin(self._angle))
        return cosine * xs + sine * ys, cosine * ys - sine * xs

    @staticmethod
    def _angles(matrices: Floats) -> Floats:
        angles: Floats = np.arctan2(matrices[:, 1], matrices[:, 0])
        return angles
