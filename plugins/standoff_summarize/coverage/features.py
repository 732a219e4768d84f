"""What is known about each n-gram of a cluster that bears on whether a summary will use it."""

import numpy as np

from standoff import Cluster
from standoff_summarize.coverage.candidates import running_text
from standoff_summarize.coverage.matching import asked_stems
from standoff_summarize.coverage.word_classes import word_classes
from standoff_summarize.coverage.words import (
    NONE,
    Flags,
    Floats,
    Ints,
    Ngrams,
    Words,
    column_of,
    covering_rows,
    faults_of,
    joined,
    positions,
    scaled,
    starts_run,
)
from standoff_text import terms_in

RAREST = 1e-5
"""The share of a cluster's words below which an n-gram is not worth weighing."""

TYPICAL = 5000
"""The words of a typical cluster. Counts are scaled to it, so that size does not matter."""


def ngram_features(cluster: Cluster) -> tuple[list[str], dict[str, Floats]]:
    """Name the n-grams of a cluster's unread documents, and give a column for each feature."""
    words = Words.of(cluster)
    faults = faults_of(cluster)
    unread = words.document_of >= cluster.known
    running = unread & running_text(faults, unread)
    if not running[words.sentence].any():
        running = unread
    kept = running[words.sentence]
    ngrams = Ngrams.of(words, kept)
    ngrams = ngrams.only(np.bincount(ngrams.ngram) >= RAREST * kept.sum())
    if not len(ngrams):
        return [], {}

    titled = _titled(cluster, words, (faults == "heading")[words.sentence])
    asked = asked_stems(cluster, words)
    quoted = joined(cluster, lambda doc: covering_rows(doc, "Quotation") >= 0, bool)[words.token]
    rank = positions(words.document_of, running)
    spread = np.sqrt(_spread(words, kept))
    length = words.per_sentence()
    central = words.per_sentence(spread[words.stem]) / (length + 10)
    contexts = {
        "lead": rank == 0,
        "early": 1 / (1 + rank / 2),
        "upper": 1 / (1 + rank / 10),
        "central": scaled(central) ** 2,
        "relevant": column_of(cluster, "relevance", 0),
        "long": np.minimum(length / 40, 1),
    }
    columns = _counts(words, ngrams, kept, rank, contexts)
    common = np.log1p(np.bincount(words.stem) * TYPICAL / len(words.stem))
    traits = {
        "stop": words.stop[words.stem],
        "titled": titled[words.stem],
        "asked": asked[words.stem],
        "quoted": quoted,
        "number": words.marked(lambda form: form[0].isdigit()),
        "capital": words.capitalised(),
        "letters": np.log(list(map(len, words.forms)), dtype=np.float32)[words.form],
        "spread": spread.astype(np.float32)[words.stem],
        "common": common.astype(np.float32)[words.stem],
    }
    if cluster.language == "en":
        traits |= word_classes(cluster, words)
    last = ngrams.word + (ngrams.second != NONE)[ngrams.ngram]
    count = np.bincount(ngrams.ngram)

    def mean(values: np.ndarray) -> Floats:
        return np.asarray(np.bincount(ngrams.ngram, values) / count, np.float32)

    for name, trait in traits.items():
        columns[f"first_{name}"] = mean(trait[ngrams.word])
        columns[f"last_{name}"] = mean(trait[last])
    gap = np.diff(words.token, append=0) > 1
    columns["punctuated"] = mean(gap[ngrams.word] & (last > ngrams.word))
    columns["has_query"] = np.full(len(ngrams), float(asked.any()))
    return ngrams.names(words.stems), columns


def _counts(
    words: Words, ngrams: Ngrams, kept: Flags, rank: Ints, contexts: dict[str, np.ndarray]
) -> dict[str, Floats]:
    """Count each n-gram: in all, by document, and weighted by the kind of sentence it is in."""
    ngram, sentence = ngrams.ngram, words.sentence[ngrams.word]
    document = words.document_of[sentence]
    sentences = np.unique(words.sentence[kept])
    documents = len(np.unique(words.document_of[sentences]))
    debut = starts_run(ngram) | starts_run(document)
    count, holders = np.bincount(ngram), np.bincount(ngram, debut)
    earliest = np.minimum.reduceat(rank[sentence], np.cumsum(count) - count)
    columns = {
        "bigram": ngrams.second != NONE,
        "once": count == 1,
        "one_document": holders == 1,
        "frequency": np.log1p(count * TYPICAL / kept.sum()),
        "document_share": np.log1p(10 * holders / documents),
        "burst": np.log(count / holders),
        "earliest": np.log1p(earliest),
        "single": np.full(len(ngrams), 1 / documents),
        "brevity": np.full(len(ngrams), documents / len(sentences)),
    }
    for name, weight in contexts.items():
        weights = weight[sentence].astype(float)
        total = np.bincount(ngram, weights)
        columns[f"{name}_frequency"] = np.log1p(total * 500 / max(weights.sum(), 1))
        columns[f"{name}_mean"] = total / count
    columns["early_share"] = np.log1p(
        np.bincount(ngram, debut * contexts["early"][sentence]) * 20 / documents
    )
    return columns


def _spread(words: Words, kept: Flags) -> Floats:
    """Give each stem its share of documents, as a part of the highest. Stop words have none."""
    size = len(words.stems)
    pairs = np.unique((words.document_of[words.sentence] * np.int64(size) + words.stem)[kept])
    return scaled(np.bincount(pairs % size, minlength=size) * ~words.stop)


def _titled(cluster: Cluster, words: Words, heading: Flags) -> Flags:
    """Tell which distinct stems are terms of a title, or of the words marked as `heading`."""
    titles = " ".join(str(doc.metadata.get("title") or "") for doc in cluster)
    titled = words.among(terms_in(titles, cluster.language))
    titled[words.stem[heading]] = True
    return titled & ~words.stop
