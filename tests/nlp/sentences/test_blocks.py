import pytest

import standoff
from standoff import Document
from standoff_nlp.parser import Parser
from standoff_nlp.sentence_splitter import SentenceSplitter
from standoff_nlp.tokenizer import Tokenizer

# A bar stands before each sentence after the first.
LAYOUTS = [
    "Results\n\n|Sales rose.\n|- one\n|- two",
    "The bank cut\nrates today.",
    "The governor of the Bank of\nEngland cut rates today.",
    "Ferry delayed\n|The morning boat to the islands left two hours late on Monday.",
    "Bring these:\n|1) a warm\n   coat\n|2) boots",
    "Ferry delayed\n|By Ann Lee\n|The morning boat to the islands left two hours late on Monday.",
    "Supplies\n|- rope",
    "Sales rose\u2029|costs fell",
    "Supplies\n|• rope\n|• nails",
    "The plan for the evening was very simple\n- or so we all thought.",
    "Sales rose\n \t\n|costs fell",
]
LISTS = [
    "Assessment\n|-3-day history of cough\n|-Now wheezing\n|-Fever: None",
    "Attendees\n|Ann Lee\n|Bo Berg\n|Carl Dunn\n|Dora Fox",
    "Fever: no\n|Cough: yes\n|Rash: yes",
    "Do you smoke? |No\n|Do you drink? |Not often",
    "Have you had a fever in the last two weeks: no\n|Have you had a cough in that time: yes",
    "No fever\n|Cough for three days\n|Mild rash",
    "Shopping\n|milk\n|brown bread\n|eggs",
    "Name: Ann Lee     |Ward: 4\n|Allergies: none that the family can think of\n|Diet: soft",
    "2024-03-01 10:00:01 INFO the server started and listens on\n|2024-03-01 10:00:09 WARN slow",
    "ann: is the ferry running this morning or should we wait for it\n|bo: no idea",
    "Drugs:\n|lisinopril 10 mg daily\n|metformin 500 mg b.i.d.\n|Allergies: none",
    "ASPIRIN - 75 mg daily\n|HOME_URL: none",
    "Dear Bo,\n|The morning boat to the islands left two hours late on Monday.",
    "Harbour Board v. Northern Ferries, 12 F.3d 45 (1999)\n|Court of Appeals\n|Filed: 4 May\n|Open",
    "姓名：李安\n|年龄：40",
]
WRAPPED = [
    "THE CARRIER IS NOT LIABLE FOR ANY LOSS OR DAMAGE THAT\nARISES FROM DELAY, HOWEVER IT MAY BE\n"
    "CAUSED, ON ANY OF ITS CROSSINGS.",
    "The ferry was met by Maria\nJensen, who heads Northern\nFerries and lives in Oslo.",
    "The board gave only one reason when it met on Monday for\nthe delay: fog had closed the port.",
    "We spoke to Dr.\nLee about the delays on the northern route last winter.",
    "so today we are going to talk about the new bridge which\nthe council voted on last week",
]


@pytest.mark.parametrize("step", [SentenceSplitter(), Parser()], ids=["rules", "parser"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("marked", LAYOUTS)
def test_sentences_end_with_blocks_and_survive_hard_wraps(annotate, step, line_end, marked):
    marked = marked.replace("\n", line_end)
    found = annotate(marked.replace("|", ""), step)["Sentence"].texts()
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("marked", LISTS + WRAPPED)
def test_lists_forms_and_logs_have_a_sentence_a_line_and_prose_does_not(annotate, line_end, marked):
    marked = marked.replace("\n", line_end)
    found = annotate(marked.replace("|", ""), SentenceSplitter())["Sentence"].texts()
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("step", [SentenceSplitter(), Parser()], ids=["rules", "parser"])
@pytest.mark.parametrize("layer", ["Paragraph", "Heading"])
def test_no_sentence_crosses_a_readers_layout(step, layer):
    doc = Document("Rates and banks fell")
    doc.add(layer, 0, 9)
    found = standoff.Pipeline.of(Tokenizer(), step)(doc)["Sentence"].texts()
    assert found == ["Rates and", "banks fell"]
