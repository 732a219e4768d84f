"""Finding the lists and grammars that a saved application names."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from standoff_gate.convert.application import Url

RELATIVE = "$relpath$"
ELSEWHERE = re.compile(r"\$\w+\$|\$sysprop:[^$]*\$|creole://[^/]*/|(?:jar:.*!|[a-z]+://[^/]*)/")
"""What starts the address of a file in GATE's own folders, in a plugin's archive or on the web."""


class Locations:
    """Where files lie, given the application's folder and any others that hold GATE's resources."""

    def __init__(self, home: Path, resources: Sequence[Path], out: Path) -> None:
        self._home, self._out = home.resolve(), out.resolve()
        self._resources = [folder.resolve() for folder in resources]

    def find(self, url: Url) -> Path:
        """Return the file that an address names or, if there is none, where one is expected.

        A file of a plugin, such as `resources/NE/main.jape`, may lie in the application's folder or
        in one of the resources, with or without the first folders of its path. It must keep its
        last, except in the resources, so that another `main.jape` is not taken for it.
        """
        if url.text.startswith(RELATIVE):
            return (self._home / unquote(url.text.removeprefix(RELATIVE))).resolve()
        if url.text.startswith("file:"):
            return Path(url2pathname(urlsplit(url.text).path))
        parts = PurePosixPath(unquote(ELSEWHERE.sub("", url.text, 1))).parts
        tails = [Path(*parts[first:]) for first in range(len(parts))]
        places = [folder / tail for folder in self._resources for tail in tails[:-1]]
        places += [self._home / tail for tail in tails[:-1]]
        places += [folder / tail for folder in self._resources for tail in tails[-1:]]
        return next((place for place in places if place.is_file()), Path(self._home, *parts))

    def written(self, path: Path) -> str:
        """Write a path for the pipeline file: from its folder, where that can be done."""
        try:
            return Path(os.path.relpath(path, self._out)).as_posix()
        except ValueError:  # it is on another drive
            return path.as_posix()
