"""The form of a pipeline file, and messages for what does not fit it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from standoff.errors import suggest

Scalar: TypeAlias = str | int | float | bool | None
Values: TypeAlias = Scalar | list[Scalar]
Negation: TypeAlias = Annotated[dict[Literal["not"], Values], Field(min_length=1)]

PLAINER = {
    **dict.fromkeys(
        ["list_type", "tuple_type", "set_type", "frozen_set_type"],
        "it should be a list, such as [a, b]",
    ),
    "dict_type": "it should be a mapping, such as {a: b}",
}
"""Pydantic's messages name Python's types, which mean little to the writer of a YAML file."""


class Entry(BaseModel):
    """One step, or another pipeline's steps."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    use: str | None = Field(None, description="A processor's name, or ./file.py:Name.")
    include: str | None = Field(None, description="Another pipeline's name or path.")
    name: str | None = Field(None, description="The step's name. By default, the processor's.")
    with_: dict[str, Any] | None = Field(
        None, alias="with", description="Parameters. For an include, each is step.parameter."
    )
    rename: dict[str, str] | None = Field(None, description="New names for layers.")
    when: dict[str, Values | Negation] | None = Field(
        None, description="For each metadata key: a value, a list of values, or either under `not`."
    )

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.use is None) == (self.include is None):
            raise ValueError("needs either `use:` or `include:`")
        if self.include and self.name:
            raise ValueError("is an include, which takes no `name:`")
        return self


class PipelineFile(BaseModel):
    """A Standoff pipeline."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    description: str | None = Field(None, description="What it does.")
    steps: list[Any]


def faults(
    error: ValidationError, model: type[BaseModel], noun: str
) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Yield the keys that lead to each bad value, and the rest of a sentence about it."""
    known = [field.alias or name for name, field in model.model_fields.items()]
    errors = error.errors(include_url=False)
    strays = [str(e["loc"][0]) for e in errors if e["type"] == "extra_forbidden"]
    seen = set()
    for each in errors:
        keys, message = each["loc"], each["msg"].removeprefix("Value error, ")
        message = PLAINER.get(each["type"], message)
        name = str(keys[0]) if keys else ""
        if name in seen:  # each member of a union has its own complaint
            continue
        seen.add(name)
        if each["type"] == "extra_forbidden" and len(keys) == 1:
            hint = suggest(name, known)
            if model is Entry and "Did you mean" not in hint:
                hint = " Parameters go under `with:`."
            yield keys, f'has no {noun} "{name}".{hint}'
        elif each["type"] == "missing" and len(keys) == 1:
            if not any(f'"{name}"' in suggest(stray, known) for stray in strays):
                yield keys, f'needs the {noun} "{name}".'
        elif each["type"] == "model_type" and not keys:
            yield keys, f"should be a mapping, such as `{known[0]}: ...`."
        elif keys:
            yield keys, f'has a bad "{name}": {message[:1].lower()}{message[1:].rstrip(".")}.'
        else:
            opening = "is wrong: " * (noun == "parameter")  # a plugin's message may take any form
            yield keys, f"{opening}{message.rstrip('.')}."
