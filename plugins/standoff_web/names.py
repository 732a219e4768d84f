"""Names by which a reader can tell documents apart."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePath
from typing import TypeAlias

Place: TypeAlias = tuple[str, str]
"""A document's source and id, which together identify it."""

MAX_LENGTH = 40
HEAD = 12
"""A name that is too long keeps this much of its start. Most differ at the end, which gets more."""


def distinct_names(places: Iterable[Place]) -> dict[Place, str]:
    """Name each document by its id, with as much of its source as sets it apart from the others.

    `/a/2023/report.txt` and `/a/2024/report.txt` become `2023/report.txt` and `2024/report.txt`.
    Long names lose their middle, unless they would then read alike.
    """
    sources = defaultdict(list)
    for source, id in dict.fromkeys(places):
        sources[id].append(source)
    names = {}
    for id, rivals in sources.items():
        for source, ending in zip(rivals, _endings(rivals), strict=True):
            whole = ending if ending.endswith(id) else f"{id} ({ending})"
            names[source, id] = (id or source or "(no id)") if len(rivals) == 1 else whole
    alike = Counter(map(_shortened, names.values()))
    return {
        place: short if alike[short := _shortened(name)] == 1 else name
        for place, name in names.items()
    }


def _endings(sources: Collection[str]) -> list[str]:
    """Keep the fewest last steps of some paths with which they all differ."""
    paths = [PurePath(source).parts for source in sources]
    for depth in range(1, max(map(len, paths)) + 1):
        endings = [PurePath(*steps[-depth:]).as_posix() for steps in paths]
        if len(set(endings)) == len(endings):
            return endings
    return list(sources)


def _shortened(name: str) -> str:
    return name if len(name) <= MAX_LENGTH else f"{name[:HEAD]}…{name[HEAD + 1 - MAX_LENGTH :]}"
