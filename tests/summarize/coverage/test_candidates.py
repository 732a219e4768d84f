import pytest

import standoff
from standoff import Document, Pipeline
from standoff_summarize.coverage.candidates import Candidates

LEAD = "A storm flooded Port Ellery last night."


@pytest.fixture(scope="module")
def judge():
    pipeline = Pipeline.of(standoff.load("annotate"), Candidates())
    return lambda text: list(pipeline(Document(text, metadata={"language": "en"}))["Candidate"])


@pytest.mark.parametrize(
    "dateline",
    [
        "OSLO (AP) _ ",
        "OSLO, Norway (Reuters) - ",
        "OSLO, May 4 (Xinhua) -- ",
        "NEW HAVEN, Conn. (AP) — ",
        "NEW YORK — ",
        "- ",
    ],
)
def test_a_dateline_or_bullet_is_no_part_of_the_sentence(judge, dateline):
    assert [(each.text, each["fault"]) for each in judge(dateline + LEAD)] == [(LEAD, None)]


@pytest.mark.parametrize(
    "text",
    [
        "The World Health Organization (WHO) warned of a new outbreak.",
        "NASA launched a probe on Monday.",
        "__init__ is called when the object is made.",
    ],
)
def test_what_only_looks_like_a_dateline_stays(judge, text):
    assert judge(text)[0].start == 0


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("By Ann Lee and Bo Kim", "furniture"),
        ("Ann Lee contributed to this report.", "furniture"),
        ("STORM-AID, The paper is using wire services.", "furniture"),
        ("As shown in the table above, sales rose.", "furniture"),
        ("The wall was built in 1921 and", "fragment"),
        ("A terrible night for the whole of the old town.", "verbless"),
        ("Who will pay for the wall?", "question"),
        (
            '"The wall is gone. Nobody can say when the town will recover," Ann Lee said.',
            "quotation",
        ),
        ("``The wall is gone. The town will recover,'' Ann Lee said.", "quotation"),
        ('"The wall is gone," Ann Lee said.', None),
        ("- The council approved a new sea wall", None),
    ],
)
def test_faults_are_named(judge, text, fault):
    assert {each["fault"] for each in judge(f"{LEAD}\n\n{text}")[1:]} == {fault}


def test_a_claim_inside_single_quotes_cannot_stand_alone(judge):
    text = f"{LEAD} 'This is a scandal. The mayor stole the flood fund. He must go,' Ray said."
    assert {each["fault"] for each in judge(text)[1:]} == {"quotation"}


def test_a_quotation_left_open_at_a_paragraph_does_not_spoil_what_follows(judge):
    text = f'"The wall is gone. "The town will recover," Ann Lee said. {LEAD}'
    assert judge(text)[-1]["fault"] is None


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("He resigned on Friday.", "pronoun"),
        ("Police said he was armed.", "pronoun"),
        ("Under his plan, the old pier will be rebuilt in stone.", "pronoun"),
        ("Ann Lee said she would resign.", None),
        ("In her speech, Ann Lee promised a new wall.", None),
        ("It is hard to say when schools will open.", None),
        ("The decision angered local traders.", "reference"),
        ("Ann Lee welcomed the money.", "reference"),
        ("This angered local traders.", "reference"),
        ("The most famous was built in 1921.", "reference"),
        ("The two countries signed a treaty.", "reference"),
        ("A similar flood hit the town in 1953.", "reference"),
        ("Prices rose sharply this year.", None),
        ("However, schools stayed open.", "connective"),
        ('"Nobody was hurt."', "speaker"),
    ],
)
def test_what_a_sentence_takes_from_the_one_before_is_named(judge, text, need):
    assert judge(f"{LEAD}\n\n{text}")[1]["needs"] == need


@pytest.mark.parametrize(
    "text", ["Voters in Ohio are angry about his retirement.", "This makes the map easy to read."]
)
def test_a_first_sentence_may_dangle_too(judge, text):
    assert judge(text)[0]["needs"] == "pronoun"


def test_a_thing_that_is_not_explained_is_assumed_to_be_known(judge):
    assert judge(f"{LEAD} Ann Lee commuted the sentence.")[1]["assumes"] == "sentence"


def test_a_lone_surname_is_assumed_to_be_known(judge):
    assert judge(f"{LEAD} Halloran said schools would open.")[1]["assumes"] == "halloran"
