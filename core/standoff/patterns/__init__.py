"""The pattern language, and the one matcher behind queries, rules and the viewer.

`Pattern.find` gives `Hits`, which is all that most code needs. A rule engine, which must choose
among overlapping matches, makes a `Batch` and calls `match_all` for a `MatchSet` of each pattern.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
