"""Time the gazetteer beside gatenlp's two, on ANNIE's lists and DUC 2006 news."""

import json
import logging
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import gatenlp
import spacy
from benchmarks.harness import Timing, clusters, command, cpu_time, timed
from gatenlp.processing.gazetteer import StringGazetteer, TokenGazetteer

from standoff import Document
from standoff_rules.gazetteer.gazetteer import Gazetteer

TOKENIZER = spacy.blank("en").tokenizer

logging.disable(logging.INFO)  # gatenlp logs each list that it reads


def tokenised(doc: gatenlp.Document) -> gatenlp.Document:
    """Give a gatenlp document its tokens, which is not timed."""
    for token in TOKENIZER(doc.text):
        if not token.is_space:
            doc.annset().add(token.idx, token.idx + len(token), "Token")
    return doc


def measure(data: Path) -> Iterator[Timing]:
    """Time loading the lists, then matching in short documents and in one long one."""
    lists = data / "formats/gazetteer/annie/lists.def"
    shared = {"source": str(lists), "source_sep": ":", "longest_only": True, "outset_name": "found"}
    ours = Gazetteer(lists=[lists])
    ours.setup()
    peers = {
        "gatenlp TokenGazetteer": TokenGazetteer(source_tokenizer=tokenised, **shared),
        "gatenlp StringGazetteer": StringGazetteer(**shared),
    }
    yield Timing(
        "gazetteer: load ANNIE's lists",
        timed(lambda: Gazetteer(lists=[lists]).setup(), 2, cpu_time),
        "gatenlp StringGazetteer",
        timed(lambda: StringGazetteer(**shared), 1, cpu_time),
    )
    news = [doc["text"] for one in islice(clusters(data, "duc2006"), 6) for doc in one["documents"]]
    for job, texts in [(f"{len(news)} documents", news), ("one document", ["\n\n".join(news)])]:
        theirs = [tokenised(gatenlp.Document(text)) for text in texts]
        tokens = sum(len(doc.annset()) for doc in theirs)
        seconds = timed(lambda t=texts: ours.process_batch([*map(Document, t)]), 5, cpu_time)
        for name, peer in peers.items():
            peer_seconds = timed(lambda p=peer, d=theirs: [*map(p, d)], 3, cpu_time)
            note = f"{tokens / seconds:,.0f} tokens/s"
            yield Timing(f"gazetteer: {job}, {tokens:,} tokens", seconds, name, peer_seconds, note)
    yield Timing("gazetteer: command line, the same documents", _by_command(lists, news))


def _by_command(lists: Path, texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        pipeline, news = Path(folder, "lookup.yaml"), Path(folder, "news.jsonl")
        steps = [{"use": "gazetteer", "with": {"lists": str(lists.resolve())}}]
        pipeline.write_text(json.dumps({"steps": steps}))
        news.write_text("\n".join(json.dumps({"text": text}) for text in texts))
        return timed(lambda: command("run", pipeline, news, "--store", ":memory:"), 2)
