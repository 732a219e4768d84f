"""JSON as other programs write it."""

import gc
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson

from standoff import StandoffError
from standoff.model import MAX_DEPTH, valid_text


def parse_json(text: str) -> Any:
    """Parse JSON, with the lone surrogates and NaN that Python writes and strict parsers refuse."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    try:
        value = json.loads(text, parse_constant=lambda _: None)
        return json.loads(valid_text(json.dumps(value, ensure_ascii=False, allow_nan=False)))
    except RecursionError:
        raise StandoffError(f"a value may nest at most {MAX_DEPTH} deep") from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        place = f"{line}column {error.colno if line else error.pos + 1}"
        raise StandoffError(f"it is not valid JSON: {error.msg} ({place})") from None
    except ValueError:
        raise StandoffError("it has a number that is too large") from None


def real_number(text: str) -> float | str:
    """Read a number. NaN and the infinities are not JSON, so they stay as they are written."""
    return number if math.isfinite(number := float(text)) else text


@contextmanager
def collection_paused() -> Iterator[None]:
    """Hold off the garbage collector while the JSON of one large document is made or taken apart.

    JSON has no cycles to collect, yet searching its many objects takes half of the time.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
