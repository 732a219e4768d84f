"""How text and values are written on a page. Templates use these as filters."""

import re
from collections import Counter
from typing import Any
from unicodedata import bidirectional

import orjson

LINE_END = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")


def number(value: Any) -> Any:
    """Group a number's thousands, and round a fraction to three places."""
    if type(value) is float:
        return f"{value:,.3f}" if abs(value) >= 0.001 or not value else f"{value:.2g}"
    return f"{value:,}" if type(value) is int else value


def spelt(value: Any) -> str:
    """Write a feature's value: a string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else orjson.dumps(value, str).decode()


def visible(text: str) -> str:
    """Show text on one line: a line end as ↵, mere white space as ␣ and an empty string as ‸."""
    signed = LINE_END.sub("↵", text)
    return signed if signed.strip() else "␣" if text else "‸"


def direction(text: str) -> str:
    """Give `rtl` if most letters run from right to left, and `ltr` otherwise."""
    kinds = Counter(map(bidirectional, "" if text.isascii() else text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
