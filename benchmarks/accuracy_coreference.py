"""Score the chains that `annotate` writes on the test parts of GAP and OntoGUM, from raw text.

Usage: python -m benchmarks.accuracy_coreference DATA
"""

import sys
from pathlib import Path

from benchmarks.coreference_corpora import gap, ontogum
from benchmarks.coreference_scores import chains_of, conll, gap_f1

import standoff
from standoff import Cluster, Document

FEMININE = ("she", "her", "hers")


def main(data: Path) -> None:
    """Print GAP's F1 by gender, and the CoNLL scores with and without appositions."""
    annotate, questions = standoff.load("annotate"), list(gap(data, "test"))
    docs = [
        Document(q.text, id=str(n), metadata={"language": "en"}) for n, q in enumerate(questions)
    ]
    answers = list(zip(annotate(Cluster(docs)), questions, strict=True))
    print(f"GAP F1: {gap_f1(answers):.1f}")
    for name, feminine in (("masculine", False), ("feminine", True)):
        part = [
            (d, q)
            for d, q in answers
            if (q.text[slice(*q.pronoun)].lower() in FEMININE) == feminine
        ]
        print(f"GAP F1, {name}: {gap_f1(part):.1f}")

    texts = [(annotate(doc), key) for doc, key in ontogum(data, "test")]
    for name, appositions in (("all mentions", True), ("without appositions", False)):
        scores = conll((key, chains_of(doc, appositions)) for doc, key in texts)
        print(f"OntoGUM, {name}:", ", ".join(f"{metric} {f1:.1f}" for metric, f1 in scores.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
