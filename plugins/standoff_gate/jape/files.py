"""Reading the files of a grammar into phases, with their macros and templates."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, get_args

from standoff import StandoffError, suggest
from standoff.io import decode
from standoff_gate.jape.left_side import LeftSides, Macro
from standoff_gate.jape.syntax import JapeError, line_of, name_of, sections
from standoff_gate.jape.templates import Templates
from standoff_rules import Control

MAX_FILES = 1000
OPTIONS = ("control", "debug", "matchGroup", "negationGrouping")
SWITCHES = {"true": True, "yes": True, "y": True, "on": True}
SWITCHES |= {"false": False, "no": False, "n": False, "off": False}


class WrittenRule(NamedTuple):
    """The parse tree of a rule, with the macros and templates that were defined before it."""

    tree: Any
    macros: Mapping[str, Macro]
    templates: Templates


@dataclass
class WrittenPhase:
    """A phase as its file has it, with GATE's defaults."""

    name: str
    file: str
    input: list[str] = field(default_factory=list)
    control: Control = "brill"
    switches: dict[str, bool] = field(default_factory=dict)
    rules: list[WrittenRule] = field(default_factory=list)


class Event(NamedTuple):
    """A block of Java that GATE runs before or after a corpus, such as `ControllerStarted`."""

    name: str
    file: str
    line: int
    java: str


class Problems(list[str]):
    """The errors found in a grammar so far, each with its file and line."""

    @contextmanager
    def at(self, file: str, line: int, subject: str = "") -> Iterator[None]:
        """Note a fault and go on, so that one reading reports as many as it can."""
        try:
            yield
        except JapeError as error:
            self.append(f"{file}:{error.line}: {subject}{error}")
        except RecursionError:
            self.append(f"{file}:{line}: {subject}it nests too deep")

    def stop(self) -> None:
        """Raise one error that lists them all, if there are any."""
        if self:
            raise StandoffError("\n".join(dict.fromkeys(self)))


class GrammarFiles:
    """The phases of a `.jape` file, or of the files that its `Phases:` names.

    A macro or template stays defined in all later phases, as in GATE.
    """

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.paths: list[Path] = []
        self.phases: list[WrittenPhase] = []
        self.events: list[Event] = []
        self._encoding, self._problems = encoding, Problems()
        self._macros: dict[str, Macro] = {}
        self._templates = Templates()
        self._read(path, ())
        self._problems.stop()

    def _read(self, path: Path, including: tuple[Path, ...]) -> None:
        self.paths.append(path)
        file, phase = shown(path), None
        with self._problems.at(file, 1):
            found = sections(self._text(path))
            if not any(section.data in ("phase", "phases") for section in found):
                raise JapeError("a grammar needs `Phase: NAME`, or `MultiPhase:` and `Phases:`", 1)
            for section in found:
                with self._problems.at(file, line_of(section)):
                    if section.data == "phase":
                        self.phases.append(phase := WrittenPhase(str(section.children[0]), file))
                    elif section.data == "phases":
                        self._read_phases(section.children, (*including, path))
                    else:
                        self._section(section, phase, file)

    def _read_phases(self, names: list[Any], including: tuple[Path, ...]) -> None:
        for name in names:
            path = (including[-1].parent / (name.replace("\\", "/") + ".jape")).resolve()
            with self._problems.at(shown(including[-1]), line_of(name)):
                if path in including:
                    raise JapeError(f"{path.name} is a phase of itself", name)
                if not path.is_file():
                    hint = suggest(name, (other.stem for other in path.parent.glob("*.jape")))
                    raise JapeError(f'there is no file "{name}.jape".{hint}', name)
                if len(self.paths) >= MAX_FILES:
                    raise StandoffError(f"{shown(path)}: a grammar may have {MAX_FILES:,} files")
                self._read(path, including)

    def _section(self, section: Any, phase: WrittenPhase | None, file: str) -> None:
        children = section.children
        match section.data:
            case "event":
                name = children[0].rstrip(": \t\n")
                self.events.append(Event(name, file, line_of(section), str(children[1])))
            case "template":  # a copy, so that earlier rules keep the values that they saw
                self._templates = deepcopy(self._templates)
                self._templates.define(str(children[0]), children[1])
            case "macro":
                macro = Macro(children[1], self._macros, self._templates, file)
                if macro.is_pattern:  # so that a fault is reported where it stands
                    LeftSides(["Token"]).pattern(macro.body, macro.earlier, macro.templates)
                self._macros = {**self._macros, str(children[0]): macro}
            case "imports" | "multiphase":
                pass
            case _ if phase is None:
                raise JapeError("`Phase: NAME` must come first", section)
            case "input":
                phase.input += map(name_of, children)
            case "options":
                for option in children:
                    _set_option(phase, *option.children)
            case "rule":
                phase.rules.append(WrittenRule(section, self._macros, self._templates))

    def _text(self, path: Path) -> str:
        try:
            text = decode(path.read_bytes(), self._encoding)
        except OSError as error:
            raise StandoffError(f"{shown(path)}: {error.strerror}") from None
        except StandoffError:
            raise StandoffError(
                f"{shown(path)}: it is not {self._encoding or 'UTF-8'} text. Set `encoding`, such "
                "as windows-1252, or save it as UTF-8."
            ) from None
        return text.replace("\r\n", "\n").replace("\r", "\n")


def shown(path: Path) -> str:
    """Write a path from the working folder, if it lies below that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _set_option(phase: WrittenPhase, name: Any, value: Any) -> None:
    option = next((option for option in OPTIONS if option.lower() == name.lower()), None)
    if option is None:
        raise JapeError(f'there is no option "{name}".{suggest(name, OPTIONS)}', name)
    choices = get_args(Control) if option == "control" else SWITCHES
    if value.lower() not in choices:
        raise JapeError(f'{option} cannot be "{value}".{suggest(value, choices)}', value)
    if option == "control":
        phase.control = value.lower()
    else:
        phase.switches[option] = SWITCHES[value.lower()]
