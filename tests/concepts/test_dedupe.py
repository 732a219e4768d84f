"""`standoff.dedupe`, and the parameters of the three steps."""

import pytest

import standoff
from standoff import Cluster, ClusterProcessor, Document, Pipeline, StandoffError
from standoff_concepts.alignment.candidates import BLOCK, neighbours
from standoff_concepts.graph.concept_builder import ConceptBuilder

FERRY, BRIDGE, SCHOOL = "The ferry sank.", "A barge struck the bridge.", "The school closed."


def test_each_passage_comes_back_in_order_with_what_covers_its_losses():
    result = standoff.dedupe([f"{FERRY} {BRIDGE}", BRIDGE, f"{SCHOOL} {FERRY}"])
    assert list(result) == [f"{FERRY} {BRIDGE}", "", SCHOOL]
    assert [(r.document, r.start, r.text) for r in result.removed] == [
        ("2", 0, BRIDGE),
        ("3", 19, FERRY),
    ]
    assert [(c.document, c.start) for c in result.removed[0].covered_by] == [("1", 16)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (f"{BRIDGE} {FERRY} {SCHOOL}\n", f"{BRIDGE} {SCHOOL}\n"),
        (f"{BRIDGE} {FERRY}\n\n{SCHOOL}", f"{BRIDGE}\n\n{SCHOOL}"),
        (f"{BRIDGE}\n\n{FERRY} {SCHOOL}", f"{BRIDGE}\n\n{SCHOOL}"),
        (f"{BRIDGE}\n\n{FERRY}\n\n{SCHOOL}", f"{BRIDGE}\n\n{SCHOOL}"),
        (f"{FERRY}\n\n{SCHOOL}", SCHOOL),
        (f"  {SCHOOL} {FERRY}\n", f"  {SCHOOL}\n"),
    ],
)
def test_paragraphs_and_line_ends_stay_as_they_were(text, rest, end):
    assert standoff.dedupe([FERRY, text.replace("\n", end)])[1] == rest.replace("\n", end)


@pytest.mark.parametrize("passages", [[], [""], [" \n", "..."], ["🚀", "Go 🚀 to Oslo"]])
def test_passages_with_nothing_to_compare_come_back_whole(passages):
    assert list(standoff.dedupe(passages)) == passages


def test_known_documents_cover_and_are_not_output():
    result = standoff.dedupe(f"{SCHOOL} The bridge was struck by a barge.", known=[BRIDGE, BRIDGE])
    assert list(result) == [SCHOOL]
    assert result.removed[0].covered_by[0].document == "known 1"


def test_of_a_thousand_copies_the_first_stays():
    assert standoff.dedupe([f"{FERRY} " * 100] * 10).text == FERRY


def test_a_sentence_too_long_to_align_goes_only_as_an_exact_copy():
    long = "Ann bought " + " and ".join(f"{n} nails" for n in range(90))
    result = standoff.dedupe([f"{long}.", f"{long}.", f"{long} and a saw."])
    assert [bool(text) for text in result] == [True, False, True]


def test_lower_caution_drops_a_loose_paraphrase():
    passages = [
        "The council approved a plan to rebuild the sea wall after the storm.",
        "Following the storm, councillors backed plans for rebuilding the sea wall.",
    ]
    assert not standoff.dedupe(passages).removed
    assert standoff.dedupe(passages, caution=0.2)[1] == ""


def test_the_result_has_its_caution():
    assert standoff.dedupe([FERRY], caution=0.6).caution == 0.6


def test_a_short_sentence_keeps_the_one_that_brings_in_its_subject():
    repeat = "Ann Lee proposed a pay rise for the cleaners."
    text = f"The board met at noon. {repeat} The motion failed."
    assert standoff.dedupe(text, known=repeat)[0] == text


def test_a_pipeline_with_no_remover_is_refused():
    with pytest.raises(StandoffError, match='"annotate" drops nothing'):
        standoff.dedupe([FERRY], pipeline="annotate")


def test_a_caution_out_of_range_is_refused():
    with pytest.raises(StandoffError, match="caution"):
        standoff.dedupe([FERRY], caution=2)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("prefer", "kept"), [("early", 0), ("short", 1)])
def test_the_preference_decides_between_equals(prefer, kept, exact):
    settings = {"redundancy-remover.prefer": prefer, "redundancy-remover.exact": exact}
    passages = ["The bridge was struck by a barge.", BRIDGE]
    result = standoff.dedupe(passages, pipeline=standoff.load("dedupe-lexical", settings))
    assert result.text == passages[kept]


def test_any_layer_can_be_the_snippets(write):
    renamed = "\n".join(
        f"  - {{use: {step}, rename: {{Sentence: Paragraph2}}}}"
        for step in ("aligner", "concept-builder", "redundancy-remover")
    )
    merge = "  - {use: merge, with: {layers: [Paragraph]}, rename: {Merged: Paragraph2}}"
    path = write("paragraphs.yaml", f"steps:\n  - include: annotate\n{merge}\n{renamed}")
    passages = [f"{FERRY} {BRIDGE}", f"{BRIDGE} {FERRY}\n\n{FERRY} {SCHOOL}"]
    assert standoff.dedupe(passages, pipeline=path)[1] == f"{FERRY} {SCHOOL}"


def test_it_serves_as_the_redundancy_step_of_a_summary(write):
    path = write(
        "summary.yaml",
        """
        steps:
          - include: annotate
          - use: sentence-filter
          - use: lead-scorer
          - use: aligner
          - use: concept-builder
          - {use: redundancy-remover, with: {prefer: score}}
          - use: sentence-selector
          - use: sentence-order
        """,
    )
    first = "A drifting barge struck the only bridge to the island in 2019."
    second = "The only bridge to the island was struck by a drifting barge in 2019."
    other = "The school on the island closed for the rest of the week."
    newest = Document(second, metadata={"date": "2020-03-02"})  # so it scores highest
    summary = standoff.summarize([f"{other} {first}", newest], sentences=3, pipeline=path)
    assert {sentence.text for sentence in summary.sentences} == {other, second}


def test_a_malformed_alignment_is_named():
    class Careless(ClusterProcessor):
        reads = ("Sentence",)
        writes = tuple(f"Alignment.{name}" for name in ("a", "b", "links", "a_shared", "b_shared"))

        def process(self, cluster):
            a, b = (doc["Sentence"][0] for doc in cluster)
            cluster.add_record("Alignment", a=a, b=b, a_shared=[100])

    pipeline = Pipeline.of(standoff.load("annotate"), Careless(), ConceptBuilder())
    with pytest.raises(StandoffError, match='Alignment record 0: "a_shared" needs 4 numbers'):
        pipeline(Cluster([Document(FERRY), Document(BRIDGE)]))


def test_the_index_finds_a_rare_term_far_away_among_common_ones():
    terms = [["storm", f"town{n}"] for n in range(3 * BLOCK)] + [["storm", "town0"]]
    found = list(neighbours(terms, 3))
    assert (found[0][0], found[-1][0]) == (3 * BLOCK, 0)
    assert max(map(len, found)) == 3
