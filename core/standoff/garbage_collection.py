"""Settings of Python's garbage collector for Standoff's own processes: commands and workers."""

import atexit
import gc
import sys

THRESHOLD = 50_000
"""New objects between collections. A batch makes many and few cycles, so Python's 700 is waste."""

MANY_MODULES = 30
"""If this many were imported since the last collection, most new objects are theirs."""


def collect_rarely() -> None:
    """Collect less often, and never search what imports made, since that lives to the end.

    Searching it takes a fifth of a short command's time.
    """
    modules = 0

    def freeze_imports(phase: str, _: object) -> None:
        nonlocal modules
        if phase == "start" and len(sys.modules) >= modules + MANY_MODULES:
            gc.freeze()
        modules = len(sys.modules)

    gc.set_threshold(THRESHOLD)
    gc.callbacks.append(freeze_imports)
    atexit.register(gc.freeze)  # which spares the collection at exit
