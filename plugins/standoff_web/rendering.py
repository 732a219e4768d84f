"""Templates, and the styles and scripts that every page carries inside it."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from standoff import counted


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
    environment.globals["asset"] = _asset
    environment.filters |= {"number": _number, "counted": counted}
    return environment


@cache
def _asset(*names: str) -> Asset:
    folder = files(__package__) / "static"
    source = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Asset(Markup(source), f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'")


def _number(value: Any) -> Any:
    if type(value) is float:
        return f"{value:,.3f}" if abs(value) >= 0.001 or not value else f"{value:.2g}"
    return f"{value:,}" if type(value) is int else value
