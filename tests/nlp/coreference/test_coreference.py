from collections import defaultdict
from itertools import product

import pytest

import standoff
from standoff import Document
from standoff.testing import apply, check_processor
from standoff_nlp.coreference import ranker
from standoff_nlp.coreference.coreference import Coreference
from standoff_nlp.ner import Ner
from standoff_nlp.parser import Parser
from standoff_nlp.tokenizer import Tokenizer

STORY = (
    "Ann Lee, the mayor of Oslo, resigned on Monday. She said that Lee's family needed her. "
    "Acme Corp. has offered a job. The company said that it was pleased."
)
parse = standoff.Pipeline.of(Tokenizer(), Parser(), Ner())


@pytest.fixture(scope="module")
def annotate():
    return standoff.load("annotate")


def chains(doc):
    found = defaultdict(list)
    for mention in doc["Mention"]:
        found[mention["chain"]].append(mention.text)
    return [texts for texts in found.values() if len(texts) > 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Robert Lund resigned. Lund gave no reason.", [["Robert Lund", "Lund"]]),
        ("Robert Lund resigned. We will miss Bob Lund.", [["Robert Lund", "Bob Lund"]]),
        (
            "The Coastal Roads Agency (CRA) closed a bridge. The CRA gave no reason.",
            [["The Coastal Roads Agency", "CRA", "The CRA"]],
        ),
        ("Tom Berg, a farmer, came too.", [["Tom Berg, a farmer", "a farmer"]]),
        ("A barge hit a pier. The barge sank.", [["A barge", "The barge"]]),
        ("Acme Corp. bought a mill. The company grew.", [["Acme Corp.", "The company"]]),
        (
            "President Tom Berg arrived late. The president apologised.",
            [["President Tom Berg", "The president"]],
        ),
        ("Mary told John that she liked him.", [["Mary", "she"], ["John", "him"]]),
        ("Before she left, Ann locked the door.", [["she", "Ann"]]),
        ("Tom and Mary went home. They were tired.", [["Tom and Mary", "They"]]),
        ('"I will stay," said Ingrid Halloran.', [["I", "Ingrid Halloran"]]),
        ("Tom hurt himself.", [["Tom", "himself"]]),
    ],
)
def test_each_kind_of_mention_joins_its_chain(annotate, text, expected):
    assert chains(annotate(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Tom saw him.",
        "The bridge is old. It is clear that repairs are needed.",
        "The sky is dark. It is raining.",
        "Mr. Lund resigned. She was surprised.",
        "John Smith met Mary Smith.",
        "George Washington never lived in Washington.",
    ],
)
def test_mentions_of_different_things_stay_apart(annotate, text):
    assert chains(annotate(text)) == []


def test_titles_tell_two_people_with_one_surname_apart(annotate):
    text = "John Smith met Mary Smith. Mr. Smith said he was tired. Mrs. Smith said she was not."
    assert chains(annotate(text)) == [
        ["John Smith", "Mr. Smith", "he"],
        ["Mary Smith", "Mrs. Smith", "she"],
    ]


def test_a_mention_has_its_kind_head_and_referent(annotate):
    ann = [each for each in annotate(STORY)["Mention"] if each["referent"] == "Ann Lee"]
    assert [(each["kind"], each["head"].text) for each in ann] == [
        ("name", "Lee"),
        ("apposition", "mayor"),
        ("pronoun", "She"),
        ("name", "Lee"),
        ("pronoun", "her"),
    ]


def test_a_lone_name_is_written_and_a_lone_pronoun_is_not(annotate):
    assert annotate("He moved to Oslo.")["Mention"].texts() == ["Oslo"]


def test_chains_never_cross_documents_of_a_batch():
    docs = [parse("Tom Berg resigned."), parse(""), parse("He left."), parse("Berg left.")]
    Coreference().process_batch(docs)
    assert "Mention" not in docs[1] and not len(docs[2]["Mention"])
    assert docs[3]["Mention"].column("referent") == ("Berg",)


def test_weighing_pairs_in_small_blocks_changes_nothing(monkeypatch):
    doc = parse(STORY * 3)
    whole = chains(apply(Coreference(), doc))
    monkeypatch.setattr(ranker, "BLOCK", 5)
    assert chains(apply(Coreference(), doc)) == whole


def test_each_of_many_people_with_one_surname_keeps_a_chain(annotate):
    names = [f"{a} {b}. Lund" for a, b in product(["Tom", "John", "Peter", "Mark"], "ABCDEFGH")]
    doc = annotate("\n\n".join(f"{name} said that he would come." for name in names))
    pronouns = [each for each in doc["Mention"] if each.text == "he"]
    assert [each["referent"] for each in pronouns] == names


def test_another_language_is_refused():
    pipeline = standoff.Pipeline.of(parse, Coreference())
    with pytest.raises(standoff.StandoffError, match="fi"):
        pipeline(Document("Hän lähti kotiin.", metadata={"language": "fi"}))


def test_it_keeps_the_processor_contract():
    check_processor(Coreference(), [STORY, "Run!", "It", "( ( The", "Ann's"], after=parse)
