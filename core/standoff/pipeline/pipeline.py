"""A checked sequence of steps."""

from collections.abc import Sequence
from typing import Any, overload

from standoff.errors import StandoffError
from standoff.inputs import read_inputs
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.pipeline import wiring
from standoff.pipeline.origins import origin_of
from standoff.pipeline.plan import Plan
from standoff.pipeline.step import Step
from standoff.processor import BaseProcessor
from standoff.reading import ReadOptions
from standoff.runner.run import Run
from standoff.summary import SUMMARY


class Pipeline:
    """Call it on a text, document or cluster. It loads its models once, and is thread-safe."""

    def __init__(
        self, steps: Sequence[Step], name: str, description: str = "", home: str | None = None
    ) -> None:
        steps = wiring.without_repeats(steps)
        if problems := list(wiring.problems(steps)):
            raise StandoffError("\n".join(problems))
        alone, together = wiring.staged(steps)
        self.steps = (*alone, *together)
        self.document_steps = len(alone)
        """How many steps, at the start, see each document alone."""
        self.name, self.description, self.home = name, description, home or name
        self._plans: dict[tuple[bool, tuple[int, ...]], Plan] = {}

    @classmethod
    def of(
        cls, *members: "BaseProcessor | type[BaseProcessor] | Pipeline", name: str | None = None
    ) -> "Pipeline":
        """Join processors and whole pipelines, in order."""
        steps: list[Step] = []
        for given in members:
            is_class = isinstance(given, type) and issubclass(given, BaseProcessor)
            member = given() if isinstance(given, type) and is_class else given
            if isinstance(member, Pipeline):
                steps += member.steps
            elif isinstance(member, BaseProcessor):
                origin = origin_of(type(member))
                uses = sum(step.origin is origin for step in steps)
                steps.append(Step(origin.name + f"-{uses + 1}" * bool(uses), member, origin))
            else:
                raise StandoffError(f"{member!r} is no processor, and no result of `standoff.load`")
        return cls(steps, name or "+".join(step.name for step in steps))

    def __repr__(self) -> str:
        return f"<Pipeline {self.name}: {', '.join(step.name for step in self.steps)}>"

    @overload
    def __call__(self, subject: str | Document) -> Document: ...
    @overload
    def __call__(self, subject: Cluster) -> Cluster: ...
    def __call__(self, subject: str | Document | Cluster) -> Document | Cluster:
        """Return an annotated copy. Nothing is stored, and no worker starts."""
        if not isinstance(subject, str | Document | Cluster):
            raise StandoffError("a pipeline takes one text, Document or Cluster; see standoff.run")
        run = Run(self, read_inputs([subject], ReadOptions()))
        done: list[Document | Cluster] = []
        done += run.clusters() if isinstance(subject, Cluster) else run.documents()
        run.report.raise_failures()
        return done[0]

    @property
    def needs_clusters(self) -> bool:
        """Whether any step sees more than one document."""
        return self.document_steps < len(self.steps)

    @property
    def summarizes(self) -> bool:
        """Whether it leaves a summary in a cluster."""
        return any(step.scope.creates(SUMMARY) for step in self.steps[self.document_steps :])

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters of each step."""
        return {step.name: step.parameters for step in self.steps}

    def plan(self, subject: Document | Cluster, cluster: Cluster | None = None) -> Plan:
        """Choose the steps whose conditions a document or a cluster meets."""
        whole = isinstance(subject, Cluster)
        stage = range(self.document_steps, len(self.steps)) if whole else range(self.document_steps)
        chosen = tuple(index for index in stage if self.steps[index].applies(subject, cluster))
        if (whole, chosen) not in self._plans:
            self._plans[whole, chosen] = Plan(self, chosen, whole)
        return self._plans[whole, chosen]
