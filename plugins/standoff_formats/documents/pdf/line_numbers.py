"""The numbers that count the lines in the margin of a pleading or a manuscript."""

from itertools import pairwise

from standoff_formats.documents.pdf.lines import Line


def without_line_numbers(page: list[Line]) -> list[Line]:
    """Drop the numbers that count the lines in a margin, but not those of items or of rows."""
    numbers = [line for line in page if len(line.text) <= 4 and line.text.isdecimal()]
    if len(numbers) < 2 or len(numbers) == len(page):
        return page
    counted = set(numbers)
    others = [line for line in page if line not in counted]
    long = [line for line in others if len(line.text) > 20] or others
    left, right = min(line.left for line in long), max(line.right for line in long)
    for margin in (
        [line for line in numbers if line.right < left],
        [line for line in numbers if line.left > right],
    ):
        series = _longest_series(sorted(margin, key=lambda line: -line.baseline))
        if 2 * len(series) > len(margin) and _count_lines(series, others):
            dropped = set(series)
            page = [line for line in page if line not in dropped]
    return page


def _longest_series(numbers: list[Line]) -> list[Line]:
    """Give the longest run of rising numbers. A header or a note may be counted apart."""
    falls = [at for at, (a, b) in enumerate(pairwise(numbers), 1) if int(b.text) <= int(a.text)]
    return max((numbers[a:b] for a, b in pairwise([0, *falls, len(numbers)])), key=len)


def _count_lines(numbers: list[Line], text: list[Line]) -> bool:
    """Tell whether a series of numbers counts the lines of prose beside it."""
    steps = {int(below.text) - int(above.text) for above, below in pairwise(numbers)}
    if len(steps) != 1 or (step := steps.pop()) not in (1, 5, 10) or len(numbers) * step < 3:
        return False
    top, bottom = numbers[0].baseline + 2, numbers[-1].baseline - 2
    beside = [line for line in text if bottom < line.baseline < top]
    rows = len({round(line.baseline / 3) for line in beside})
    expected = step * (len(numbers) - 1) + 1
    if not beside or rows > 1.25 * expected or (step > 1 and rows < 0.6 * expected):
        return False  # they number paragraphs, or are values
    if step == 1 and rows < 0.8 * expected:
        return True  # pleading paper, which numbers its blank lines too
    prose = [line for line in beside if len(line.text) > 25]
    run_on = sum(line.text[0].islower() for line in prose)
    return len(prose) >= 0.5 * len(beside) and run_on >= 0.2 * len(prose)
