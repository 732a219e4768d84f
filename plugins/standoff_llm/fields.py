"""The labels and fields that a user asks for, as a JSON Schema and as a check on each answer."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict

from standoff import StandoffError

PYTHON_TYPES = {"string": (str,), "number": (int, float), "integer": (int,), "boolean": (bool,)}
RESERVED = frozenset({"label", "text", "match"})
"""The names that an extraction uses itself."""


class MalformedAnswerError(StandoffError):
    """An answer that is not of the form that was asked for."""

    def __init__(self, fault: str) -> None:
        super().__init__(
            f"the model's answer is malformed: {fault}. Check that the server supports"
            " structured output (json_schema), or try a stronger model"
        )
        self.fault = fault


class FieldSpec(BaseModel):
    """One value that the model fills in. It may always leave it empty."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    description: str = ""
    type: Literal["string", "number", "integer", "boolean"] = "string"
    choices: list[str] = []

    def json_schema(self) -> dict[str, Any]:
        """Return its JSON Schema."""
        value = {"type": "string", "enum": self.choices} if self.choices else {"type": self.type}
        return {"anyOf": [value, {"type": "null"}]}

    def explained(self, name: str) -> str:
        """Describe it for the prompt, since some servers enforce a schema without showing it."""
        kind = f"one of {', '.join(self.choices)}" if self.choices else self.type
        return f"{name} ({kind}, or null)" + (f": {self.description}" if self.description else "")

    def checked(self, name: str, value: Any) -> Any:
        """Return a value of an answer, if it is null or of this field's type."""
        if self.type == "integer" and type(value) is float and value.is_integer():
            value = int(value)  # JSON Schema counts 3.0 as an integer
        if self.choices and type(value) in PYTHON_TYPES["number"]:
            value = str(value)  # choices such as [1, 2, 3] are read as strings
        fits = value in self.choices if self.choices else type(value) in PYTHON_TYPES[self.type]
        if value is not None and not fits:
            raise MalformedAnswerError(f"{value!r} is no value of {self.explained(name)}")
        return value


def _field_in_full(written: Any) -> Any:
    """Read the short forms of a field: a description, or a list of choices."""
    if isinstance(written, list):
        return {"choices": written}
    return {"description": written or ""} if isinstance(written, str | None) else written


def _by_name(written: Any) -> Any:
    """Read a list of names as a mapping that says nothing more of each."""
    if isinstance(written, list) and all(isinstance(name, str) for name in written):
        return dict.fromkeys(written)
    return written


Fields: TypeAlias = Annotated[
    dict[str, Annotated[FieldSpec, BeforeValidator(_field_in_full)]], BeforeValidator(_by_name)
]
Labels: TypeAlias = Annotated[dict[str, Fields | str | None], BeforeValidator(_by_name)]
"""Each label, with its fields or a description."""


class Example(BaseModel):
    """A text with the answer that is wanted for it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str
    extractions: list[dict[str, Any]] = []
    """With `labels`: the `label`, `text` and fields of each thing to find."""
    values: dict[str, Any] = {}
    """With `fields`: the value of each."""


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Return the schema of an object in the strict form: all its keys required, and no others."""
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def checked_values(answer: Any, fields: Mapping[str, FieldSpec]) -> dict[str, Any]:
    """Return the value of every field in an object of an answer, or say what is wrong with it."""
    if not isinstance(answer, dict):
        raise MalformedAnswerError("it is not an object")
    for name, value in answer.items():
        if name not in fields and value is not None:
            raise MalformedAnswerError(f'it has a field "{name}" that was not asked for')
    return {name: field.checked(name, answer.get(name)) for name, field in fields.items()}
