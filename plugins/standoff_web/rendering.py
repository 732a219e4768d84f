"""Templates, and the styles and scripts that every page carries inside it."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from standoff import counted
from standoff_web.params import changed
from standoff_web.spelling import direction, number, spelt, visible


@dataclass(frozen=True)
class Asset:
    """A style sheet or script. A page's security policy admits it by hash, and nothing else."""

    source: Markup
    hash: str


def render(template: str, /, *, served: bool = False, **context: Any) -> str:
    """Fill a template. A page that is not `served` has no links, since it stands alone."""
    return _environment().get_template(f"{template}.html").render(served=served, **context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"asset": _asset, "changed": changed}
    filters = (counted, direction, number, spelt, visible, script_json)
    environment.filters |= {each.__name__: each for each in filters}
    return environment


@cache
def _asset(*names: str) -> Asset:
    folder = files(__package__) / "static"
    source = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Asset(Markup(source), f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'")


def script_json(value: Any) -> Markup:
    """Write JSON for a script element, in which no text can then end the element."""
    return Markup(orjson.dumps(value).decode().replace("<", r"\u003c"))
