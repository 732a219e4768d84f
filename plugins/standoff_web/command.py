"""The `serve` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from standoff.cli import StoreOption, notice, show


def serve(
    *,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port. 0 takes any that is free.")
    ] = 0,
    where: StoreOption,
) -> None:
    """Show the store in a browser on this machine."""
    from standoff_web.server import Viewer

    viewer = Viewer(Path(where.store), port)
    show(viewer.address)
    notice(f"Open that address to see {where.store}. Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        viewer.run()
