"""The work that is sent to a process, and what comes back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Output
from standoff.processor.calls import AnswerCache
from standoff.store.corrector import Edit

Encoder = Callable[[Document | Cluster, Output], Any]


@dataclass(slots=True)
class Task:
    """What is to be done to one document or cluster. Steps go by their places in the pipeline."""

    subject: Document | Cluster
    steps: Sequence[int]
    reused: dict[int, Output] = field(default_factory=dict)
    edits: Sequence[Edit] = ()
    """The document's corrections."""
    paid: "dict[int, dict[str, Result]]" = field(default_factory=dict)
    """For each expensive step, its kept results of this text, by a digest of what it read."""
    paid_before: set[int] = field(default_factory=set)
    """The expensive steps that may not run again without `--force`."""
    has_failed: bool = False
    """Whether it failed in the last run, so that it must not spoil an expensive batch."""

    def continued(self, steps: Sequence[int], so_far: "Outcome") -> "Task":
        """Return the task of running some later steps on what the earlier ones made."""
        made = {index: result.output for index, result in so_far.results.items()}
        return replace(self, steps=steps, reused=self.reused | made)


@dataclass(slots=True)
class Job:
    """Tasks that go to one process together."""

    tasks: list[Task]
    encoder: Encoder | None = None
    """Puts output in the store's form, so that the one process that writes has little to do."""
    wants_output: bool = True
    set_up: Sequence[int] = ()
    """Steps to set up although no task needs them."""
    answers: Mapping[int, AnswerCache] = field(default_factory=dict)
    """The kept answers of each `async` step. They never leave the process that has the store."""


@dataclass(slots=True)
class Result:
    """What one step made of one subject."""

    output: Output
    notices: list[str]
    encoded: Any = None
    input: str = ""
    """For an expensive step, a digest of what it read."""
    is_reused: bool = False
    """Whether it had been paid for already."""


@dataclass(slots=True)
class Outcome:
    """The results of a task, up to the step that failed, if one did."""

    results: dict[int, Result] = field(default_factory=dict)
    failure: tuple[int, str] | None = None


@dataclass(slots=True)
class Done:
    """The outcome of each task of a job, and the seconds and usage of each step."""

    outcomes: list[Outcome]
    seconds: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    usage: dict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add_costs(self, other: "Done") -> None:
        """Add the seconds and usage of another job."""
        for index, seconds in other.seconds.items():
            self.seconds[index] += seconds
        for index, usage in other.usage.items():
            self.usage[index].update(usage)
