"""The `evaluate concepts` command."""

from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from standoff.cli import AsJson, parse_settings, show_json, show_table


def evaluate_concepts(
    paths: Annotated[
        list[Path], Argument(metavar="PYRAMID", help="DUCView .pyr files or folders.")
    ],
    pipeline: Annotated[str, Option(metavar="NAME", help="A pipeline's name or file.")] = "dedupe",
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="STEP.PARAM=VALUE", help="Set a parameter. Repeatable."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score concept graphs and redundancy removal against pyramid annotations."""
    from standoff import load
    from standoff_evaluate.concepts.comparison import compare
    from standoff_evaluate.concepts.pyramids import read_pyramids
    from standoff_evaluate.concepts.scores import Scores

    systems = compare(load(pipeline, parse_settings(settings)), read_pyramids(paths))
    if as_json:
        for system, scores in systems.items():
            show_json({"system": system, **asdict(scores)})
    else:
        rows = [
            [system, *(None if value is None else f"{value:.4f}" for value in astuple(scores))]
            for system, scores in systems.items()
        ]
        show_table(["system", *(field.name for field in fields(Scores))], rows)
