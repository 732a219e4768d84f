"""The characters of a page and where each stands, from PDFium."""

import ctypes
import math
import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]

TESSERACT = b"GlyphLessFont"
IS_SPACE = np.isin(np.arange(0x100), (9, 10, 13, 32, 160))


def direct(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Declare a function of PDFium to take plain addresses, which makes a call 3 times faster."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


POINTER, INT = ctypes.c_void_p, ctypes.c_int
get_code = direct(raw.FPDFText_GetUnicode, ctypes.c_uint, POINTER, INT)
get_origin = direct(raw.FPDFText_GetCharOrigin, INT, POINTER, INT, POINTER, POINTER)
get_matrix = direct(raw.FPDFText_GetMatrix, INT, POINTER, INT, POINTER)
get_box = direct(raw.FPDFText_GetLooseCharBox, INT, POINTER, INT, POINTER)
get_size = direct(raw.FPDFText_GetFontSize, ctypes.c_double, POINTER, INT)
get_holder = direct(raw.FPDFText_GetTextObject, POINTER, POINTER, INT)
is_generated = direct(raw.FPDFText_IsGenerated, INT, POINTER, INT)


class Characters:
    """A page's characters in the order of drawing, with the page turned so that most are level.

    Lengths are in points. `xs` grow to the right and `ys`, which are baselines, up the page.
    """

    def __init__(self, page: Any) -> None:
        self._text_page = page.get_textpage()
        self._handle = ctypes.cast(self._text_page.raw, POINTER).value
        self.text = self._text()
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.indices = np.flatnonzero(~IS_SPACE[np.minimum(codes, 0xFF)])
        """The index in `text` of each character that is not white space."""

        self.is_digit = codes[self.indices] - ord("0") < 10
        sample = self.indices[:: len(self.indices) // 9 + 1].tolist()
        self.is_tesseract = bool(sample) and self.font_name(sample[len(sample) // 2]) == TESSERACT
        """Whether Tesseract wrote it. It fits each word and the space after it into the word's
        box, with all characters equally wide."""

        quarters = np.round(self._angles(self._each(get_matrix, sample, 6)) / (math.pi / 2)) % 4
        self._angle = np.bincount(quarters.astype(int), minlength=1).argmax() * math.pi / 2
        self.is_turned = bool(self._angle)
        self.xs, self.ys = self.origins(self.indices.tolist())

    def origins(self, indices: list[int]) -> tuple[Floats, Floats]:
        """Give the left end of the baseline of each of some characters."""
        origins = np.zeros((len(indices), 2))
        start = origins.ctypes.data
        targets = (range(start + offset, start + origins.nbytes, 16) for offset in (0, 8))
        deque(map(get_origin, repeat(self._handle), indices, *targets), maxlen=0)
        return self._turned(origins[:, 0], origins[:, 1])

    def sizes_and_tilts(self, indices: list[int]) -> tuple[Floats, NDArray[np.bool_]]:
        """Give the type size of some characters, and whether each stands at an angle."""
        matrices = self._each(get_matrix, indices, 6)
        stated = np.fromiter(map(get_size, repeat(self._handle), indices), float, len(indices))
        sizes = np.abs(stated * np.hypot(matrices[:, 2], matrices[:, 3]))
        return sizes, np.abs(np.sin(self._angles(matrices) - self._angle)) > 0.2

    def right_edges(self, indices: list[int]) -> Floats:
        """Give the place where each of some characters ends."""
        if self.is_tesseract:
            indices = [index + (self.text[index + 1 : index + 2] == " ") for index in indices]
        left, top, right, bottom = self._each(get_box, indices, 4).T
        edges: Floats = np.maximum(self._turned(left, top)[0], self._turned(right, bottom)[0])
        return edges

    def font_name(self, index: int) -> bytes:
        """Give the name of a character's font."""
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text_page, index, name, len(name), None)
        return name.value

    def in_objects(self, objects: Collection[int]) -> Iterator[tuple[int, int]]:
        """Yield the index of each character that one of these text objects draws, with that one."""
        indices = self.indices.tolist()
        holders = zip(indices, map(get_holder, repeat(self._handle), indices), strict=True)
        return (pair for pair in holders if pair[1] in objects)

    def drawn_spaces(self) -> Iterator[int]:
        """Yield the index of each space that the file draws."""
        return filter(self.is_drawn, (space.start() for space in re.finditer("[ \xa0]", self.text)))

    def is_drawn(self, index: int) -> bool:
        """Tell whether the file draws a character. PDFium adds spaces where it sees a gap."""
        return not is_generated(self._handle, index)

    def replace(self, signs: dict[int, str]) -> None:
        """Put other characters at some indices of `text`, one for one."""
        if signs:
            text = list(self.text)
            for index, sign in signs.items():
                text[index] = sign
            self.text = "".join(text)

    def _text(self) -> str:
        count = self._text_page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = raw.FPDFText_GetText(self._text_page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(length, 0)].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
        # A range of text leaves some characters out, and so loses the indices of the rest.
        codes = np.fromiter(map(get_code, repeat(self._handle), range(count)), "<u4", count)
        codes[codes > sys.maxunicode] = 0
        return codes.tobytes().decode("utf-32-le", "surrogatepass")

    def _each(self, function: Callable[..., Any], indices: list[int], floats: int) -> Floats:
        """Call a function that fills in a structure of floats, for each of some characters."""
        found = np.zeros((len(indices), floats), np.float32)
        targets = range(found.ctypes.data, found.ctypes.data + found.nbytes, 4 * floats)
        deque(map(function, repeat(self._handle), indices, targets), maxlen=0)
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
