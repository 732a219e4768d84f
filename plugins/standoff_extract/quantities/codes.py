"""Numbers that are part of an identifier, address or formula: `COVID-19`, `SIZE=1`, `f(1,j)`."""

from standoff_extract.grammar.words import Words
from standoff_extract.quantities.amounts import Amount

CODE_SIGNS = frozenset("-/:._~+*=^\\|@'")
"""Signs that join a number to the rest of a code."""


def is_in_code(amount: Amount, words: Words) -> bool:
    """Tell whether an amount is joined, with no space, to something that makes it a code."""
    in_address = words.is_in_address(amount.first)
    return in_address or _ends_code(amount, words) or _starts_code(amount, words)


def _ends_code(amount: Amount, words: Words) -> bool:
    first = amount.first
    sign, word = words[first - 1], words[first - 2]
    if not words.touches(first):
        return False
    if sign + words[first] in ("=>", "->") or (sign in ("]", "@") and amount.unit is None):
        return True  # an arrow, "i[345]86", "@7"
    if not (words.touches(first - 1) and words[first][0].isalnum()):
        return False
    if sign in ("(", "[", "{"):  # an argument or an index
        return amount.unit is None and word[-1].isalnum()
    has_unit = amount.unit is not None and words[amount.stop - 1] != "p"  # "gnat-3.11p"
    is_measure = has_unit and word.isalpha() and sign != "_"  # "size:5kg"
    is_statistic = sign == "=" and word.isalpha() and len(word) < 3  # "n=48"
    is_quoted = sign == "'" and not word[-1].isalnum()
    return sign in CODE_SIGNS and not (is_measure or is_statistic or is_quoted)


def _starts_code(amount: Amount, words: Words) -> bool:
    stop = amount.stop
    last, sign = words[stop - 1], words[stop]
    if amount.unit is not None or not words.touches(stop):
        return last == "x" and words[stop - 2] == "+"  # "1+x"
    if last == "+":  # "22.3+dfsg"
        return sign[0].isalnum()
    if sign == "x":  # "0x80"
        return amount.value == 0
    if sign not in CODE_SIGNS or not words.touches(stop + 1):
        return False
    following = words[stop + 1 + (sign == words[stop + 1])]  # past both signs of "2**32"
    if sign in "-/:.":  # "a 450-seat hall" and "12/day" are no codes
        return following[:1].isdecimal() and sign != "."
    return last[-1].isdecimal() and following[:1].isalnum()
