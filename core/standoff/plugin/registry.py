"""The installed plugins, and what each one gives."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from traceback import extract_tb
from typing import Any, Literal, TypeAlias, get_args

import pluggy

from standoff.errors import StandoffError, explain, suggest
from standoff.plugin.hooks import Hooks

Kind: TypeAlias = Literal[
    "processors", "pipelines", "readers", "exporters", "groupers", "commands", "pages", "advice"
]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass
class Plugin:
    """One entry point. If it is broken, `problem` says how, and the others still work."""

    entry_point: EntryPoint
    problem: str | None = None
    _hooks: pluggy.PluginManager = field(default_factory=lambda: pluggy.PluginManager("standoff"))

    def __post_init__(self) -> None:
        self._hooks.add_hookspecs(Hooks)
        try:
            self._hooks.register(self.entry_point.load())
            self._hooks.check_pending()
        except (Exception, SystemExit) as error:
            self.problem = _located(error)

    def __str__(self) -> str:
        return f"{self.entry_point.name} ({self.distribution} {self.version})"

    @cached_property
    def distribution(self) -> str:
        """The name of the package that installed it."""
        return self.entry_point.dist.name if self.entry_point.dist else ""

    @cached_property
    def version(self) -> str:
        """The version of that package."""
        return self.entry_point.dist.version if self.entry_point.dist else ""

    @cached_property
    def is_released(self) -> bool:
        """Whether it came from a package index, so that its version stands for its code."""
        dist = self.entry_point.dist
        return bool(dist and dist.read_text("RECORD") and not dist.read_text("direct_url.json"))

    def gives(self, kind: Kind) -> dict[str, Any]:
        """Return its things of one kind, by name."""
        try:
            results = getattr(self._hooks.hook, f"standoff_{kind}")()
            return {name: thing for result in results for name, thing in result.items()}
        except (Exception, SystemExit) as error:
            self.problem = _located(error)
            return {}


@cache
def plugins() -> list[Plugin]:
    """Return every installed plugin."""
    return [Plugin(point) for point in sorted(entry_points(group="standoff"), key=str)]


@cache
def offers(kind: Kind) -> dict[str, list[tuple[Plugin, Any]]]:
    """Return each name of one kind, with every plugin that claims it."""
    claims: dict[str, list[tuple[Plugin, Any]]] = {}
    for plugin in plugins():
        for name, thing in plugin.gives(kind).items():
            claims.setdefault(name, []).append((plugin, thing))
    return dict(sorted(claims.items()))


def available(kind: Kind) -> dict[str, Any]:
    """Return the things of one kind that exactly one plugin gives, by name."""
    if kind != "processors":  # which alone are imported lazily, and so can fail
        return {name: claims[0][1] for name, claims in offers(kind).items() if len(claims) == 1}
    things = {}
    for name in offers(kind):
        with suppress(StandoffError):
            things[name] = find(kind, name)
    return things


def find(kind: Kind, name: str) -> Any:
    """Return one thing by name, or say why there is none."""
    claims, noun = offers(kind).get(name, []), kind.removesuffix("s")
    if len(claims) > 1:
        owners = " and ".join(str(plugin) for plugin, _ in claims)
        raise StandoffError(f'plugins {owners} each give a {noun} "{name}". Uninstall one.')
    if not claims:
        broken = "".join(f" Plugin {p} is broken: {p.problem}" for p in plugins() if p.problem)
        hint = (not broken and _mistaken(kind, name)) or suggest(name, offers(kind)) + broken
        raise StandoffError(f'there is no {noun} "{name}".{hint}')
    plugin, thing = claims[0]
    if kind != "processors" or not isinstance(thing, str):
        return thing
    try:
        return resolve_name(thing)
    except (Exception, SystemExit) as error:
        plugin.problem = _located(error)
        raise StandoffError(f"plugin {plugin} is broken: {plugin.problem}") from None


def is_offered_as(thing: Any, kind: type) -> bool:
    """Tell whether what a plugin gives is a class, or its `module:Class`, without importing it."""
    return thing is kind or thing == f"{kind.__module__}:{kind.__qualname__}"


def _located(error: BaseException) -> str:
    """Explain an error, with its file and line if a plugin's module or hook raised it."""
    last = extract_tb(error.__traceback__)[-1]
    is_in_a_module = last.name == "<module>" or last.name.startswith("standoff_")
    return explain(error) + f" ({last.filename}:{last.lineno})" * is_in_a_module


def _mistaken(kind: Kind, name: str) -> str:
    """Give advice if a pipeline was named in a processor's place, or the other way round."""
    if kind == "processors" and name in offers("pipelines"):
        return f" It is a pipeline: write `include: {name}`."
    if kind == "pipelines" and name in offers("processors"):
        return f" It is a processor: write `use: {name}` in a pipeline file."
    return ""
