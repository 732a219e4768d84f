"""How a run is carried out."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from standoff.runner.report import Report


@dataclass(frozen=True)
class RunOptions:
    """By default, everything runs in the caller's process."""

    workers: int | None = 0
    """How many processes to start. With None, as many as help, and none for a small job."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers take the place of local ones."""
    force: Collection[str] = ()
    """Steps to run even if their stored results are current, or expensive."""
    replace_expensive: bool = False
    """Whether expensive results that are out of date may go."""
    dry_run: bool = False
    """Whether to report what would run, and change nothing."""
    progress: Callable[[Report], None] | None = None
