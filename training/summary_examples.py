"""The tune sets of the default summariser, annotated, and the training examples they give."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.harness import clusters

from standoff import Cluster, Document, Pipeline
from standoff_nlp import Ner, Parser, SentenceSplitter, Tokenizer
from standoff_summarize.coverage.candidates import Candidates
from standoff_summarize.coverage.refitting import example_of
from standoff_summarize.coverage.relevance import Relevance
from standoff_summarize.coverage.training import Example
from standoff_summarize.coverage.trimmer import Trimmer
from standoff_summarize.profile.key_person import KeyPerson

NEWS = ("duc2003-task2-disjoint", "duc2003-task3", "tac2009-a", "tac2010-a")
TUNE = (*NEWS, "duc2006", "opinosis", "person")

Record = dict[str, Any]


def documents(record: Record) -> list[Document]:
    """Make a record's documents, with no annotations."""
    return [
        Document(
            doc["text"],
            id=doc["id"],
            metadata={"language": "en", "title": doc.get("title"), "date": doc.get("date")},
        )
        for doc in record["documents"]
    ]


@cache
def annotated(data: Path, name: str) -> list[tuple[Record, Cluster]]:
    """Run the document steps of `summarize` over one set."""
    pipeline = Pipeline.of(
        Tokenizer(), SentenceSplitter(), Parser(keep_sentences=True), Ner(), Candidates(), Trimmer()
    )
    return [(record, pipeline(Cluster(documents(record)))) for record in clusters(data, name)]


def asked(documents: Cluster | list[Document], **metadata: Any) -> Cluster:
    """Make a cluster with some options, ready for `ngram-weights`.

    The weights read only the lexical `relevance`, so fitting them needs no embeddings.
    """
    cluster = Cluster((doc.view() for doc in documents), metadata=metadata)
    if "person" in metadata:
        KeyPerson().process(cluster)
    Relevance().process(cluster)
    return cluster


def examples(data: Path) -> Iterator[tuple[str, str, str, Example]]:
    """Yield set, id, kind and example: each cluster plain, with its query, and as one document."""
    for name in TUNE:
        for place, (record, cluster) in enumerate(annotated(data, name)):
            kinds = {"plain": asked(cluster)} if name != "person" else {}
            if key := next((key for key in ("person", "query") if key in record), None):
                kinds[key] = asked(cluster, **{key: record[key]})
            if name in NEWS:
                kinds["single"] = asked([cluster.documents[place % len(cluster)]])
            for kind, each in kinds.items():
                if example := example_of(each, record["references"]):
                    yield name, record["id"], kind, example
