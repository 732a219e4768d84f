"""Time the three model steps beside transformers and sentence-transformers, on news sentences.

Both sides have their model loaded, and one thread. Ours also stores its results, and the peer
gets the better of two batch sizes.
"""

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import torch
import transformers
from benchmarks.harness import Timing, clusters, cpu_time, timed
from sentence_transformers import SentenceTransformer

import standoff
from standoff_transformers.steps.embedder import MINILM, Embedder
from standoff_transformers.steps.text_classifier import TextClassifier
from standoff_transformers.steps.token_classifier import TokenClassifier

NER = "dslim/bert-base-NER"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def sentences(text: str) -> list[str]:
    """Split a text roughly, the same for both sides."""
    return [" ".join(each.split()) for each in re.split(r'(?<=[a-z][.?!])\s+(?=[A-Z"])', text)]


def news(data: Path) -> Iterator[str]:
    """Yield the first sentences of stories on many subjects."""
    for cluster in clusters(data, "tac2009-a"):
        for doc in cluster["documents"][:2]:
            yield from sentences(doc["text"])[:8]


def stored_run(step: standoff.Processor, texts: Sequence[str]) -> float:
    """Return the CPU seconds that running a step into a new store takes."""
    pipeline = standoff.Pipeline.of(step)
    docs = [standoff.Document(text, id=str(number)) for number, text in enumerate(texts)]
    with (
        tempfile.TemporaryDirectory() as folder,
        standoff.open_store(Path(folder, "speed.db"), create=True) as store,
    ):
        standoff.run(pipeline, [standoff.Document("Ann Lee.", id="first")], store=store)
        return timed(lambda: standoff.run(pipeline, docs, store=store), 1, cpu_time)


def compare(
    name: str,
    step: Callable[..., standoff.Processor],
    peer_name: str,
    peer: Callable[..., object],
    batch_sizes: Sequence[int],
    texts: list[str],
) -> Iterator[Timing]:
    """Time one step at both precisions."""
    peer(texts[:1])
    theirs, size = min(
        (timed(partial(peer, texts, batch_size=size), 1, cpu_time), size) for size in batch_sizes
    )
    for precision in ("float32", "int8"):
        job = f"{name}, {precision}: {len(texts)} sentences"
        ours = stored_run(step(precision=precision), texts)
        yield Timing(job, ours, peer_name, theirs, f"CPU time; the peer in batches of {size}")


def measure(data: Path) -> Iterator[Timing]:
    """Time entities, sentiment and embeddings."""
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    texts = list(islice(news(data), 200))
    peer = transformers.pipeline("ner", NER, aggregation_strategy="first", device="cpu")
    step = partial(TokenClassifier, model=NER)
    yield from compare("token-classifier", step, "transformers", peer, (1, 4), texts[:80])
    peer = transformers.pipeline("text-classification", SENTIMENT, device="cpu")
    step = partial(TextClassifier, model=SENTIMENT)
    yield from compare("text-classifier", step, "transformers", peer, (1, 4), texts[:60])
    encode = SentenceTransformer(MINILM, device="cpu").encode
    step = partial(Embedder, over=None)
    yield from compare("embedder", step, "sentence-transformers", encode, (8, 32), texts)
