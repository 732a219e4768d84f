"""From a page of PDFium's to its lines."""

from typing import Any

from standoff_formats.documents.pdf.characters import Characters
from standoff_formats.documents.pdf.corrections import corrections, letter_spacing
from standoff_formats.documents.pdf.justified import with_stretched_spaces
from standoff_formats.documents.pdf.lines import Line, lines_of
from standoff_formats.documents.pdf.objects import PageObjects
from standoff_formats.documents.pdf.right_to_left import RIGHT_TO_LEFT, right_to_left_lines

BULLET_SIZES = 2.5, 8
"""The points between which a small square or disc may be a bullet."""


def page_lines(page: Any, number: int) -> list[Line]:
    """Give the lines of a page in the order of drawing, and close the page."""
    characters, objects = Characters(page), PageObjects(page)
    lines = []
    if len(characters.indices):
        changes = corrections(characters, objects)
        if RIGHT_TO_LEFT.search(characters.text):
            lines = right_to_left_lines(characters, changes, number)
        else:
            lines = lines_of(characters, changes, letter_spacing(characters), number)
        lines = with_stretched_spaces(lines)
        if not characters.is_turned:
            _add_bullets(lines, objects)
    page.close()
    return lines


def _add_bullets(lines: list[Line], objects: PageObjects) -> None:
    """Write out the bullets that are drawn as shapes, as a browser draws them."""
    if not len(boxes := objects.path_boxes):
        return
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    smallest, largest = BULLET_SIZES
    boxes = boxes[(smallest < widths) & (widths < largest) & (abs(widths - heights) < 0.5)]
    if len(boxes) > len(lines):  # the points of a chart
        return
    for left, bottom, right, top in boxes.tolist():
        row = [
            each for each in lines if 0.1 < ((bottom + top) / 2 - each.baseline) / each.size < 0.6
        ]
        for line in row if not any(left - each.size < each.right < right for each in row) else ():
            if 0.2 < (line.left - right) / line.size < 1.2 and right - left < line.size / 2:
                line.content = ["• ", *line.content]
                line.text, line.left = f"• {line.text}", left
