import pytest

import standoff
from standoff import Cluster, Document, StandoffError
from standoff_nlp.ner import Ner
from standoff_nlp.parser import Parser
from standoff_nlp.tokenizer import Tokenizer
from standoff_summarize.profile.key_person import KeyPerson

SMITHS = (
    "John Smith is a baker in Leeds. Smith opened his shop in 1990.",
    "Mary Smith is a surgeon in York. Smith said that she trained in Oslo.",
    "John Smith thanked Mary Smith. Mrs. Smith smiled.",
)


def found(person, *texts, **weights):
    pipeline = standoff.Pipeline.of(Tokenizer(), Parser(), Ner(), KeyPerson(**weights))
    docs = [Document(text, id=str(n), metadata={"language": "en"}) for n, text in enumerate(texts)]
    return pipeline(Cluster(docs, metadata={"person": person}))


def mentions(cluster):
    return [[(each.text, each["kind"]) for each in doc["KeyMention"]] for doc in cluster]


def gender(cluster):
    return cluster.records("KeyPerson")[0]["gender"]


def test_names_aliases_and_pronouns_score_by_table_1():
    text = "Ann Lee won. Lee was glad. She went home. The rain fell. Lee said she would rest."
    (doc,) = cluster = found("Ann Lee", text)
    assert [kind for _, kind in mentions(cluster)[0]] == [
        "key",
        "alias",
        "pronoun",
        "alias",
        "pronoun",
    ]
    assert doc["Sentence"].column("coref_score") == (1, 0.5, 0.25, 0, 0.75)


def test_scores_are_scaled_by_the_best_in_the_cluster():
    cluster = found("Ann Lee", "Ann Lee won.", "Lee was glad.", alias=4)
    assert [doc["Sentence"].column("coref_score") for doc in cluster] == [(0.25,), (1,)]


def test_two_people_with_one_surname_stay_apart():
    assert mentions(found("John Smith", *SMITHS)) == [
        [("John Smith", "key"), ("Smith", "alias"), ("his", "pronoun")],
        [],
        [("John Smith", "key")],
    ]
    assert mentions(found("Mary Smith", *SMITHS)) == [
        [],
        [("Mary Smith", "key"), ("Smith", "alias"), ("she", "pronoun")],
        [("Mary Smith", "key"), ("Smith", "alias")],
    ]


def test_a_double_surname_is_someone_elses():
    cluster = found("Ann Lee", "Ann Lee won.", "Mary Berg-Lee met Susan Lee-Park.")
    assert mentions(cluster)[1] == []
    cluster = found("Mary Berg-Lee", "Ann Lee met Mary Berg-Lee. Berg-Lee smiled.")
    assert mentions(cluster) == [[("Mary Berg-Lee", "key"), ("Berg-Lee", "alias")]]


def test_a_street_or_a_place_of_that_name_is_not_the_person():
    cluster = found("Ann Washington", "Ann Washington lives on Washington Street in Washington.")
    assert mentions(cluster) == [[("Ann Washington", "key")]]


def test_the_gender_learnt_from_the_cluster_settles_pronouns_in_another_document():
    doubtful = "Tavi Okoro met Tom Berg, and he ordered tea."
    her = "Tavi Okoro said she was ready. Okoro packed her bags."
    assert gender(found("Tavi Okoro", doubtful, her)) == "female"
    assert mentions(found("Tavi Okoro", doubtful, her))[0] == [("Tavi Okoro", "key")]
    his = her.replace("she", "he").replace("her", "his")
    assert ("he", "pronoun") in mentions(found("Tavi Okoro", doubtful, his))[0]


def test_the_gender_is_neutral_when_nothing_shows_it():
    assert gender(found("Tavi Okoro", "Tavi Okoro won the race.")) == "neutral"


@pytest.mark.parametrize("asked", ["ann lee", "Dr. Ann B. Lee", "Lee", " Ann  Lee "])
def test_the_name_may_be_typed_in_any_usual_form(asked):
    cluster = found(asked, "Ann Lee won. Lee was glad.")
    assert mentions(cluster) == [[("Ann Lee", "key"), ("Lee", "alias")]]
    assert cluster.notices == []


@pytest.mark.parametrize(
    ("asked", "meant"), [("Smith", "John Smith"), ("Madeline Berg", "Madeleine Berg")]
)
def test_a_name_that_leaves_doubt_gets_a_notice(asked, meant):
    cluster = found(asked, *SMITHS, "Madeleine Berg met John Smith.")
    assert cluster.notices == [f'Taking "{asked}" to mean "{meant}".']


@pytest.mark.parametrize(
    ("asked", "nearest"),
    [("Mary Smyth", "Mary Smith"), ("Mark Smith", "Mary Smith"), ("Joan Smith", "John Smith")],
)
def test_an_absent_person_gets_the_nearest_names(asked, nearest):
    with pytest.raises(StandoffError, match=f'"{asked}" is never.* names are "{nearest}"'):
        found(asked, *SMITHS)


def test_a_surname_alone_in_the_text_is_not_taken_for_a_full_name():
    with pytest.raises(StandoffError, match="never mentioned"):
        found("Ann Washington", "Washington refused to sign the treaty.")


@pytest.mark.parametrize(
    ("person", "text", "message"),
    [(None, "Ann left.", "--person"), ("Ann", "", "empty"), ("Ann", "It rained.", "name nobody")],
)
def test_nothing_to_look_for_or_in_is_explained(person, text, message):
    with pytest.raises(StandoffError, match=message):
        found(person, text)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Tom Lee Jr. won the seat.", ["Tom Lee Jr."]),
        ("Tom Lee is proud. His son Tom Lee Jr. won the seat.", ["Tom Lee"]),
    ],
)
def test_a_junior_is_another_person_only_when_named_beside_the_first(other, expected):
    cluster = found("Tom Lee", "Tom Lee is the mayor.", other)
    assert [text for text, kind in mentions(cluster)[1] if kind == "key"] == expected
