"""Templates: named values, which may have parameters if they are strings."""

import re
from typing import Any

from lark import Token

from standoff import suggest
from standoff_gate.jape.syntax import JapeError, Literal, as_text, literal

PARAMETER = re.compile(r"\$\{([^}]+)\}")
MAX_LENGTH = 1_000_000


class Templates:
    """The templates that a grammar has defined so far."""

    def __init__(self) -> None:
        self._values: dict[str, Literal] = {}

    def define(self, name: str, written: Any) -> None:
        """Add a template, or replace one."""
        self._values[name] = self.value(written)

    def value(self, written: Any) -> Literal:
        """Read a literal, or a use of a template such as `[url path = "guide"]`."""
        if isinstance(written, Token):
            return literal(written)
        name, *given = written.children
        if name not in self._values:
            raise JapeError(f'there is no template "{name}".{suggest(name, self._values)}', name)
        value = self._values[name]
        parameters = PARAMETER.findall(value) if isinstance(value, str) else []
        values = {}
        for parameter, argument in zip(given[::2], given[1::2], strict=True):
            if parameter not in parameters:
                hint = suggest(parameter, parameters)
                raise JapeError(f'template "{name}" has no parameter "{parameter}".{hint}', name)
            values[str(parameter)] = as_text(self.value(argument))
        if not isinstance(value, str):
            return value
        if sum(len(values.get(parameter, "")) for parameter in parameters) > MAX_LENGTH:
            raise JapeError(f"a value may have at most {MAX_LENGTH:,} characters", name)
        return PARAMETER.sub(lambda found: values.get(found[1], found[0]), value)
