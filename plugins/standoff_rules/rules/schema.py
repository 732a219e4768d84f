"""The form of a rule file."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Control: TypeAlias = Literal["appelt", "brill", "all", "first", "once"]
"""The control style of a phase: which of the rules that match at a place fire."""

MATCH = "match"
"""The name by which a rule refers to all that its pattern matched."""


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Names: TypeAlias = Annotated[list[str], BeforeValidator(_listed)]


class Form(BaseModel):
    """A mapping in the file. What nests in it is checked by itself, for the sake of messages."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class WriteForm(Form):
    """An annotation that a rule makes."""

    layer: str = Field(min_length=1)
    span: Names = Field(default=[MATCH], min_length=1)
    features: dict[str, Any] = {}
    links: dict[str, str] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, written: Any) -> Any:
        return {"layer": written} if isinstance(written, str) else written


class RuleForm(Form):
    """A pattern, and what to do where it matches."""

    name: str
    match: str
    priority: int = 0
    write: Annotated[list[Any], BeforeValidator(_listed)] = []
    remove: Names = []
    python: Names = []


class PhaseForm(Form):
    """Rules that compete in one pass over the text."""

    name: str | None = None
    control: Control = "appelt"
    scope: str = "Sentence"
    input: Names | None = None
    rules: list[Any] = Field(min_length=1)
    drop: Names = []


class FileForm(Form):
    """The whole file. With one phase, that phase's keys may stand at the top."""

    description: str | None = None
    macros: dict[str, str] = {}
    reads: Names = []
    phases: list[Any] = []
    control: Any = None
    scope: Any = None
    input: Any = None
    rules: Any = None

    @property
    def only_phase(self) -> dict[str, Any]:
        """The keys of a phase that stand at the top."""
        return self.model_dump(include={"control", "scope", "input", "rules"}, exclude_unset=True)

    @model_validator(mode="after")
    def _has_phases(self) -> Self:
        if not self.phases and self.rules is None:
            raise ValueError("needs `rules:`, or `phases:` that have them")
        if self.phases and self.only_phase:
            raise ValueError(f"has `phases:`, so `{next(iter(self.only_phase))}:` belongs in each")
        return self
