"""The pipelines and commands that come with the core. They register as any plugin's do."""

from collections.abc import Callable
from importlib.resources import files
from importlib.resources.abc import Traversable

from standoff.plugin.hooks import hookimpl


@hookimpl
def standoff_pipelines() -> dict[str, Traversable]:
    """Give the built-in pipelines."""
    entries = files("standoff_pipelines").iterdir()
    return {
        each.name.removesuffix(".yaml"): each for each in entries if each.name.endswith(".yaml")
    }


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give the core's commands."""
    from standoff.cli.commands import authoring, contents, corrections, erasing
    from standoff.cli.commands.query import query
    from standoff.cli.commands.run import run
    from standoff.cli.commands.summaries import summaries, summarize

    return {
        "summarize": summarize,
        "summaries": summaries,
        "run": run,
        "query": query,
        "documents": contents.documents,
        "clusters": contents.clusters,
        "layers": contents.layers,
        "failures": contents.failures,
        "show": contents.show_document,
        "remove": erasing.remove,
        "prune": erasing.prune,
        "correct": corrections.correct,
        "corrections": corrections.corrections,
        "processors": authoring.processors,
        "pipelines": authoring.pipelines,
        "describe": authoring.describe,
        "check": authoring.check,
        "copy-pipeline": authoring.copy_pipeline,
        "schema": authoring.schema,
        "plugins": authoring.plugins,
        "new-plugin": authoring.new_plugin,
    }
