"""Help for testing a processor: documents to order, and a check of the contract."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from standoff.api import load
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.plain_text import plain_document
from standoff.model.scope import is_imported
from standoff.pipeline.origins import origin_of
from standoff.pipeline.step import Step
from standoff.processor.base import BaseProcessor, ClusterProcessor
from standoff.runner.execution import execute
from standoff.runner.jobs import Job, Outcome, Task
from standoff.runner.outputs import attach
from standoff.runner.pipeline import Pipeline

AWKWARD_TEXTS = (
    "",
    " \n",
    "...",
    "Go 🚀 to Oslo, said Zoë 👩‍🔬.\r\nShe may leave on Friday.",
    "Results\n\nAnn Lee said that sales rose by 4% in May. Her firm did not agree.\n- one\n- two",
)

Mark: TypeAlias = str | tuple[str, Mapping[str, Any]]
Subject = TypeVar("Subject", Document, Cluster)


def document(
    text: str, /, metadata: Mapping[str, Any] | None = None, **layers: Iterable[Mark]
) -> Document:
    """Build a document. Each annotation is its text, or that and its features, in text order.

    `document("Ann left.", Token=["Ann", ("left", {"lemma": "leave"}), "."])`
    """
    doc = Document(text, metadata=metadata)
    for name, marks in layers.items():
        layer, position = doc.layer(name), 0
        for mark in marks:
            covered, features = (mark, {}) if isinstance(mark, str) else mark
            start = text.find(covered, position)
            assert start >= 0, f'{name}: the text has no "{covered}" after offset {position}'
            position = layer.add(start, start + len(covered), **features).end
    return doc


def apply(processor: BaseProcessor | type[BaseProcessor], subject: Subject) -> Subject:
    """Return a copy with one processor's output. It sees only what it declares, as in a run."""
    (outcome,), copy = _outcomes(_step(processor), [subject]), subject.view()
    attach(copy, outcome.results[0].output)
    if isinstance(copy, Cluster):
        copy.notices += outcome.results[0].notices
    return copy


def check_processor(
    processor: BaseProcessor | type[BaseProcessor],
    texts: Iterable[str] = (),
    after: str | Path | Pipeline = "annotate",
    metadata: Mapping[str, Any] | None = None,
    rename: Mapping[str, str] | None = None,
) -> None:
    """Raise AssertionError unless a processor keeps the contract, on awkward texts and `texts`.

    It must read and write only what it declares, fail on none, give the same output in a batch
    as alone, and give the same output twice unless `deterministic` is False. The pipeline `after`
    supplies what it reads, under the names in `rename`. `metadata` goes on each document
    and cluster.
    """
    step = _step(processor, rename)
    given = {"language": [*step.languages, "en"][0], **(metadata or {})}
    docs = [plain_document(text) for text in (*AWKWARD_TEXTS, *texts)]
    for number, doc in enumerate(docs):
        doc.id, doc.metadata = str(number), given
    before = None if all(map(is_imported, step.scope.reads)) else load(after)
    subjects: Sequence[Document | Cluster] = docs
    if isinstance(step.processor, ClusterProcessor) or (before and before.needs_clusters):
        subjects = [Cluster(docs, metadata=given)]
    subjects = [before(each) for each in subjects] if before else subjects
    assert step.scope.writes, f"{step.name} declares no `writes`"
    alone = [_contents(_outcomes(step, [subject])[0]) for subject in subjects]
    together = list(map(_contents, _outcomes(step, subjects[::-1])))[::-1]
    for subject, first, second in zip(subjects, alone, together, strict=True):
        assert first == second or not step.processor.deterministic, (
            f"{step.name} gives other output for {_named(subject)} the second time, or in a batch."
            " Keep no state between documents, or declare `deterministic = False`."
        )


def _step(
    given: BaseProcessor | type[BaseProcessor], rename: Mapping[str, str] | None = None
) -> Step:
    processor = given() if isinstance(given, type) else given
    origin = origin_of(type(processor))
    return Step(origin.name, processor, origin, rename or {})


def _outcomes(step: Step, subjects: Sequence[Document | Cluster]) -> list[Outcome]:
    outcomes = execute([step], Job([Task(subject, [0]) for subject in subjects])).outcomes
    for subject, outcome in zip(subjects, outcomes, strict=True):
        assert not outcome.failure, f"{step.name} fails on {_named(subject)}: {outcome.failure[1]}"
    return outcomes


def _named(subject: Document | Cluster) -> str:
    return repr(subject.text[:40]) if isinstance(subject, Document) else "the cluster"


def _contents(outcome: Outcome) -> Any:
    output = outcome.results[0].output
    return _rounded([part.contents() for parts in output.values() for part in parts])


def _rounded(value: Any) -> Any:
    """Forgive the last digits, which a model's arithmetic changes with the size of a batch."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value
