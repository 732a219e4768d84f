"""The form of a pipeline file."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

Scalar: TypeAlias = str | int | float | bool | None
Values: TypeAlias = Scalar | list[Scalar]
Negation: TypeAlias = Annotated[dict[Literal["not"], Values], Field(min_length=1)]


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
