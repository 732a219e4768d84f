"""The steps that apply to one document or cluster, and the keys of their results."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from standoff.io.digests import digest
from standoff.pipeline.wiring import unwritten
from standoff.store.provenance import Provenance

if TYPE_CHECKING:
    from standoff.pipeline.definition import PipelineDefinition


class Plan:
    """Steps, by their places in a pipeline. Subjects that meet the same conditions share one."""

    def __init__(
        self, pipeline: "PipelineDefinition", steps: Sequence[int], for_cluster: bool
    ) -> None:
        self.pipeline, self.steps, self.for_cluster = pipeline, steps, for_cluster
        # Any document step may have run on some member of a cluster.
        self._sources = [*range(pipeline.document_steps if for_cluster else 0), *steps]

    @cached_property
    def gaps(self) -> dict[int, str]:
        """Why some steps cannot run: the conditions leave out the writer of what they read."""
        gaps, steps = {}, self.pipeline.steps
        for index in self.steps:
            earlier = [steps[other] for other in self._sources if other < index]
            if missing := unwritten(steps[index], earlier):
                gaps[index] = f'it reads "{missing[0]}", and `when` leaves out the step for that'
        return gaps

    @cached_property
    def provenance(self) -> dict[int, Provenance]:
        """The record of each step. A document step's key is the same in any pipeline."""
        made: dict[int, Provenance] = {}
        pipeline = self.pipeline
        for index in self._sources:
            step = pipeline.steps[index]
            needs = sorted(other.key for other in made.values() if other.scope.feeds(step.scope))
            conditions = sorted(map(str, step.conditions)) if self.for_cluster else None
            made[index] = Provenance(
                digest([step.identity, needs, conditions]),
                needs,
                pipeline.name,
                pipeline.home,
                step.name,
                step.origin.name,
                step.origin.version,
                step.parameters,
                step.scope,
                step.processor.expensive,
            )
        return {index: made[index] for index in self.steps}
