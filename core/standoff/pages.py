"""Results as HTML, drawn by whichever plugin gives `standoff_pages`."""

import os
import shutil
from html import escape
from pathlib import Path
from typing import Any

from standoff.errors import StandoffError
from standoff.plugin import registry

SIGNATURE = b"<!-- Written by Standoff, which may write over it. -->\n"


def page(name: str, *things: Any) -> str:
    """Return one self-contained page: a `document`, `hits`, `summaries` or `dedupe`."""
    return str(registry.find("pages", name)(*things))


def write_page(path: Path, name: str, *things: Any) -> None:
    """Save a page, over an earlier one if need be but never over another file."""
    html = page(name, *things).encode()
    try:
        if _holds_other_data(path):
            raise StandoffError(f"{path} exists and is not a Standoff page. Choose another name.")
        _replace(path, SIGNATURE + html)
    except OSError as error:
        raise StandoffError(f"cannot write {path}: {error.strerror}") from None


def notebook_html(name: str, *things: Any) -> str:
    """Return a page for `_repr_html_`, in a frame so that it and the notebook cannot meet."""
    return (
        f'<iframe title="{name}" sandbox="allow-scripts" srcdoc="{escape(page(name, *things))}" '
        'style="width:100%;height:30rem;border:0;resize:vertical"></iframe>'
    )


def _replace(path: Path, content: bytes) -> None:
    """Write a file whole or not at all. A device or pipe, such as /dev/stdout, is written to."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _holds_other_data(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) not in (b"", SIGNATURE)
