import pytest

import standoff
from standoff import StandoffError
from standoff.testing import check_processor
from standoff_summarize.profile.profile_facets import ProfileFacets


def facets(text, **parameters):
    pipeline = standoff.Pipeline.of(standoff.load("annotate"), ProfileFacets(**parameters))
    return [(each.text, each["facet"]) for each in pipeline(text)["Facet"]]


def test_all_thirteen_facets_are_found_by_word_lemma_or_date():
    text = (
        "The Argentinian writer, a gay Latino Catholic from an upper-class family, married in "
        "March 1950. He left college a Marxist, invented a game, was detested and became a "
        "drug addict in Lima."
    )
    assert facets(text) == [
        ("Argentinian", "nationality"),
        ("writer", "relevant person"),
        ("gay", "sexual orientation"),
        ("Latino", "ethnicity"),
        ("Catholic", "religion"),
        ("upper-class", "background"),
        ("married", "life event"),
        ("in March 1950", "temporal expression"),
        ("college", "education"),
        ("Marxist", "political thinking"),
        ("invented", "achievement"),
        ("detested", "opinion"),
        ("drug addict", "tragedy"),
    ]


@pytest.mark.parametrize(
    "saved", [b"hobby: sail, stamp album\n", b"\xef\xbb\xbfhobby:\r\n- sail\r\n- stamp album\r\n"]
)
def test_a_lexicon_of_ones_own_replaces_the_built_in_one(tmp_path, saved):
    (lexicon := tmp_path / "facets.yaml").write_bytes(saved)
    found = facets("The writer sailed home with two stamp albums.", lexicon=lexicon)
    assert found == [("sailed", "hobby"), ("stamp albums", "hobby")]


@pytest.mark.parametrize(
    ("text", "message"), [("- sail", "write each facet"), ("a: b\nhobby: 3", "facets.yaml:2")]
)
def test_a_malformed_lexicon_is_refused_with_its_place(tmp_path, text, message):
    (lexicon := tmp_path / "facets.yaml").write_text(text)
    with pytest.raises(StandoffError, match=message):
        ProfileFacets(lexicon=lexicon).setup()


def test_it_keeps_the_processor_contract():
    check_processor(ProfileFacets(), ["She was born in"])
