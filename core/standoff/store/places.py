"""Where documents come from: a source and an id, and the file on disk that holds them.

A source starts with a file's absolute path, and may go on: `news.jsonl#cluster` for a cluster's
member, `news.jsonl (2)` for a record whose id is taken, `news.zip/a.txt` for a file in an archive.
"""

import os
import re
from functools import lru_cache
from typing import NamedTuple

REPEAT = re.compile(r" \(\d+\)$")
GONE = re.compile(r" \(gone \d+\)$")
NUMBERED = re.compile(r"(?P<file>[^/]+):\d+$")
NUMBERED_CLUSTER = re.compile(r"(?P<source>.*)#(?P<id>.*:\d+)$")


class Place(NamedTuple):
    """What identifies a document."""

    source: str
    id: str

    @property
    def is_whole_file(self) -> bool:
        """Whether its id is just its file's name, as `a.txt` is."""
        return _is_name_of(self.source, GONE.sub("", self.id).rpartition("/")[2])

    @property
    def is_numbered(self) -> bool:
        """Whether it, or its cluster, is a record with no id, which is named as `news.jsonl:3`."""
        found = NUMBERED.search(GONE.sub("", self.id)) if ":" in self.id else None
        if found and _is_name_of(self.source, found["file"]):
            return True
        cluster = NUMBERED_CLUSTER.match(self.source) if "#" in self.source else None
        return bool(cluster and Place(cluster["source"], cluster["id"]).is_numbered)

    def plain(self) -> "Place":
        """Turn an id such as `in/a.txt` into `a.txt`. The folders depend on a run's input."""
        if "/" in self.id and (self.is_numbered or self.is_whole_file):
            return Place(self.source, self.id.rpartition("/")[2])
        return self

    def set_aside(self, number: int) -> "Place":
        """Rename `news.jsonl:3` to `news.jsonl:3 (gone 17)`, so that another can be third."""
        return Place(self.source, f"{GONE.sub('', self.id)} (gone {number})")


def file_of(source: str) -> str:
    """Return the existing file that a source starts with, or "" if there is none."""
    if not os.path.isabs(source):  # noqa: PTH117
        return ""
    ends = [found.start() for found in re.finditer(r"#| \(\d+\)|[/\\]", source)]
    starts = (source[:end] for end in reversed([*ends, len(source)]))
    return next(filter(os.path.isfile, starts), "")


def is_gone(path: str) -> bool:
    """Tell whether a full path surely does not exist. One that cannot be checked is not gone."""
    try:
        os.stat(path)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return os.path.isabs(path)  # noqa: PTH117
    except (OSError, ValueError):
        pass
    return False


@lru_cache(maxsize=64)
def _is_name_of(source: str, name: str) -> bool:
    """Tell whether `name` is that of the source's file, or of a file compressed in it."""
    base = source.replace(os.sep, "/").rpartition("/")[2]
    return name == base or ("." in name and name == base.rpartition(".")[0])
