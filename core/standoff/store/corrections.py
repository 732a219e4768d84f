"""A person's decision about a stored annotation."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from standoff.errors import StandoffError, suggest
from standoff.model.values import checked
from standoff.store.anchors import Anchor

Action: TypeAlias = Literal["add", "accept", "reject", "change", "check"]


class CorrectionError(StandoffError):
    """A decision that does not fit the store. `index` says which of those given it is, from 0."""

    index = 0


@dataclass(frozen=True, kw_only=True)
class Correction:
    """One decision. Give it to `Store.correct`, which fills in the rest.

    `Correction(document="a.txt", layer="Entity", start=0, end=7, action="reject")`
    """

    document: int | str
    """A document's number, id or file. The store gives back the id."""
    action: Action
    """What was decided.

    `add`: there is an annotation here, with these features, whatever a model says.
    `accept`: the annotation here is right. `reject`: there is none here.
    `change`: the annotation here has these features, or these bounds.
    `check`: the whole layer is right as it now stands.
    """
    layer: str | None = None
    """`check` may leave it out, for every layer that has labels or corrections."""
    start: int | None = None
    end: int | None = None
    features: Mapping[str, Any] = field(default_factory=dict)
    to: Sequence[int] | None = None
    """The new start and end, for `change`."""
    label: str | None = None
    """Which annotation is meant, where several have these bounds. For `add`, the label to give."""
    text: str | None = None
    """What the span covers. If it is given, a document that has other text there is refused."""
    source: str | None = None
    """The document's source, where several have its id."""
    author: str | None = None
    """By default, the user's login name."""
    created: str | None = None
    """The time, in UTC, as ISO 8601 writes it."""
    number: int | None = None
    """Its place in the store's log, by which it is undone."""
    placed: bool = True
    """False if its span cannot be found since the text was edited. It is then not applied."""
    undone: str | None = None
    """When it was undone."""
    anchor: Anchor | None = None
    """The quotation and context by which its span is found after an edit. The store makes it."""
    annotations: Sequence[Any] | None = None
    """For `check`, the start, end and features of each annotation that was checked."""

    def __post_init__(self) -> None:
        if self.action not in (actions := get_args(Action)):
            hint = suggest(str(self.action), actions)
            raise StandoffError(f'there is no action "{self.action}".{hint}')
        for name in ("document", "start", "end"):
            if isinstance(number := getattr(self, name), np.integer):
                object.__setattr__(self, name, int(number))
        if self.to is not None and _is_span(to := checked(self.to)):
            object.__setattr__(self, "to", tuple(to))
        if type(self.document) not in (int, str):
            raise StandoffError("`document` must be an id, a file or a number")
        for name in ("layer", "label", "text", "source", "author", "created", "undone"):
            if not isinstance(getattr(self, name), str | None):
                raise StandoffError(f"`{name}` must be a string")
        if not isinstance(self.features, Mapping):
            raise StandoffError('`features` must be an object, such as {"label": "ORG"}')
        object.__setattr__(self, "features", checked(self.features))
        if any(name.startswith("@") or not name for name in self.features):
            raise StandoffError('the name of a feature may not be empty, or start with "@"')
        if self.action != "check":
            self._check_span()
        elif (self.start, self.end, self.to, self.label) != (None,) * 4 or self.features:
            raise StandoffError('"check" is for a whole layer. For one annotation, use "accept".')
        elif self.annotations is not None and not _are_annotations(checked(self.annotations)):
            raise StandoffError("`annotations` must list a start, an end and features for each")

    @classmethod
    def from_json(cls, record: Any) -> "Correction":
        """Read a decision, or what `to_json` wrote. A number under `document` is an id."""
        if not isinstance(record, dict):
            raise StandoffError("a correction must be a JSON object")
        known = [each.name for each in fields(cls)]
        for key in record.keys() - {*known}:
            raise StandoffError(f'a correction has no key "{key}".{suggest(key, known)}')
        given: dict[str, Any] = {key: value for key, value in record.items() if value is not None}
        for key in sorted({"document", "action"} - given.keys()):
            raise StandoffError(f'a correction needs "{key}"')
        if type(record["document"]) is int:
            given["document"] = str(record["document"])
        if "anchor" in given:
            given["anchor"] = _anchor(given["anchor"])
        return cls(**given)

    def to_json(self) -> dict[str, Any]:
        """Return it as a JSON object, without the keys that have no value."""
        return {key: value for key, value in asdict(self).items() if value not in (None, {})}

    def _check_span(self) -> None:
        if not self.layer:
            raise StandoffError(f'"{self.action}" needs a `layer`')
        if not _is_span([self.start, self.end]):
            raise StandoffError(f'"{self.action}" needs whole numbers with 0 <= `start` <= `end`')
        if self.to is not None and not (self.action == "change" and _is_span(self.to)):
            raise StandoffError('`to` gives the new start and end of a "change", such as [12, 20]')
        if self.action == "change" and not (self.to or self.features):
            raise StandoffError('"change" needs `features`, or new bounds under `to`')


def _is_span(given: Any) -> bool:
    is_pair = isinstance(given, list | tuple) and list(map(type, given)) == [int, int]
    return is_pair and bool(0 <= given[0] <= given[1])


def _are_annotations(given: Any) -> bool:
    return isinstance(given, list) and all(
        type(each) is list and len(each) == 3 and _is_span(each[:2]) and type(each[2]) is dict
        for each in given
    )


def _anchor(given: Any) -> Anchor:
    from pydantic import TypeAdapter, ValidationError

    try:
        anchor = TypeAdapter(Anchor).validate_python(given)
        if all(len(pair) == 2 for pair in anchor.contexts):
            return anchor
    except ValidationError:
        pass
    raise StandoffError("`anchor` is not as `standoff corrections --json` wrote it")
