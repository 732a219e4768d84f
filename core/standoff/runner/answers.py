"""The requests of steps that ask a paid service: their kept answers, and a dry run's estimate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from standoff.model.document import Document
from standoff.pipeline.step import Step
from standoff.processor.base import Processor
from standoff.processor.calls import request_digest
from standoff.runner.execution import execute
from standoff.runner.jobs import Job, Task
from standoff.runner.outputs import Attacher
from standoff.store.ledger import Answers


@dataclass(frozen=True)
class StepAnswers:
    """One step's part of a store's answers. A step that is forced finds none, and asks again."""

    answers: Answers
    identity: str
    is_forced: bool

    def get(self, doc: Document, key: str) -> dict[str, Any]:
        """Return `{key: answer}` if there is one, and otherwise an empty mapping."""
        return {} if self.is_forced else self.answers.get(doc, self.identity, [key])

    def put(self, doc: Document, key: str, answer: Any) -> None:
        """Keep an answer at once."""
        self.answers.put(doc, self.identity, key, answer)


def lists_requests(step: Step) -> bool:
    """Tell whether a step can say what it would send."""
    kind = type(step.processor)
    return issubclass(kind, Processor) and kind.requests is not Processor.requests


def estimated_usage(steps: Sequence[Step], index: int, job: Job, seen: set[str]) -> Counter[str]:
    """Count what one step would send for a job, less the requests in `seen`, which it adds to.

    The cheap steps that it reads are run for this, and their results thrown away.
    """
    step, usage, answers = steps[index], Counter[str](), job.answers.get(index)
    assert isinstance(step.processor, Processor)
    tasks = [_feeding(steps, index, task) for task in job.tasks if index in task.steps]
    ready = [task for task in tasks if task]
    usage["documents_not_counted"] = len(tasks) - len(ready)
    for task, outcome in zip(ready, execute(steps, Job(ready)).outcomes, strict=True):
        doc, outputs = task.subject.view(), task.continued([], outcome).reused
        if outcome.failure or not isinstance(doc, Document):
            continue
        attach = Attacher(doc, task.edits, steps)
        for earlier in sorted(outputs):
            attach(outputs[earlier])
        for request, tokens in step.processor.requests(doc.view(step.scope)):
            key = request_digest(type(step.processor), request)
            if key not in seen and not (answers and answers.get(doc, key)):
                usage.update(requests=1, input_tokens=tokens)
            seen.add(key)
    return usage


def _feeding(steps: Sequence[Step], index: int, task: Task) -> Task | None:
    """Narrow a task to the steps that feed one. None means that they cannot be run for free."""
    needed = [index]
    for earlier in reversed([each for each in task.steps if each < index]):
        if any(steps[earlier].scope.feeds(steps[later].scope) for later in needed):
            needed.append(earlier)
    if not isinstance(task.subject, Document) or any(
        steps[n].processor.expensive for n in needed[1:]
    ):
        return None
    return replace(task, steps=sorted(needed[1:]))
