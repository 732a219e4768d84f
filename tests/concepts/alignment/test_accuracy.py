"""The aligner's fitted networks, on invented text."""

import numpy as np
import pytest

import standoff
from standoff import Cluster, Document
from standoff_concepts.alignment.cohesion import ancestry, cohesion_features
from standoff_concepts.alignment.contextual import ROUNDS, Comparison, Estimate
from standoff_concepts.alignment.network import classify, network
from standoff_concepts.alignment.word_links import cosines, link_features
from standoff_concepts.snippets import read_snippets

TEXTS = [
    "A storm flooded the harbour of Arden on Monday, and the mayor promised new schools.",
    "The port of Arden was flooded by a gale on Monday, while thieves robbed a bakery.",
    "Doctors found a cheap vaccine against malaria, but the minister resigned in June.",
    "An inexpensive malaria vaccine was discovered by physicians, who later toured Peru.",
]
LINKS = {
    (0, 1): "storm-gale flooded-flooded harbour-port arden-arden monday-monday",
    (2, 3): "doctors-physicians found-discovered cheap-inexpensive vaccine-vaccine malaria-malaria",
}


@pytest.fixture(scope="module")
def snippets():
    docs = [Document(text, id=str(n), metadata={"language": "en"}) for n, text in enumerate(TEXTS)]
    return read_snippets(standoff.load("annotate")(Cluster(docs)))[0]


@pytest.fixture(scope="module")
def comparison(snippets):
    return Comparison(snippets)


@pytest.fixture(scope="module")
def estimates(comparison):
    """The estimates of the first network and of each later round."""
    found = {"pair": {p: Estimate(classify("pair", f), c) for p, f, c in comparison.pairwise()}}
    for before, name in zip(("pair", *ROUNDS), ROUNDS, strict=False):
        found[name] = comparison.revised(found[before], name)
    return found


def test_paraphrased_words_are_linked(snippets, comparison, estimates):
    right = wrong = 0
    for (i, j), wanted in LINKS.items():
        a, b = snippets[i], snippets[j]
        links = [(x, y) for x, y, _ in comparison.links[i, j] if x in a.tree.nodes]
        found = {f"{a.parse.words[x]}-{b.parse.words[y]}" for x, y in links}
        right += len(found & set(wanted.split()))
        wrong += len(found - set(wanted.split()))
    assert right >= 8 and wrong <= 4


@pytest.mark.parametrize("name", ["pair", *ROUNDS])
def test_words_of_the_shared_clause_outrank_the_others(snippets, estimates, name):
    ordered = []
    for i, j in [(0, 1), (1, 0), (2, 3), (3, 2)]:
        shared, comma = estimates[name][i, j].shared, snippets[i].words.index(",")
        nodes = np.array(snippets[i].tree.nodes)
        ordered += list((shared[nodes[nodes < comma], None] > shared[nodes[nodes > comma]]).flat)
    assert np.mean(ordered) >= 0.95


def test_words_of_one_clause_cohere(snippets):
    for snippet in snippets:
        together = classify("cohesion", cohesion_features(snippet.parse, ancestry(snippet.parse)))
        comma = snippet.words.index(",")
        assert together[:comma, :comma].mean() > 1.5 * together[:comma, comma:].mean()


def test_the_weights_have_just_the_features_that_are_computed(snippets, comparison, estimates):
    (a, b, *_), parse = comparison.encoded, snippets[0].parse
    computed = {
        "links": link_features(a, b, cosines(a, b)),
        "cohesion": cohesion_features(parse, ancestry(parse)),
        "pair": next(comparison.pairwise())[1],
        **dict.fromkeys(ROUNDS, next(comparison.joint_features(estimates["pair"]))[1]),
    }
    for name, features in computed.items():
        assert list(features) == network(name).features
