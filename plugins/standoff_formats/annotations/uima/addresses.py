"""The layer and row that each `xmi:id` of a view has become."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, count

import numpy as np

from standoff.model import Links, Ref

NULL = "0"


class Addresses:
    """Resolves ids to rows, and remembers those that lead nowhere."""

    def __init__(self, ids_by_layer: Mapping[str, Sequence[str]]) -> None:
        self.missing: list[str] = []
        self._layers = list(ids_by_layer)
        self._firsts = [0, *accumulate(map(len, ids_by_layer.values()))]
        self._places: dict[str | None, int] = {None: -1, NULL: -1}
        self._places.update(zip(chain.from_iterable(ids_by_layer.values()), count()))

    def find(self, id: str) -> Ref | None:
        """Return the row that has an id."""
        if id not in self._places:
            self.missing.append(id)
        if (place := self._places.get(id, -1)) < 0:
            return None
        layer = bisect_right(self._firsts, place) - 1
        return Ref(self._layers[layer], place - self._firsts[layer])

    def links(self, ids: Sequence[str | None]) -> Links | None:
        """Resolve a whole column at once, if all its ids lead into one layer."""
        places = np.array([self._places.get(id, -2) for id in ids])
        layer = bisect_right(self._firsts, places.max()) - 1
        if layer < 0 or (places[places != -1] < self._firsts[layer]).any():
            return None
        return Links(self._layers[layer], np.maximum(places - self._firsts[layer], -1))
