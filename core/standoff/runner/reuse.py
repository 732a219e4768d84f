"""Which stored results a plan can reuse, and why its other steps must run."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from standoff.pipeline.plan import Plan
from standoff.store.contents import effective_metadata
from standoff.store.corrector import applied_of
from standoff.store.ledger import ClusterUpdate, DocumentUpdate
from standoff.store.provenance import Provenance, Results, differing_layers, with_dependants

Due: TypeAlias = dict[int, str]
"""The steps that must run, each with the reason."""


def latest_results(update: DocumentUpdate, home: str) -> Results | None:
    """Return what a pipeline's last run left of a document."""
    found = update.stored.results if update.stored else ()
    return next((each for each in found if each.home == home and not each.in_cluster), None)


def is_current(plan: Plan, update: DocumentUpdate) -> bool:
    """Tell whether a document's newest results are this plan's, so that nothing need change."""
    stored = update.stored
    if stored is None or stored.digest != update.digest or not stored.results:
        return False
    newest = stored.results[0]
    if stored.has_failed or stored.has_left or newest.in_cluster or newest.home != plan.home:
        return False
    return _are_planned(plan, newest.steps) and newest.applied == applied_of(stored.edits)


def document_reuse(
    plan: Plan, update: DocumentUpdate, forced: Collection[str]
) -> tuple[dict[int, Sequence[int]], Due]:
    """Return the stored parts of each step that can be reused, and the steps that are due.

    Any pipeline's result serves if it has the step's key and was made from the very same parts.
    """
    if update.stored is None or update.is_edited:
        reason = "the document changed" if update.stored else "nothing is stored"
        return {}, dict.fromkeys(plan.chosen, reason)
    applied, own = applied_of(update.edits), latest_results(update, plan.home)
    offers = []
    for each in [own, *update.stored.results] if own else update.stored.results:
        changed = differing_layers(each.applied, applied).union(update.changed_layers)
        offers.append((each.without_readers_of(changed) if changed else each).by_key())
    chosen: dict[str, Sequence[int]] = {}
    reused, due = {}, Due()
    for index, step in plan.provenance.items():
        is_ready = step.step not in forced and all(need in chosen for need in step.needs)
        for offer in offers if is_ready else ():
            if step.key in offer and all(offer.get(need) == chosen[need] for need in step.needs):
                reused[index] = chosen[step.key] = offer[step.key]
                break
        else:
            due[index] = _reason(step, own.steps if own else (), step.step in forced)
    return reused, due


def cluster_reuse(
    plan: Plan, update: ClusterUpdate, forced: Collection[str]
) -> tuple[dict[int, Provenance], Due]:
    """Return the stored steps whose results a cluster can reuse, and the steps that are due."""
    stored, planned = update.stored, plan.provenance
    if stored is None or not _has_same_inputs(update):
        reason = "the cluster changed" if stored else "nothing is stored"
        return {}, dict.fromkeys(plan.chosen, reason)
    held = {step.key: step for step in stored.notices}
    outdated = [s for s in planned.values() if s.key not in held or s.step in forced]
    for (_, before), (_, now) in zip(stored.members, update.members, strict=True):
        outdated += [step for step in _affected(planned, before, now) if step not in outdated]
    stale = with_dependants(outdated, list(planned.values()))
    reused = {index: held[step.key] for index, step in planned.items() if step not in stale}
    due = {
        index: _reason(step, tuple(stored.notices), step.step in forced)
        for index, step in planned.items()
        if step in stale
    }
    return reused, due


def is_cluster_current(update: ClusterUpdate, reused: int) -> bool:
    """Tell whether a cluster of which no step is due is stored just as it is."""
    stored, cluster = update.stored, update.cluster
    if stored is None or stored.has_failed or len(stored.notices) != reused:
        return False
    if (stored.place, stored.metadata) != ((cluster.source, cluster.id), cluster.metadata):
        return False
    return _has_same_inputs(update) and all(
        not reused or (old and (old.by_key(), old.applied) == (new.by_key(), new.applied))
        for (_, old), (_, new) in zip(stored.members, update.members, strict=True)
    )


def _has_same_inputs(update: ClusterUpdate) -> bool:
    stored, cluster = update.stored, update.cluster
    if stored is None or [n for n, _ in stored.members] != [n for n, _ in update.members]:
        return False
    if stored.metadata == cluster.metadata:
        return True
    # The members' results were outdated if `--language` made any difference to them.
    before = {key: value for key, value in stored.metadata.items() if key != "language"}
    is_same_language = stored.metadata.get("language") in (None, cluster.language)
    return is_same_language and before == effective_metadata(cluster)


def _affected(
    planned: Mapping[int, Provenance], before: Results | None, now: Results
) -> list[Provenance]:
    """List the cluster steps that read something of a member that is not as it was."""
    if before is None:
        return list(planned.values())
    old, new = before.by_key(), now.by_key()
    if old == new and before.applied == now.applied:
        return []
    changed = [s.scope for s in (*before.steps, *now.steps) if old.get(s.key) != new.get(s.key)]
    layers = differing_layers(before.applied, now.applied)
    return [
        step
        for step in planned.values()
        if layers & step.scope.reads.keys() or any(each.feeds(step.scope) for each in changed)
    ]


@lru_cache(maxsize=256)  # most documents of a corpus are in the same state
def _are_planned(plan: Plan, steps: tuple[Provenance, ...]) -> bool:
    planned = [(step.key, step.home, step.step) for step in plan.provenance.values()]
    return not plan.gaps and planned == [(step.key, step.home, step.step) for step in steps]


@lru_cache(maxsize=256)
def _reason(step: Provenance, stored: tuple[Provenance, ...], is_forced: bool) -> str:
    before = next((other for other in stored if other.scope.clash(step.scope)), None)
    if is_forced:
        return "it is forced"
    if before is None:
        return "nothing is stored"
    if before.processor != step.processor:
        return f'the stored result is from "{before.processor}"'
    if before.parameters != step.parameters:
        return "its parameters changed"
    if before.key == step.key or list(before.needs) != list(step.needs):
        return "what it reads changed"
    return "its code, files or model changed"
