"""What holds for any parse, any alignments and any cover problem."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from standoff_concepts.alignment.records import Alignment
from standoff_concepts.graph.concepts import build_concepts
from standoff_concepts.judging.differences import differences
from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.omissions import omissions
from standoff_concepts.judging.statements import Statement
from standoff_concepts.removal.evidence import Evidence
from standoff_concepts.removal.redundant import remove_redundant
from standoff_concepts.removal.set_cover import Cover, exact_cover, greedy_cover
from standoff_concepts.snippets import Snippet
from standoff_text import Parse

quickly = settings(max_examples=80)

WORDS = [
    *[(name, "PROPN", "NNP") for name in ("ann", "bo")],
    *[(noun, "NOUN", "NN") for noun in ("wall", "boat")],
    *[(verb, "VERB", "VBD") for verb in ("see", "say")],
    *[("be", "AUX", "VBZ"), ("who", "PRON", "WP"), ("in", "ADP", "IN"), ("not", "PART", "RB")],
    *[("7", "NUM", "CD"), (",", "PUNCT", ",")],
]
DEPS = "nsubj nsubjpass dobj attr appos prep pobj relcl conj compound ccomp acl neg aux".split()  # noqa: SIM905


@st.composite
def snippets(draw):
    lemmas, pos, tags = zip(
        *draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7)), strict=True
    )
    order = draw(st.permutations(range(len(lemmas))))
    heads = {order[0]: order[0]} | {
        w: draw(st.sampled_from(order[:n])) for n, w in enumerate(order) if n
    }
    deps = [draw(st.sampled_from(DEPS)) if heads[w] != w else "ROOT" for w in range(len(order))]
    return Snippet(
        lemmas, Parse(lemmas, lemmas, pos, tags, deps, [heads[w] for w in range(len(order))])
    )


@st.composite
def aligned_snippets(draw):
    distinct = draw(st.lists(snippets(), min_size=2, max_size=5, unique_by=lambda s: s.words))
    alignments = []
    for (i, a), (j, b) in combinations(enumerate(distinct), 2):
        n, m = len(a.words), len(b.words)
        link = st.tuples(st.integers(0, n - 1), st.integers(0, m - 1), st.just(100))
        chance = st.sampled_from([100, 100, 0, 40])
        sides = (draw(st.lists(chance, min_size=size, max_size=size)) for size in (n, m))
        alignments.append(Alignment(i, j, draw(st.lists(link, max_size=n)), *sides))
    return distinct + draw(st.lists(st.sampled_from(distinct), max_size=2)), alignments


@quickly
@given(aligned_snippets())
def test_nuggets_of_one_snippet_share_only_arguments_and_none_contains_another(case):
    found, alignments = case
    concepts = build_concepts(found, alignments, 0.4)
    assert all(len(concept) > 1 for concept in concepts)
    for number, snippet in enumerate(found):
        for first, second in combinations([c[number] for c in concepts if number in c], 2):
            assert first & second <= snippet.tree.arguments
            assert not (first <= second or second <= first)


@quickly
@given(snippets(), snippets())
def test_a_name_number_or_negation_that_the_premise_lacks_is_a_difference(premise, sentence):
    matching = Matching(*(Statement(s, s.parse, {}) for s in (premise, sentence)))
    found = [*differences(matching), *omissions(matching)]
    if {"ann", "bo", "7", "not"} & set(sentence.words) - set(premise.words):
        assert not all(found)


@quickly
@given(st.lists(st.lists(st.frozensets(st.integers(0, 4)), min_size=1), min_size=5, max_size=5))
def test_every_part_of_a_removed_snippet_is_stated_by_a_kept_one(stating):
    concepts = {n: {held | {n} for held in parts} for n, parts in enumerate(stating)}
    evidence = Evidence({n: [n] for n in concepts}, concepts, [()] * 5)
    covers = remove_redundant(evidence, [{0, 1}], [1] * 5, (), greedy_cover)
    for number, cover in covers.items():
        assert covers.keys().isdisjoint(cover)
        assert all(concept.intersection(cover) for concept in concepts[number])


@st.composite
def problems(draw, size=6):
    some = st.sets(st.integers(0, size - 1), min_size=1)
    costs = draw(st.lists(st.integers(1, 5), min_size=size, max_size=size))
    needs = [draw(st.sets(st.integers(0, n - 1), max_size=1)) if n else () for n in range(size)]
    return Cover(draw(st.lists(some, max_size=8)), costs, needs, draw(st.sets(st.just(0))))


@quickly
@given(problems())
def test_both_covers_are_whole_and_the_exact_one_is_the_cheapest_of_all(problem):
    def whole(chosen):
        closed = all(chosen.issuperset(problem.needs[snippet]) for snippet in chosen)
        return closed and chosen >= problem.given and all(chosen & c for c in problem.holders)

    def cost(chosen):
        return sum(problem.costs[snippet] for snippet in chosen)

    subsets = (set(chosen) for size in range(7) for chosen in combinations(range(6), size))
    assert whole(greedy_cover(problem))
    assert whole(exact := exact_cover(problem))
    assert cost(exact) == min(map(cost, filter(whole, subsets)))
