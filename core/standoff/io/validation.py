"""Pydantic's complaints, reworded for the writer of a YAML file."""

from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from standoff.errors import suggest

PLAINER = {
    **dict.fromkeys(
        ["list_type", "tuple_type", "set_type", "frozen_set_type"],
        "it should be a list, such as [a, b]",
    ),
    "dict_type": "it should be a mapping, such as {a: b}",
}
"""Pydantic's messages name Python's types, which mean little to the writer of a YAML file."""


def faults(
    error: ValidationError, model: type[BaseModel], noun: str, stray_hint: str = ""
) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Reword a Pydantic `ValidationError`, yielding a path of keys and a message for each fault.

    A message lacks its subject, which the caller adds: `has no key "uses". Did you mean "use"?`
    `noun` is what the model's fields are called, such as "key" or "parameter". `stray_hint` is
    the advice for an unknown field that resembles no known one.
    """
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
            if stray_hint and "Did you mean" not in hint:
                hint = f" {stray_hint}"
            yield keys, f'has no {noun} "{name}".{hint}'
        elif each["type"] == "missing" and len(keys) == 1:
            if not any(f'"{name}"' in suggest(stray, known) for stray in strays):
                yield keys, f'needs the {noun} "{name}".'
        elif each["type"] == "model_type" and not keys:
            needed = (name for name, field in model.model_fields.items() if field.is_required())
            yield keys, f"should be a mapping, such as `{next(needed, known[0])}: ...`."
        elif keys:
            yield keys, f'has a bad "{name}": {message[:1].lower()}{message[1:].rstrip(".")}.'
        else:
            opening = "is wrong: " * (noun == "parameter")  # a plugin's message may take any form
            yield keys, f"{opening}{message.rstrip('.')}."
