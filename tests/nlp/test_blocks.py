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


@pytest.mark.parametrize("step", [SentenceSplitter(), Parser()], ids=["rules", "parser"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("marked", LAYOUTS)
def test_sentences_end_with_blocks_and_survive_hard_wraps(annotate, step, line_end, marked):
    marked = marked.replace("\n", line_end)
    found = annotate(marked.replace("|", ""), step)["Sentence"].texts()
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("step", [SentenceSplitter(), Parser()], ids=["rules", "parser"])
@pytest.mark.parametrize("layer", ["Paragraph", "Heading"])
def test_no_sentence_crosses_a_readers_layout(step, layer):
    doc = Document("Rates and banks fell")
    doc.add(layer, 0, 9)
    found = standoff.Pipeline.of(Tokenizer(), step)(doc)["Sentence"].texts()
    assert found == ["Rates and", "banks fell"]
