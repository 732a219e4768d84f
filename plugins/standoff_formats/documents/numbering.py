"""The numbers of list items and notes, in the styles that formats can ask for."""

ROMAN = {
    "m": 1000,
    "cm": 900,
    "d": 500,
    "cd": 400,
    "c": 100,
    "xc": 90,
    "l": 50,
    "xl": 40,
    "x": 10,
    "ix": 9,
    "v": 5,
    "iv": 4,
    "i": 1,
}
LARGEST_ROMAN = 3999


def numeral(number: int, style: str) -> str:
    """Write a number in one of HTML's styles: `a`, `A`, `i` or `I`. Any other gives digits.

    >>> numeral(28, "a"), numeral(14, "I"), numeral(7, "1")
    ('ab', 'XIV', '7')
    """
    letters = ""
    if style in ("a", "A") and number > 0:
        while number:
            number, place = divmod(number - 1, 26)
            letters = chr(ord("a") + place) + letters
    elif style in ("i", "I") and 0 < number <= LARGEST_ROMAN:
        for sign, value in ROMAN.items():
            times, number = divmod(number, value)
            letters += sign * times
    return (letters.upper() if style.isupper() else letters) or str(number)


def whole_number(written: str | None, default: int) -> int:
    """Read an attribute that should hold a small integer."""
    try:
        return int(written) if written and len(written) < 12 else default
    except ValueError:
        return default
