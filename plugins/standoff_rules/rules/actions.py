"""Python actions: functions that a rule calls with each match on which it fires."""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from traceback import extract_tb
from typing import Any, TypeAlias

from standoff import StandoffError, explain, suggest
from standoff_rules.rules.rule_match import RuleMatch

Function: TypeAlias = Callable[[RuleMatch], object]


@dataclass(frozen=True)
class Action:
    """A function of a match, and the layers that it looks up and that it changes."""

    function: Function
    reads: Sequence[str] = ()
    writes: Sequence[str] = ()

    def __call__(self, match: RuleMatch) -> None:
        """Act on one match."""
        match.reads, match.writes = self.reads, self.writes
        self.function(match)


def action(
    *, reads: Sequence[str] | str = (), writes: Sequence[str] | str = ()
) -> Callable[[Function], Action]:
    """Declare a function that a rule may call with its `RuleMatch`.

    `writes` are the layers that it adds to, removes from or sets features on. `reads` are any that
    it looks up with `within`, `covering` or `overlapping`.

        @action(writes=["Person"])
        def person(match):
            match.add("Person", "who", surname=match["who"][-1].text)
    """
    listed = [(names,) if isinstance(names, str) else tuple(names) for names in (reads, writes)]
    return lambda function: Action(function, *listed)


def split_reference(reference: str) -> tuple[Path, str]:
    """Split `actions.py:person` into the file and the function's name."""
    file, _, name = reference.rpartition(":")
    if not (file.endswith(".py") and name.isidentifier()):
        raise StandoffError(f'"{reference}" must name a file and a function, as actions.py:person')
    return Path(file).expanduser(), name


def load_action(path: Path, name: str) -> Action:
    """Return the action of some name in a Python file, which is run again if it has changed."""
    try:
        defined = _definitions(path, path.read_bytes())
    except OSError as error:
        raise StandoffError(f"{error.filename}: {error.strerror}") from None
    except (Exception, SystemExit) as error:
        raise StandoffError(f"{path.name} cannot be run. {_located(error, path)}") from None
    if name not in defined:
        known = [key for key, value in defined.items() if isinstance(value, Action)]
        raise StandoffError(f'{path.name} defines no "{name}".{suggest(name, known)}')
    if not isinstance(found := defined[name], Action):
        raise StandoffError(
            f'"{name}" in {path.name} needs `@action(writes=[...])`, from standoff_rules'
        )

    def call(match: RuleMatch) -> None:
        try:
            found.function(match)
        except Exception as error:
            raise StandoffError(f'action "{name}": {_located(error, path)}') from None

    return Action(call, found.reads, found.writes)


@cache
def _definitions(path: Path, content: bytes) -> dict[str, Any]:
    """Run a file and return its globals. `content` is only for the cache's key."""
    return runpy.run_path(str(path))


def _located(error: BaseException, path: Path) -> str:
    lines = [one.lineno for one in extract_tb(error.__traceback__) if one.filename == str(path)]
    return explain(error) + (f" ({path.name}:{lines[-1]})" if lines else "")
