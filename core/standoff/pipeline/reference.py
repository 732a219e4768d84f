"""What processors say about themselves, for help, docs and editors."""

from collections.abc import Iterator
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any

import orjson
from pydantic import ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import to_jsonable_python

from standoff.pipeline.schema import Entry, PipelineFile
from standoff.plugin import registry
from standoff.processor.base import BaseProcessor, ClusterProcessor


class LenientSchema(GenerateJsonSchema):
    """Describes a parameter that JSON cannot express, such as a function, as any value."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
        """Return the schema that admits everything."""
        return {}


@dataclass(frozen=True)
class Parameter:
    """One field of a processor."""

    name: str
    type: str
    default: str
    description: str


@dataclass(frozen=True)
class Description:
    """A processor, with its default parameters."""

    name: str
    text: str
    facts: dict[str, str]
    parameters: list[Parameter]

    @property
    def headline(self) -> str:
        """The first paragraph of its docstring."""
        return " ".join(self.text.partition("\n\n")[0].split())

    @classmethod
    def of(cls, name: str, kind: type[BaseProcessor]) -> "Description":
        """Describe a class."""
        facts = {"works on": "a cluster" if issubclass(kind, ClusterProcessor) else "a document"}
        for declared in ("reads", "writes", "languages"):
            if names := _declared(kind, declared):
                facts[declared] = names
        if kind.expensive:
            facts["expensive"] = "stored results are replaced only with --force"
        return cls(name, cleandoc(kind.__doc__ or ""), facts, list(_parameters(kind)))


def descriptions() -> list[Description]:
    """Describe every installed processor."""
    return [Description.of(*each) for each in registry.available("processors").items()]


def pipeline_schema() -> dict[str, Any]:
    """Return a JSON Schema for pipeline files, with the parameters of installed processors."""
    kinds = registry.available("processors")
    models = [Entry, *kinds.values()]
    references, schema = models_json_schema(
        [(model, "validation") for model in models], schema_generator=LenientSchema
    )
    entry = schema["$defs"]["Entry"]
    for key, names in (("use", kinds), ("include", registry.available("pipelines"))):
        entry["properties"][key]["anyOf"] = [{"enum": list(names)}, {"pattern": "[./]"}]
    entry["oneOf"] = [{"required": ["use"]}, {"required": ["include"]}]
    entry["allOf"] = [
        {
            "if": {"properties": {"use": {"const": name}}, "required": ["use"]},
            "then": {"properties": {"with": references[kind, "validation"]}},
        }
        for name, kind in kinds.items()
    ]
    top = PipelineFile.model_json_schema()
    top["properties"]["steps"]["items"] = references[Entry, "validation"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, **schema}


def _declared(kind: type[BaseProcessor], name: str) -> str:
    try:
        return ", ".join(getattr(kind(), name))
    except ValidationError:
        unset = kind.model_construct()  # with its defaults, and without the required parameters
    try:
        return ", ".join(getattr(unset, name))
    except Exception:
        return "what its parameters name"


def _parameters(kind: type[BaseProcessor]) -> Iterator[Parameter]:
    schema = kind.model_json_schema(schema_generator=LenientSchema)
    for name, field in kind.model_fields.items():
        default = "required" if field.is_required() else "secret" if field.exclude else ""
        if not default:
            value = field.get_default(call_default_factory=True)
            listed = sorted(value) if isinstance(value, set | frozenset) else value
            default = orjson.dumps(to_jsonable_python(listed, fallback=repr)).decode()
        kind_name = _type(schema["properties"][field.alias or name], schema.get("$defs", {}))
        description = " ".join((field.description or "").split())
        yield Parameter(field.alias or name, kind_name, default, description)


def _type(schema: dict[str, Any], definitions: dict[str, Any]) -> str:
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if "anyOf" in schema:
        options = (_type(each, definitions) for each in schema["anyOf"])
        return " or ".join(dict.fromkeys(each for each in options if each != "null"))
    if "enum" in schema:
        return " or ".join(map(str, schema["enum"]))
    if schema.get("type") == "array":
        return f"list of {_type(schema.get('items', {}), definitions)}"
    is_path = schema.get("format", "").endswith("path")
    return "path" if is_path else str(schema.get("type", "any")).replace("object", "mapping")
