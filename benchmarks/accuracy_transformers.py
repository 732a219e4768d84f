"""Compare the encoder and its steps with transformers and sentence-transformers.

Usage: python -m benchmarks.accuracy_transformers DATA [families | entities]
"""

import json
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import transformers
from benchmarks.speed_transformers import NER, SENTIMENT, news, sentences
from sentence_transformers import SentenceTransformer

from standoff import Document
from standoff_transformers import Encoder
from standoff_transformers.steps.embedder import MINILM
from standoff_transformers.steps.token_classifier import TokenClassifier

TEXTS = [
    "The ferry to Bergen (£18.50) left at 9 a.m., but Zoë wasn't on it 🚀.",
    "Der Bürgermeister von São Paulo besuchte 北京  im Mai.\nEr blieb.",
    "I loved it.",
]
EMBEDDERS = {
    "BERT": MINILM,
    "XLM-R": "FacebookAI/xlm-roberta-base",
    "MPNet": "sentence-transformers/all-mpnet-base-v2",
}
CLASSIFIERS = {
    "BERT": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "DistilBERT": SENTIMENT,
    "RoBERTa": "cross-encoder/nli-MiniLM2-L6-H768",
    "DeBERTa-v3": "cross-encoder/nli-deberta-v3-xsmall",
}

Found = set[tuple[int, int, int, str]]


def families() -> None:
    """Print the largest difference from the reference, for real models of each family."""
    print("| Family | Model | Output | Largest difference |\n|---|---|---|--:|")

    def row(family: str, model: str, output: str, expected: np.ndarray) -> None:
        encoder = Encoder(model)
        ours = encoder.embed(TEXTS) if output == "vectors" else encoder.score_pairs(pairs, True)
        print(f"| {family} | `{model}` | {output} | {abs(ours - expected).max():.1g} |", flush=True)

    pairs = list(zip(TEXTS, TEXTS[::-1], strict=True))
    for family, model in EMBEDDERS.items():
        row(family, model, "vectors", SentenceTransformer(model, device="cpu").encode(TEXTS))
    for family, model in CLASSIFIERS.items():
        tokenizer = transformers.AutoTokenizer.from_pretrained(model)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(model)
        with torch.inference_mode():
            logits = [network(**tokenizer(*pair, return_tensors="pt")).logits[0] for pair in pairs]
        row(family, model, "logits", torch.stack(logits).numpy())


def found_by(step: TokenClassifier, texts: Sequence[str]) -> Found:
    """Return each entity's text number, offsets and label."""
    docs = list(map(Document, texts))
    step.process_batch(docs)
    return {
        (number, entity.start, entity.end, entity["label"])
        for number, doc in enumerate(docs)
        for entity in doc["Entity"]
    }


def entities(data: Path) -> None:
    """Print the F1 of our entities against those of `transformers.pipeline`."""
    samples = {"TAC 2009 news": list(islice(news(data), 200))}
    for name, file, step in (
        ("XQuAD's Wikipedia articles", "questions/xquad-half.jsonl", 3),
        ("Court decisions", "sentences/court-decisions.jsonl", 10),
    ):
        texts = [json.loads(line)["text"] for line in (data / file).read_bytes().splitlines()]
        short = (each for text in texts for each in sentences(text) if len(each) < 600)
        samples[name] = list(islice(short, 0, 100 * step, step))
    peer = transformers.pipeline("ner", NER, aggregation_strategy="first", device="cpu")
    steps = TokenClassifier(model=NER), TokenClassifier(model=NER, precision="int8")
    print("| Text | Sentences | Entities | float32 | int8 |\n|---|--:|--:|--:|--:|")
    for name, texts in samples.items():
        expected = {
            (number, entity["start"], entity["end"], entity["entity_group"])
            for number, found in enumerate(peer(texts))
            for entity in found
        }
        ours = [found_by(step, texts) for step in steps]
        scores = [
            f"{200 * len(expected & each) / (len(expected) + len(each)):.1f}" for each in ours
        ]
        print(f"| {name} | {len(texts)} | {len(expected)} | {' | '.join(scores)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if "entities" not in sys.argv[2:]:
        families()
    if "families" not in sys.argv[2:]:
        entities(Path(sys.argv[1]))
