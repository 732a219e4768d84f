"""The example of Thadani and McKeown (2008, section 3.1)."""

from itertools import permutations

import pytest

import standoff
from standoff import Cluster, ClusterProcessor, Deduplication, Document, Pipeline
from standoff_concepts.graph.concept_builder import ConceptBuilder
from standoff_concepts.removal.redundancy_remover import RedundancyRemover

SNIPPETS = {
    1: "Whittington is an attorney.",
    2: "Cheney shot Whittington, a lawyer.",
    3: "Whittington, an attorney, was shot in Texas.",
    4: "Whittington was shot by Cheney while hunting quail.",
    5: "This happened during a quail hunt in Texas.",
}
CONCEPTS = {"A": {2, 3, 4}, "B": {1, 2, 3}, "C": {3, 5}, "D": {4, 5}, "E": {2, 4}}
INTERSECTIONS = {
    (1, 2): "Whittington attorney=lawyer",
    (1, 3): "Whittington attorney",
    (2, 3): "shot Whittington lawyer=attorney",
    (2, 4): "Cheney shot Whittington",
    (3, 4): "Whittington shot",
    (3, 5): "Texas",
    (4, 5): "hunting=hunt quail",
}


class PapersAligner(ClusterProcessor):
    """Another plugin's aligner, which knows only the documented form of the records."""

    reads = ("Sentence", "Token")
    writes = tuple(f"Alignment.{name}" for name in ("a", "b", "links", "a_shared", "b_shared"))

    def process(self, cluster):
        docs = {int(doc.id): doc for doc in cluster}
        for pair, words in INTERSECTIONS.items():
            a, b = (docs[number]["Token"].texts() for number in pair)
            pairs = [word.split("=") for word in words.split()]
            links = [[a.index(pair[0]), b.index(pair[-1]), 100] for pair in pairs]
            cluster.add_record(
                "Alignment",
                a=docs[pair[0]]["Sentence"][0],
                b=docs[pair[1]]["Sentence"][0],
                links=links,
                a_shared=[100 * any(link[0] == i for link in links) for i in range(len(a))],
                b_shared=[100 * any(link[1] == j for link in links) for j in range(len(b))],
            )


def from_the_papers_alignments(*steps):
    pipeline = Pipeline.of(standoff.load("annotate"), PapersAligner(), ConceptBuilder(), *steps)
    return pipeline(Cluster(Document(text, id=str(n)) for n, text in SNIPPETS.items()))


def test_the_builder_finds_concepts_a_to_e():
    nuggets = {}
    for doc in from_the_papers_alignments():
        for nugget in doc["Nugget"]:
            nuggets.setdefault(nugget["concept"], {})[int(doc.id)] = nugget.text
    assert sorted(nuggets.values(), key=sorted) == [
        {
            1: "Whittington is an attorney",
            2: "Whittington, a lawyer",
            3: "Whittington, an attorney",
        },
        {2: "shot Whittington", 3: "Whittington was shot", 4: "Whittington was shot"},
        {2: "Cheney", 4: "by Cheney"},
        {3: "in Texas", 5: "in Texas"},
        {4: "while hunting quail", 5: "during a quail hunt"},
    ]


@pytest.mark.parametrize("exact", [False, True])
def test_the_remover_finds_a_cover_of_two_snippets(exact):
    remover = RedundancyRemover(caution=0.45, exact=exact)  # the paper trusts its alignments
    result = Deduplication.of(from_the_papers_alignments(remover))
    assert {int(doc.document) for doc in result.documents if doc.text} in ({2, 5}, {3, 4})


@pytest.mark.parametrize("order", list(permutations(SNIPPETS))[::17])
def test_dedupe_drops_two_or_more_and_loses_no_concept(order):
    remaining = standoff.dedupe([SNIPPETS[number] for number in order])
    kept = {number for number, text in zip(order, remaining, strict=True) if text}
    assert len(kept) <= 3
    assert all(kept & snippets for snippets in CONCEPTS.values())


def test_as_one_document_the_sentence_that_this_points_to_stays():
    [text] = standoff.dedupe(" ".join(SNIPPETS.values()))
    assert text == " ".join(SNIPPETS[number] for number in (3, 4, 5))
