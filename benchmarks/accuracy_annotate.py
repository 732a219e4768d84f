"""Score tokens and sentences on treebanks, and compare every annotation with stock spaCy's.

python -m benchmarks.accuracy_annotate DATA
"""

import sys
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import spacy
from benchmarks.harness import clusters
from benchmarks.sentence_corpora import Sample, Spans, f1, gum, treebank

from standoff import Document
from standoff_nlp.batch import TokenBatch
from standoff_nlp.models import spacy_model
from standoff_nlp.ner import Ner
from standoff_nlp.parser import Parser
from standoff_nlp.sentence_splitter import SentenceSplitter
from standoff_nlp.stock import documents
from standoff_nlp.tokenizer import Tokenizer


def annotated(texts: Iterable[str], *steps) -> list[Document]:
    """Run the tokenizer and some further steps."""
    docs = [Document(text, metadata={"language": "en"}) for text in texts]
    for step in (Tokenizer(), *steps):
        step.process_batch(docs)
    return docs


def spans(doc: Document, layer: str) -> Spans:
    """Return the offsets of a layer."""
    return {(annotation.start, annotation.end) for annotation in doc[layer]}


def spacy_sentences(nlp, text: str) -> Spans:
    """Return spaCy's sentences, without the white space at their ends."""
    words = ([token for token in sentence if not token.is_space] for sentence in nlp(text).sents)
    return {(found[0].idx, found[-1].idx + len(found[-1])) for found in words if found}


def score_sentences(name: str, samples: list[Sample]) -> None:
    """Print the sentence F1 of both steps and of their counterparts in spaCy."""
    texts, gold = zip(*samples, strict=True)
    sentencizer = spacy.blank("en")
    sentencizer.add_pipe("sentencizer")
    stock = spacy.load(spacy_model("en_core_web_sm"), enable=["tok2vec", "parser"])
    for system, found in {
        "sentence-splitter": [spans(d, "Sentence") for d in annotated(texts, SentenceSplitter())],
        "parser": [spans(doc, "Sentence") for doc in annotated(texts, Parser())],
        "spaCy's sentencizer": [spacy_sentences(sentencizer, text) for text in texts],
        "spaCy's parser": [spacy_sentences(stock, text) for text in texts],
    }.items():
        print(f"{name}, {sum(map(len, gold))} sentences: {system} F1 {f1(found, gold):.1f}")


def compare_with_spacy(model: str, texts: list[str]) -> None:
    """Print how many tokens differ from stock spaCy's, given the same pieces."""
    nlp, counts = spacy.load(spacy_model(model)), Counter()
    for doc in annotated(texts, Parser(model=model), Ner(model=model)):
        stock = {(t.idx, t.idx + len(t)) for t in nlp.tokenizer(doc.text) if not t.is_space}
        counts["differ in offsets"] += len(spans(doc, "Token") - stock)
        parsed = nlp.pipe(documents(nlp.vocab, TokenBatch([doc]).pieces(False)), disable=["ner"])
        named = nlp.get_pipe("ner").pipe(documents(nlp.vocab, TokenBatch([doc]).pieces(True)))
        theirs = zip((t for d in parsed for t in d), (t for d in named for t in d), strict=True)
        for token, (word, name) in zip(doc["Token"], theirs, strict=True):
            ours = [token[feature] or "" for feature in ("lemma", "pos", "tag", "dep", "morph")]
            ours.append(token["head"].ordinal - token.ordinal)
            ours += [(e["label"], e.start == token.start) for e in doc["Entity"].covering(token)]
            wanted = [word.lemma_, word.pos_, word.tag_, word.dep_, str(word.morph)]
            wanted.append(word.head.i - word.i)
            wanted += [(name.ent_type_, name.ent_iob_ == "B")] if name.ent_type else []
            counts.update({"tokens": 1, "differ in annotations": int(ours != wanted)})
    print(f"{model}: {dict(counts)}")


def main(data: Path) -> None:
    """Print all figures."""
    gum_test = gum(data, "test")
    ewt = list(treebank([data / "formats/conllu/en_ewt-ud-test.conllu"]))
    score_sentences("GUM test", gum_test)
    score_sentences("EWT test", ewt)
    news = (d["text"] for cluster in clusters(data, "duc2004-task2") for d in cluster["documents"])
    texts = [*islice(news, 200), *(text for text, _ in [*gum_test, *ewt])]
    for model in ("en_core_web_sm", "en_core_web_md"):
        compare_with_spacy(model, texts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
