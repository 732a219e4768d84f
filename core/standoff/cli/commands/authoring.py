"""Commands for those who compose pipelines and write plugins."""

import shlex
from importlib.util import find_spec
from pathlib import Path
from textwrap import TextWrapper
from typing import Annotated

from typer import Argument, Option

from standoff.cli.commands.run import PipelineName
from standoff.cli.options import parse_settings
from standoff.cli.output import notice, show, show_json, show_table
from standoff.errors import StandoffError, suggest
from standoff.plugin import registry


def processors() -> None:
    """List the installed processors."""
    from standoff.pipeline.reference import descriptions

    show_table(["processor", "what it does"], ([d.name, d.headline] for d in descriptions()))


def pipelines() -> None:
    """List the installed pipelines."""
    from standoff.io.yaml_file import YamlFile

    files = {name: YamlFile.read(path) for name, path in registry.available("pipelines").items()}
    rows = ([name, file.data.get("description")] for name, file in files.items())
    show_table(["pipeline", "what it does"], rows)


def describe(
    name: Annotated[str, Argument(help="A processor, ./file.py:Name, or a pipeline.")],
) -> None:
    """Describe a processor or a pipeline."""
    from standoff.pipeline.origins import origin_named
    from standoff.pipeline.reference import Description

    is_pipeline = name in registry.offers("pipelines") or name.endswith((".yaml", ".yml"))
    if is_pipeline and name not in registry.offers("processors"):
        check(name)
        return
    known = [*registry.offers("processors"), *registry.offers("pipelines")]
    if name not in known and ".py" not in name and (hint := suggest(name, known)):
        raise StandoffError(f'there is no processor or pipeline "{name}".{hint}')
    found = Description.of(name, origin_named(name, Path()).kind)
    show(f"{found.name}: {found.text}\n")
    for fact, value in found.facts.items():
        show(f"{fact}: {value}")
    for each in found.parameters:
        show(f"\n{each.name} ({each.type}; {each.default})")
        if each.description:
            show(_indented(each.description, "    "))


def check(
    pipeline: PipelineName,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="STEP.PARAM=VALUE", help="Set a parameter.")
    ] = None,
) -> None:
    """Check a pipeline, and list its steps. No model loads."""
    from standoff.api import load
    from standoff.model.scope import spelt_out

    loaded = load(pipeline, parse_settings(settings))
    show(f"{loaded.name}: {loaded.description or 'no problems.'}\n")
    rows = (
        [
            step.name,
            "document" if index < loaded.document_steps else "cluster",
            "; ".join(sorted(map(str, step.conditions))),
            ", ".join(spelt_out(step.scope.writes)),
        ]
        for index, step in enumerate(loaded.steps)
    )
    show_table(["step", "works on", "when", "writes"], rows)


def copy_pipeline(
    name: Annotated[str, Argument(help="An installed pipeline.")],
    target: Annotated[Path | None, Argument(help="The new file. By default, NAME.yaml.")] = None,
) -> None:
    """Copy an installed pipeline, to edit it."""
    content, target = registry.find("pipelines", name).read_bytes(), target or Path(f"{name}.yaml")
    try:
        with target.open("xb") as file:
            file.write(content)
    except FileExistsError:
        advice = f"Name a new file: standoff copy-pipeline {name} FILE"
        raise StandoffError(f"{target} exists already. {advice}") from None
    notice(f"Wrote {target}. Check it with: standoff check {target}")


def schema() -> None:
    """Print a JSON Schema for pipeline files, for editors."""
    from standoff.pipeline.reference import pipeline_schema

    show_json(pipeline_schema())


def plugins() -> None:
    """List the installed plugins, and what each gives."""
    registry.available("processors")  # which finds any that cannot be imported
    for plugin in registry.plugins():
        given = {kind: ", ".join(plugin.gives(kind)) for kind in registry.KINDS}
        show(plugin)
        for kind, names in [*given.items(), ("BROKEN", plugin.problem)]:
            if names:
                show(_indented(names, f"  {kind}: "))
    for kind in registry.KINDS:
        for name in (name for name, claims in registry.offers(kind).items() if len(claims) > 1):
            try:
                registry.find(kind, name)
            except StandoffError as clash:
                show(f"CLASH: {clash}")


def new_plugin(
    name: Annotated[str, Argument(help="Its name, such as hedges. It is also the folder's.")],
) -> None:
    """Start a plugin package."""
    from standoff.cli.scaffold import create_plugin

    path = Path(name)
    pipeline, folder = create_plugin(path), shlex.quote(name if path.is_absolute() else f"./{path}")
    pip = "pip" if find_spec("pip") else "uv pip"  # or the `pip` on PATH is another environment's
    notice(
        f"Wrote {path}/. Install, test and run it:\n"
        f"  {pip} install -e {folder} pytest\n"
        f"  pytest {folder}\n"
        f"  standoff run {pipeline} INPUT\n"
        "  standoff query Cue"
    )


def _indented(text: str, start: str) -> str:
    return TextWrapper(96, start, "    ", break_on_hyphens=False).fill(text)
