"""A checked sequence of steps."""

from collections.abc import Sequence
from typing import Any

from standoff.errors import StandoffError
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.pipeline import wiring
from standoff.pipeline.plan import Plan
from standoff.pipeline.step import Step


class PipelineDefinition:
    """Steps whose reads and writes fit together. `standoff.Pipeline` adds the means to run them."""

    def __init__(
        self, steps: Sequence[Step], name: str, description: str = "", home: str | None = None
    ) -> None:
        steps = wiring.without_repeats(steps)
        if problems := list(wiring.problems(steps)):
            raise StandoffError("\n".join(problems))
        alone, together = wiring.split_by_subject(steps)
        self.steps = (*alone, *together)
        self.document_steps = len(alone)
        """How many steps, at the start, see each document alone."""
        self.name, self.description, self.home = name, description, home or name
        """`home` identifies it in a store: an installed pipeline's name, or its file's path."""
        self._plans: dict[tuple[bool, tuple[int, ...]], Plan] = {}

    @property
    def needs_clusters(self) -> bool:
        """Whether any step sees more than one document."""
        return self.document_steps < len(self.steps)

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
            self._plans[whole, chosen] = Plan(
                self.name, self.home, self.steps, chosen, self.document_steps if whole else None
            )
        return self._plans[whole, chosen]
