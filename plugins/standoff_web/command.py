"""The `serve` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from standoff import StandoffError
from standoff.cli import StoreOption, notice, show


def serve(
    *,
    edit: Annotated[bool, Option("--edit", help="Allow annotations to be corrected.")] = False,
    layer: Annotated[
        str | None,
        Option(metavar="NAME", help="The layer to correct; it may be new. By default, Entity."),
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="A,B,C", help="That layer's labels for the keys 1 to 9.")
    ] = None,
    author: Annotated[
        str | None, Option(metavar="NAME", help="Who corrects. By default, your login name.")
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port. 0 takes any that is free.")
    ] = 0,
    where: StoreOption,
) -> None:
    """Show the store in a browser on this machine, and with --edit, correct it there."""
    from standoff_web.editing.editor import Editor, default_layer
    from standoff_web.params import comma_list
    from standoff_web.server import Viewer

    if (layer or labels or author) and not edit:
        raise StandoffError("--layer, --labels and --author are for correcting. Give --edit too.")
    editor = None
    if edit:
        with where.open() as store:
            editor = Editor(layer or default_layer(store), comma_list(labels or ""), author)
    viewer = Viewer(Path(where.store), port, editor)
    show(viewer.address)
    verb = "correct" if edit else "see"
    notice(f"Open that address to {verb} {where.store}. Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        viewer.run()
