"""Pyramids, the metric of Thadani and McKeown (2008), and `evaluate concepts`."""

import json
from xml.sax.saxutils import escape

import pytest

from standoff import StandoffError
from standoff_evaluate.concepts.baselines import clustering_baselines
from standoff_evaluate.concepts.pyramids import read_pyramid, read_pyramids
from standoff_evaluate.concepts.scores import Prediction, link_scores, score

TEXT = """----
one
----
A barge struck the bridge.
Rain & hail ruined crops.
----
two
----
The bridge was struck by a barge.
Schools closed early."""
UNITS = [
    ["A barge struck the bridge", "The bridge was struck by a barge"],
    ["Rain & hail ruined crops"],
    ["Schools closed early"],
]


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def pyr(slip=0):
    lines = "".join(f"<line>{escape(line)}</line>" for line in TEXT.split("\n"))
    part = '<contributor><part label="{}" start="{}" end="{}"/></contributor>'
    units = (
        "".join(part.format(escape(words), *(at + slip for at in span(words))) for words in unit)
        for unit in UNITS
    )
    return f"<pyramid><text>{lines}</text>{''.join(f'<scu>{u}</scu>' for u in units)}</pyramid>"


@pytest.fixture
def pyramid(write):
    return read_pyramid(write("flood.pyr", pyr()))


@pytest.mark.parametrize("slip", [0, 1, -1])
def test_parts_are_found_even_when_their_offsets_slip(write, slip):
    read = read_pyramid(write("flood.pyr", pyr(slip)))
    assert [[read.text[slice(*piece)] for piece in unit] for unit in read.units] == UNITS
    assert len(read.snippets) == 4


@pytest.mark.parametrize("content", ["not XML", "<pyramid/>", pyr().replace("start=", "from=")])
def test_a_bad_file_is_named(write, content):
    with pytest.raises(StandoffError, match=r"bad\.pyr: "):
        read_pyramids([write("bad.pyr", content)])


def test_rules_that_the_files_own_pattern_leaves_are_no_snippets(write):
    pattern = "<pyramid><startDocumentRegEx>one|two</startDocumentRegEx>"
    assert len(read_pyramid(write("flood.pyr", pyr().replace("<pyramid>", pattern))).snippets) == 4


def test_the_true_graph_scores_one(pyramid):
    scores = score([pyramid], [Prediction(pyramid.units)])
    assert (scores.link_f1, scores.word_f1, scores.units_lost) == (1, 1, 0)


def test_a_unit_is_lost_only_with_its_last_contributor(pyramid):
    first, second = map(span, UNITS[0])
    one, both = (score([pyramid], [Prediction([], gone)]) for gone in ([first], [first, second]))
    assert (one.words_removed, one.units_lost, both.units_lost) == (5 / 19, 0, 1 / 3)


def test_splits_share_a_weight_and_merges_are_cloned():
    def of(*snippets):
        return {snippet: set() for snippet in snippets}

    split = link_scores([of(0, 1), of(2, 3)], [of(0, 1, 2, 3)], [[0], [0]])
    merged = link_scores([of(0, 1, 2, 3)], [of(0, 1), of(2, 3)], [[0, 1]])
    assert (split[:2], merged[:2]) == ((1, 0.5), (0.5, 1))


def test_some_setting_of_the_clustering_finds_the_one_repeat(pyramid):
    assert max(scores.link_f1 for scores in clustering_baselines([pyramid])) == 1


def test_the_command_scores_the_pipeline_beside_the_baselines(cli, pyramid):
    rows = map(json.loads, cli("evaluate", "concepts", ".", "--json").stdout.splitlines())
    systems = {row["system"]: row for row in rows}
    assert list(systems) == ["random", "spectral clustering", "dedupe"]
    assert systems["dedupe"]["link_f1"] == 1
    assert (systems["dedupe"]["words_removed"], systems["dedupe"]["units_lost"]) == (7 / 19, 0)
