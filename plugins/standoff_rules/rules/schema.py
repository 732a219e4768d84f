"""The keys of a rule file, as pydantic models."""

from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from standoff_rules.declarations import OneOrMore

Control: TypeAlias = Literal["appelt", "brill", "all", "first", "once"]
"""The control style of a phase: which of the rules that match at a place fire."""

MATCH = "match"
"""The name by which a rule refers to all that its pattern matched."""


class Form(BaseModel):
    """A mapping in the file. Nested ones are validated separately, for clearer messages."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class WriteForm(Form):
    """An annotation that a rule makes."""

    layer: str = Field(min_length=1)
    span: OneOrMore[str] = Field(default=[MATCH], min_length=1)
    features: dict[str, Any] = {}
    links: dict[str, str] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, written: Any) -> Any:
        if isinstance(written, dict) and "label" in written:
            raise ValueError("takes a label as a feature: `features: {label: ...}`")
        return {"layer": written} if isinstance(written, str) else written


class RuleForm(Form):
    """A pattern, and what to do where it matches."""

    name: str
    match: str
    priority: int = 0
    write: OneOrMore[Any] = []
    remove: OneOrMore[str] = []
    python: OneOrMore[str] = []

    @field_validator("match", mode="before")
    @classmethod
    def _is_text(cls, written: Any) -> Any:
        if isinstance(written, list | dict):  # as YAML reads a pattern of spaCy's or of JAPE's
            raise ValueError("write it as one string, such as Token[text=New] Token[pos=PROPN]")
        return written


class PhaseForm(Form):
    """Rules that compete in one pass over the text."""

    name: str | None = None
    control: Control = "appelt"
    scope: str = "Sentence"
    input: OneOrMore[str] | None = None
    rules: list[Any] = Field(min_length=1)
    drop: OneOrMore[str] = []


class FileForm(Form):
    """The whole file. With one phase, that phase's keys may stand at the top."""

    description: str | None = None
    macros: dict[str, str] = {}
    reads: OneOrMore[str] = []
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
