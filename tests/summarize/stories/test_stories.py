import random

import numpy as np
import pytest

import standoff
from standoff import Cluster, Document
from standoff.testing import apply
from standoff_summarize.stories.grouping import group_by_story
from standoff_summarize.stories.linkage import find_stories
from standoff_summarize.stories.neighbours import as_matrix
from standoff_summarize.stories.story_check import StoryCheck
from standoff_text import unit_vector, word_frequencies

CHESS = [
    "Mira Voss won the national chess championship on Sunday, beating the holder in a rook "
    "endgame that lasted six hours. Mira Voss, a student of nineteen, is the youngest champion "
    "in the tournament's history and qualifies for the chess olympiad.",
    "The chess championship ended with a surprise as the teenager Mira Voss took the title from "
    "the veteran holder. Commentators praised her patient endgame, and the federation picked her "
    "for its olympiad team after the tournament.",
]
COMET = (
    "Astronomers have photographed a green comet that last passed the sun fifty thousand years "
    "ago. Its tail of dust and gas should be visible through binoculars in the northern sky "
    "before dawn, the observatory announced."
)


@pytest.fixture(scope="module")
def flood(root):
    return list(standoff.read(root / "examples" / "news"))


@pytest.fixture(scope="module")
def mixed(flood):
    others = [Document(text, id=f"other-{n}") for n, text in enumerate([COMET, *CHESS])]
    return [others[0], *flood[:2], others[1], *flood[2:], others[2]]


def test_stories_come_largest_first_and_a_single_article_is_one(mixed, flood):
    assert [[doc.id for doc in story] for story in group_by_story(mixed)] == [
        [doc.id for doc in flood],
        ["other-1", "other-2"],
        ["other-0"],
    ]


def test_one_story_is_not_split(flood):
    assert len(group_by_story(flood)) == 1


def test_a_headline_is_a_title_or_else_an_opening_sentence(mixed, flood):
    titled, untitled, _ = group_by_story(mixed)
    assert titled.metadata["headline"] in {doc.metadata["title"] for doc in flood}
    assert any(doc.text.startswith(untitled.metadata["headline"]) for doc in untitled)


@pytest.mark.parametrize(
    "title", ["2024-03-05", "Tuesday, 5 March 2024", "Word - harbour_2.docx", None]
)
def test_a_date_file_name_greeting_or_dateline_is_no_headline(title):
    text = "5 March 2024\n\nDear Ann,\n\nOSLO (AP) - A storm closed the harbour. Ferries stayed."
    (story,) = group_by_story([Document(text, metadata={"title": title})])
    assert story.metadata["headline"] == "A storm closed the harbour"


def test_a_long_opening_sentence_is_shortened_with_an_ellipsis():
    start = "A storm that blew in from the north closed the old harbour of Port Ellery"
    (story,) = group_by_story([Document(f"{start}, {'and then some more ' * 9}happened.")])
    assert story.metadata["headline"] == f"{start} …"


def test_empty_documents_and_unreadable_dates_lose_no_document():
    odd = [Document(""), Document("..."), Document(COMET, metadata={"date": "soon"})]
    assert sum(map(len, group_by_story(odd))) == 3
    assert group_by_story([]) == []


def test_dates_decide_between_equally_similar_stories():
    vectors = [{"a": 1}, {"a": 1}, {"b": 1}, {"b": 1}, {"a": 1, "b": 1, "c": 4}]
    matrix = as_matrix(list(map(unit_vector, vectors)))
    for day, joins in ((1, 0), (399, 2)):
        labels = find_stories(matrix, np.array([0, 0, 400, 400, day], float))
        assert labels[0] != labels[2]
        assert labels[4] == labels[joins]


def test_stories_far_larger_than_the_index_keeps_are_found_whole():
    chance, truth = random.Random(0), [n % 4 for n in range(600)]
    vectors = [
        unit_vector(
            {f"{story}-{term}": chance.uniform(1, 2) for term in chance.sample(range(60), 25)}
        )
        for story in truth
    ]
    labels = find_stories(as_matrix(vectors), np.full(len(truth), np.nan))
    assert len(set(zip(truth, labels, strict=True))) == len(set(labels)) == 4


def test_only_plainly_unrelated_documents_get_a_notice(mixed, flood):
    reviews = [Document(text) for text in ("Great battery.", "The screen is dim.", "Too heavy.")]
    assert "--group-by story" in apply(StoryCheck(), Cluster(mixed)).notices[0]
    assert not apply(StoryCheck(), Cluster(flood)).notices
    assert not apply(StoryCheck(), Cluster(reviews)).notices


def test_long_documents_are_not_alike_for_their_common_words():
    common = [word for word in word_frequencies("en") if word.isalpha()]
    subjects = (common[start : start + 200] for start in range(5000, 6000, 250))
    documents = [Document(" ".join([*common[300:900], *own * 2])) for own in subjects]
    assert len(group_by_story(documents)) == len(documents)


def test_a_briefing_counts_and_orders_by_what_is_new(mixed, flood):
    briefing = standoff.summarize(
        mixed, group_by="story", known=flood[1:], pipeline="summarize-centroid"
    )
    assert [summary.documents for summary in briefing] == [2, 1, 1]
    assert {sentence.document for sentence in briefing[1].sentences} == {flood[0].id}
