"""Which stored results still stand, and which must go."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from standoff.pipeline.plan import Plan
from standoff.store.provenance import Provenance, with_dependants


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a plan makes of the results that a store holds for a document or cluster."""

    stale: list[Provenance]
    reused: dict[int, Provenance]
    due: dict[int, str]
    """The steps that must run, each with the reason."""


def judge(
    plan: Plan, held: Sequence[Provenance], changed: bool, forced: Collection[str]
) -> Verdict:
    """Compare results with a plan. All go if the subject itself has `changed`."""
    planned = plan.provenance
    current = {step.key for step in planned.values() if step.step not in forced}
    outdated = [
        result
        for result in held
        if changed or (result.key not in current and _gives_way(result, plan))
    ]
    stale = with_dependants(outdated, held)
    kept = {result.key: result for result in held if result not in stale}
    reused = {index: kept[step.key] for index, step in planned.items() if step.key in kept}
    due = {
        index: _reason(step, held, plan, changed, forced)
        for index, step in planned.items()
        if index not in reused
    }
    return Verdict(stale, reused, due)


def _gives_way(result: Provenance, plan: Plan) -> bool:
    """Tell whether a result that is not wanted is this pipeline's own, or is in its way."""
    own = result.home == plan.pipeline.home
    return own or any(result.scope.clash(step.scope) for step in plan.provenance.values())


def _reason(
    step: Provenance, held: Sequence[Provenance], plan: Plan, changed: bool, forced: Collection[str]
) -> str:
    before = next((result for result in held if result.scope.clash(step.scope)), None)
    if changed:
        return "the cluster changed" if plan.for_cluster else "the document changed"
    if before is None:
        return "nothing is stored"
    if step.step in forced:
        return "it is forced"
    if before.processor != step.processor:
        return f'the stored result is from "{before.processor}"'
    if before.parameters != step.parameters:
        return "its parameters changed"
    if before.key == step.key or list(before.needs) != list(step.needs):
        return "what it reads changed"
    return "its code, files or model changed"
