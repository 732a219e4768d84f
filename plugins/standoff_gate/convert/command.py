"""`standoff convert`."""

import io
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from standoff import StandoffError, counted
from standoff.cli import one_line, show

if TYPE_CHECKING:
    from standoff_gate.convert.steps import Mapped


def convert(
    application: Annotated[Path, Argument(help="A saved GATE application: .gapp or .xgapp.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where to write the pipeline file.")],
    resources: Annotated[
        list[Path] | None,
        Option(metavar="FOLDER", help="A folder with the lists or grammars of a GATE plugin."),
    ] = None,
) -> None:
    """Turn a GATE application into a pipeline that uses its lists and grammars where they lie."""
    from standoff_gate.convert.application import resources as saved_resources
    from standoff_gate.convert.locations import Locations
    from standoff_gate.convert.steps import Conversion

    if application.suffix.lower() == ".jape":
        raise StandoffError(f"{application} needs no converting. Give it to the `jape` step.")
    if (target := out / f"{application.stem}.yaml").exists():
        raise StandoffError(f"{target} exists, and may hold your edits. Move it, or change --out.")
    for folder in (folder for folder in resources or () if not folder.is_dir()):
        raise StandoffError(f"{folder}: there is no such folder")
    locations = Locations(application.parent, resources or (), out)
    mapped = Conversion(saved_resources(application), locations).mapped
    show("\n".join(line for each in mapped for line in _report(each)))
    if not any(each.steps for each in mapped):
        raise StandoffError(f"{application}: none of its processing resources has a step here")
    out.mkdir(parents=True, exist_ok=True)
    with target.open("x", encoding="utf-8") as file:
        file.write(_pipeline(application, mapped))
    lost = sum(len(each.names) for each in mapped if each.is_lost)
    show(
        f"\nWrote {target}, without {counted(lost, 'resource')}." if lost else f"\nWrote {target}."
    )
    if any(each.java for each in mapped):
        show("It will not run until each Java action above is under `actions` or `skip_java`.")
    show(f"Check it with: standoff check {shlex.quote(str(target))}")


def _report(mapped: "Mapped") -> Iterator[str]:
    steps = ", ".join(step["use"] for step in mapped.steps)
    outcome = steps or ("NOT MAPPED" if mapped.is_lost else "no step")
    yield one_line(f"{', '.join(mapped.names)}: {outcome}")
    yield from (f"  {one_line(note)}" for note in mapped.notes)


def _pipeline(application: Path, mapped: Sequence["Mapped"]) -> str:
    """Write the pipeline file, with the report as its comments."""
    lines = [*_yaml({"description": f"The GATE application {application.name}."}), "steps:"]
    for each in mapped:
        lines += [f"  # {_printable(line)}" for line in _report(each)]
        for step in each.steps:
            parameters = {key: value for key, value in step.items() if key == "with"}
            others = {key: value for key, value in step.items() if key != "with"}
            lines += [f"  {line}" for line in _yaml([others | parameters])]
        if each.java:
            names = ", ".join(dict.fromkeys(action.name for action in each.java))
            lines += [f"      # actions: {{{each.java[0].name}: actions.py:FUNCTION}}"]
            lines += [f"      # skip_java: [{names}]"]
        lines.append("")
    return "\n".join(lines)


def _printable(line: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in line)


def _yaml(value: Any) -> list[str]:
    from ruamel.yaml import YAML

    yaml, stream = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.dump(value, stream)
    return stream.getvalue().replace("input_set:\n", "input_set: null\n").splitlines()
