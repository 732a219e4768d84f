"""The entry point of the `standoff` command."""

import sys

from standoff.garbage_collection import collect_rarely

INTERRUPTED = 130
"""The status that shells give a program that Ctrl-C stops."""


def main() -> None:
    """Run the command line. Its imports are inside, so that Ctrl-C during them is quiet too."""
    collect_rarely()
    try:
        from standoff.cli.application import run_command

        run_command()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
