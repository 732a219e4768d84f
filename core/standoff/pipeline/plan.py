"""The steps that apply to one document or cluster, and the keys of their results."""

from collections.abc import Sequence
from functools import cached_property

from standoff.io.digests import digest
from standoff.pipeline.step import Step
from standoff.pipeline.wiring import unwritten
from standoff.store.provenance import Provenance


class Plan:
    """The steps of a pipeline whose `when` holds for a document or cluster.

    `chosen` are their indexes in `steps`. Subjects that meet the same conditions share one plan.
    For a cluster, `document_steps` counts the steps that its members go through first.
    """

    def __init__(
        self,
        name: str,
        home: str,
        steps: Sequence[Step],
        chosen: Sequence[int],
        document_steps: int | None,
    ) -> None:
        self.name, self.home, self.steps, self.chosen = name, home, steps, chosen
        self.for_cluster = document_steps is not None
        # Any document step may have run on some member of a cluster.
        self._sources = [*range(document_steps or 0), *chosen]

    @cached_property
    def gaps(self) -> dict[int, str]:
        """An error for each chosen step that reads what only a step left out would write."""
        gaps = {}
        for index in self.chosen:
            earlier = [self.steps[other] for other in self._sources if other < index]
            if missing := unwritten(self.steps[index], earlier):
                gaps[index] = f'it reads "{missing[0]}", and `when` leaves out the step for that'
        return gaps

    @cached_property
    def provenance(self) -> dict[int, Provenance]:
        """Each chosen step's key and settings. A document step has one key in every pipeline."""
        made: dict[int, Provenance] = {}
        for index in self._sources:
            step = self.steps[index]
            needs = sorted(other.key for other in made.values() if other.scope.feeds(step.scope))
            made[index] = Provenance(
                self.key(index, step.identity, needs),
                needs,
                self.name,
                self.home,
                step.name,
                step.origin.name,
                step.origin.version,
                step.parameters,
                step.scope,
                step.processor.expensive,
            )
        return {index: made[index] for index in self.chosen}

    @cached_property
    def left_to_language(self) -> list[Step]:
        """The steps with `when: {language: supported}` that this plan leaves out."""
        others = (step for index, step in enumerate(self.steps) if index not in self.chosen)
        return [step for step in others if step.only_if_supported]

    def skipped(self, language: str) -> tuple[str, ...]:
        """Name the steps that are left out because they do not support a language."""
        return tuple(step.name for step in self.left_to_language if language not in step.languages)

    def key(self, index: int, identity: str, needs: Sequence[str]) -> str:
        """Return a step's key, from its identity and the keys of those that fed it."""
        conditions = sorted(map(str, self.steps[index].conditions)) if self.for_cluster else None
        return digest([identity, needs, conditions])
