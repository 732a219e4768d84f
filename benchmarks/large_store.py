"""A store of 50 million tokens, built in minutes.

Annotating that much takes half an hour. So 300 articles are annotated, and the corpus is copies of
them in which every capitalised word is spelt in a different cipher. The offsets stay, so each copy
is given its original's annotations. All else is a real run: reading, planning, indexing, storing.
"""

import json
import random
import re
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.harness import clusters
from sqlalchemy import update

import standoff
from standoff.runner import dispatch
from standoff.runner.jobs import Done, Job, Outcome, Result
from standoff.runner.options import RunOptions
from standoff.runner.run import Run
from standoff_storage.codec.index import terms_of
from standoff_storage.tables.catalogue import note_change
from standoff_storage.tables.schema import steps

ORIGINALS = 300
CORRECTED = 500
"""The documents that get a correction."""

NAME = re.compile(r"(?<=[a-z,] [A-Z])[a-z]+")
"""The rest of a capitalised word that does not start a sentence."""

LISTED = {"GPE": ["United States", "China", "New York"], "DATE": ["last year", "today"]}
SECOND_PIPELINE = [
    {"use": "tokenizer"},
    {"use": "sentence-splitter"},
    {"use": "gazetteer", "with": {"entries": LISTED}, "rename": {"Lookup": "Entity"}},
]
"""It shares tokens and sentences with `annotate`, and has other entities."""


def originals(data: Path) -> list[str]:
    """Return the articles that are copied."""
    texts = (doc["text"] for cluster in clusters(data, "duc2006") for doc in cluster["documents"])
    return list(islice(texts, 0, 4 * ORIGINALS, 4))


def write_corpus(texts: Sequence[str], copies: int, folder: Path) -> None:
    """Write a file of records for each copy. The first is not enciphered."""
    folder.mkdir(parents=True)
    letters, cipher = string.ascii_lowercase, dict[int, int]()
    for copy in range(copies):
        records = (
            {"id": f"{copy}-{n}", "text": NAME.sub(lambda found: found[0].translate(cipher), text)}  # noqa: B023
            for n, text in enumerate(texts)
        )
        (folder / f"{copy}.jsonl").write_text("\n".join(map(json.dumps, records)))
        cipher = str.maketrans(letters, "".join(random.Random(copy).sample(letters, 26)))


def bring_up_to_date(folder: Path, path: Path) -> None:
    """Build a store of `folder/corpus`, unless it is there and its documents are still the same."""
    with standoff.open_store(path) as store:
        is_usable = _adopt(folder, store)
    if not is_usable:
        path.unlink()
    with standoff.open_store(path) as store:
        if not is_usable:
            _build(folder, store)
        # Coreference reads the entities, so it is due where they were corrected.
        corrected = standoff.Selection([str(each.document) for each in store.corrections()])
        standoff.run("annotate", store.originals(corrected), store=store)


def _adopt(folder: Path, store: Any) -> bool:
    """Give the stored steps their present keys, and tell whether a run would then reuse them.

    In a working copy, any edit of the code changes every key.
    """
    pipeline = standoff.load("annotate")
    plan = pipeline.plan(standoff.Document("", metadata={"language": "en"}))
    with store.database.writing() as connection:
        for step in plan.provenance.values():
            own = update(steps).filter_by(home=step.home, step=step.step).prefix_with("OR IGNORE")
            connection.execute(own.values(key=step.key, needs=step.needs))
        note_change(connection)
    sample = standoff.read(folder / "corpus" / "1.jsonl")
    due = Run(pipeline, sample, store, RunOptions(dry_run=True)).finish().ran
    return bool(store.corrections()) and due.total() < ORIGINALS / 10


def _build(folder: Path, store: standoff.Store) -> None:
    """Run both pipelines, and then correct some documents."""
    (second := folder / "listed.yaml").write_text(json.dumps({"steps": SECOND_PIPELINE}))
    for pipeline in (second, "annotate"):
        with patch.object(dispatch, "execute", _replaying(dispatch.execute)):  # type: ignore[attr-defined]
            standoff.run(pipeline, folder / "corpus", store=store, workers=0)
    store.correct(_rejections(store))


def _replaying(execute: Callable[..., Done]) -> Callable[..., Done]:
    """Wrap the runner's `execute`, so that the steps run only on the first copy of each article."""
    made: dict[str, dict[int, Result]] = {}

    def replay(pipeline: Any, job: Job) -> Done:
        tasks = [(task.subject.id.partition("-")[2], task) for task in job.tasks]
        new = {original: task for original, task in tasks if original not in made}
        done = execute(pipeline, replace(job, tasks=list(new.values()), wants_output=True))
        made.update(zip(new, (each.results for each in done.outcomes), strict=True))
        return Done([_copied(made[original], task.subject) for original, task in tasks])

    return replay


def _copied(results: dict[int, Result], doc: Any) -> Outcome:
    """Give a copy its original's results, with the index terms of its own text."""
    outcome = Outcome()
    for index, result in results.items():
        pairs = zip(result.encoded, result.output[None], strict=True)
        encoded = [
            each._replace(terms=terms_of(part, doc.text)) if part.spans else each
            for each, part in pairs
        ]
        outcome.results[index] = replace(result, encoded=encoded)
    return outcome


def _rejections(store: standoff.Store) -> Iterator[standoff.Correction]:
    count = store.count_documents()
    for number in range(1, count, max(count // CORRECTED, 1)):
        for first in islice(store.document(number, ["Entity"])["Entity"], 1):
            span: dict[str, Any] = {"layer": "Entity", "start": first.start, "end": first.end}
            yield standoff.Correction(document=number, action="reject", **span)
