"""The `--help` page of a command."""

from collections import defaultdict
from typing import Any

from typer.core import TyperArgument, TyperCommand


class SectionedCommand(TyperCommand):
    """Lists a command's own options first, and then each shared set under its heading.

    The heading is the option's `rich_help_panel`, which Typer's plain help ignores.
    """

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Name the arguments as manuals do: `PIPELINE [INPUT]...`."""
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return ["[OPTIONS]", *map(_usage, arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Write each section that has entries."""
        sections = defaultdict[str, list[tuple[str, str]]](list, Arguments=[], Options=[])
        for each in self.get_params(ctx):
            if isinstance(each, TyperArgument):
                sections["Arguments"].append((_name(each), each.help or ""))
            elif entry := each.get_help_record(ctx):
                sections[getattr(each, "rich_help_panel", None) or "Options"].append(entry)
        for heading, entries in sections.items():
            if entries:
                with formatter.section(heading):
                    formatter.write_dl(entries)


def _name(argument: TyperArgument) -> str:
    return argument.metavar or str(argument.name).upper()


def _usage(argument: TyperArgument) -> str:
    name = _name(argument) if argument.required else f"[{_name(argument)}]"
    return f"{name}..." if argument.nargs == -1 else name
