"""Expensive steps: the kept results that one may reuse, and whether it may be paid for again."""

from collections.abc import Sequence

from standoff.pipeline.plan import Plan
from standoff.processor.base import operational_parameters
from standoff.runner.jobs import Result, Task
from standoff.runner.options import RunOptions
from standoff.store.contents import subject_fingerprint
from standoff.store.ledger import Ledger, PaidResult, StoredCluster, StoredDocument
from standoff.store.provenance import Provenance


def offer_paid_results(
    ledger: Ledger,
    options: RunOptions,
    plan: Plan,
    task: Task,
    stored: StoredDocument | StoredCluster | None,
    in_use: Sequence[Provenance],
) -> None:
    """Give a task what was kept of its expensive steps for this text, in any document.

    Only the process that runs the earlier steps can tell which, if any, read the same layers.
    `in_use` are the steps whose results the pipeline has had until now.
    """
    due = [index for index in task.steps if plan.steps[index].processor.expensive]
    due = [index for index in due if plan.steps[index].name not in options.force]
    if not due:
        return
    kept = ledger.paid_results([subject_fingerprint(task.subject)])
    paid = [step for step in ledger.paid_steps(stored) if step.home == plan.home] if stored else []
    paid += [step for step in in_use if step.expensive]
    for index in due:
        own = {each.payment.input: each for each in kept if _is_from(each, plan, index)}
        task.paid[index] = {
            read: Result(ledger.paid_output(each.number), each.notices, is_reused=True)
            for read, each in own.items()
        }
        scope = plan.steps[index].scope
        if not options.replace_expensive and any(step.scope.clash(scope) for step in paid):
            task.paid_before.add(index)


def _is_from(result: PaidResult, plan: Plan, index: int) -> bool:
    step = plan.steps[index]
    if result.payment.identity:
        return result.payment.identity == step.identity
    # Format 1 kept only a key, in which operational parameters counted too.
    identities = (
        step.identity_without(each) for each in ((), operational_parameters(step.processor))
    )
    return any(
        plan.key(index, each, result.made_by.needs) == result.made_by.key for each in identities
    )
