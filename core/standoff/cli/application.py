"""The `standoff` command, put together from the commands that plugins give."""

import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from inspect import signature
from itertools import pairwise, zip_longest
from typing import Annotated, Any

from typer import Exit, Option, Typer

from standoff.cli.groups import flattened
from standoff.cli.help_page import SectionedCommand
from standoff.cli.options import Running
from standoff.cli.output import Notices, notice, show
from standoff.errors import StandoffError
from standoff.plugin import registry

STYLE: dict[str, Any] = {"rich_markup_mode": None, "no_args_is_help": True}
EXAMPLES = """\b
To begin:
  standoff summarize FOLDER
  standoff run extract FOLDER
  standoff query 'Entity[label=PERSON]' --count-by text

`standoff COMMAND --help` lists the options of a command.
"""
CLOSED_PIPE = 141
"""The status that shells give a program whose reader, such as `head`, has left."""


def run_command() -> None:
    """Run the command that the arguments name. A user's mistake gets a message and status 2."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # small products gain nothing from threads
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("standoff")
    log.handlers, log.propagate = [Notices()], False
    log.setLevel(logging.INFO)
    arguments = list(_with_bare_force(sys.argv[1:]))
    try:
        application(arguments[0] if arguments else "")(arguments, prog_name="standoff")
    except StandoffError as error:
        notice(error)
        for option, word in pairwise(arguments):
            if option == "--force" and os.path.exists(word) and _runs_a_pipeline(arguments[0]):  # noqa: PTH110
                notice(f'"{word}" was taken for a step. Put a bare --force after the inputs.')
        sys.exit(2)
    except OSError as error:
        notice(f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(2)
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer's 1 would mean failed documents
            sys.exit(CLOSED_PIPE)
        raise


def application(wanted: str) -> Typer:
    """Gather the plugins' commands. Only the wanted one gets its options, which takes time."""
    app = Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        epilog=EXAMPLES,
        context_settings={"help_option_names": ["-h", "--help"]},
        **STYLE,
    )
    # Flushed here, since Python would complain of a closed pipe as it exits.
    app.callback(result_callback=lambda *_, **__: sys.stdout.flush())(_standoff)
    offered, groups = registry.offers("commands"), {"": app}
    for name, claims in offered.items():
        group, _, word = name.rpartition(" ")
        if group not in groups:
            words = (other.split()[1] for other in offered if other.startswith(f"{group} "))
            groups[group] = Typer(help=f"{group.capitalize()} {' or '.join(words)}.", **STYLE)
            app.add_typer(groups[group], name=group)
        is_wanted = name.split()[0] == wanted
        command = flattened(registry.find("commands", name)) if is_wanted else lambda: None
        text = claims[0][1].__doc__ or ""
        headline = text.partition("\n\n")[0]
        groups[group].command(word, cls=SectionedCommand, help=text, short_help=headline)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"standoff {version('standoff')}")
        raise Exit


def _standoff(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Annotate, query and summarise documents."""


def _with_bare_force(arguments: Sequence[str]) -> Iterator[str]:
    """Give `--force` an empty value where no step follows it. Typer has no optional values.

    Any word is taken for a step, even a file's name, since a wrong guess could cost money.
    """
    runs = "--force" in arguments and _runs_a_pipeline(arguments[0])
    for argument, following in zip_longest(arguments, arguments[1:], fillvalue="-"):
        is_bare = runs and argument == "--force" and following.startswith("-")
        yield "--force=" if is_bare else argument


def _runs_a_pipeline(name: str) -> bool:
    """Tell whether a command takes the options of `Running`, among them `--force [STEP]`."""
    command = registry.available("commands").get(name)
    parameters = signature(command, eval_str=True).parameters.values() if command else ()
    return any(each.annotation is Running for each in parameters)
