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
        ("Quill is free software; you can redistribute it and modify it.", "furniture"),
        ("2.1 Prices rose . . . . . . . . . .", "furniture"),
        ("Updates appear at https://example.org every day.", "furniture"),
        ("A local charity (https://example.org) sent blankets.", None),
        ("A charity sent blankets.*", None),
        ("apt is the main command-line package manager for Debian.", None),
        ("We affirm.", None),
        ("Ann Lee, Bo Ray (argued), Harbour Law Office, Oslo, Norway, for Acme Corp.", "verbless"),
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
        ("Two other people tried to steer a boat.", "reference"),
        ("In these cases we shut all schools.", "reference"),
        ("Secondly, traders lost their stock.", "reference"),
        ("Traders similarly argue that repairs came late.", "reference"),
        ("A doctor and a nurse helped her leave.", "pronoun"),
        ("Prices rose sharply this year.", None),
        ("However, schools stayed open.", "connective"),
        ('"Nobody was hurt."', "speaker"),
    ],
)
def test_what_a_sentence_takes_from_the_one_before_is_named(judge, text, need):
    assert judge(f"{LEAD}\n\n{text}")[1]["needs"] == need


@pytest.mark.parametrize(
    "text",
    [
        "Voters in Ohio are angry about his retirement.",
        "This makes the map easy to read.",
        "His mother kept cats.",
    ],
)
def test_a_first_sentence_may_dangle_too(judge, text):
    assert judge(text)[0]["needs"] == "pronoun"


@pytest.mark.parametrize(
    ("text", "assumes", "bridges"),
    [
        ("Halloran said schools would open.", "halloran", None),
        ("Ms. Halloran opened a school.", "halloran", None),
        ("Mayor Ingrid Halloran opened a school.", None, None),
        ("Ingrid Halloran left. Halloran, 44, opened a school.", "halloran", None),
        ("Fleet White left. Police cleared the Whites.", "whites", None),
        ('Acme Roads Inc. ("ARI") met. ARI sent two divers.', "ari", None),
        ("Traders welcomed Friday's announcement.", "announcement", None),
        ("The lengthy memo angered traders.", None, "memo"),
        ("A gene bank opened. The bank at Wolong will grow.", "bank", None),
        ("A gene bank opened. The first bank in Oslo will grow.", None, None),
        ("The Appellant left. A clerk wrote to the Appellant.", None, None),
        ("Two boats sank in the storm.", "storm", None),
        ("Several of the children were injured.", None, "children"),
        ("Ann Lee commuted the sentence.", None, "sentence"),
        ("The government sent blankets.", None, None),
        ("The bridge over the Tern collapsed.", None, None),
        ("The Coastal Roads Agency (CRA) met. CRA sent two divers.", "cra", None),
    ],
)
def test_what_must_be_introduced_first_is_named(judge, text, assumes, bridges):
    last = judge(f"{LEAD} {text}")[-1]
    assert (last["assumes"], last["bridges"]) == (assumes, bridges)


def test_a_lead_may_speak_of_a_company_that_it_has_named(judge):
    assert judge("Microsoft lost a case, and the company must pay.")[0]["assumes"] is None
    assert judge("Traders lost a case, and the company must pay.")[0]["assumes"] == "company"


def test_lines_above_the_first_sentence_are_front_matter(judge):
    *above, lead = judge(f"Report\n\nFiled: 4 May\n\nNo. 05-4669.\n\n{LEAD}")
    assert [each["fault"] for each in above[1:]] == ["front matter"] * 2 and lead["depth"] == 1


def test_one_fact_in_two_wordings_gives_the_same_pair_of_words(judge):
    first, second, third = (
        set(each["facts"].split())
        for each in judge(
            "A barge broke loose and struck one of the piers. "
            "Traffic stopped because a barge cracked a pier. A barge carried gravel to Oslo."
        )
    )
    assert first & second == {"barge+pier"} and not third & (first | second)


def test_a_paragraph_may_start_with_a_name_in_small_letters(judge):
    assert judge("Background\n\nlibfoo is a codec that packs images.")[-1]["fault"] is None
