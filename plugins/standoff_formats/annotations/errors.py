"""Errors in a file that parses, but lacks the shape of its format."""

from collections.abc import Iterator
from contextlib import contextmanager

from standoff import StandoffError
from standoff.model import MAX_DEPTH


@contextmanager
def well_formed(format: str) -> Iterator[None]:
    """Turn the Python errors of a reader that meets a missing key or wrong type into messages."""
    try:
        yield
    except KeyError as error:
        raise StandoffError(f'it is not valid {format}: "{error.args[0]}" is missing') from None
    except RecursionError:
        raise StandoffError(f"a value may nest at most {MAX_DEPTH} deep") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise StandoffError(
            f"it is not valid {format}: a value has the wrong form ({error})"
        ) from None
