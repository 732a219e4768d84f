import standoff
from standoff_nlp import SentenceSplitter, Tokenizer
from standoff_nlp.sentence_position import SentencePosition


def test_a_heading_and_its_underline_score_nothing():
    steps = standoff.Pipeline.of(Tokenizer(), SentenceSplitter(), SentencePosition())
    sentences = steps("Harbour works\n=============\n\nThe pier is shut. It opens in May.")[
        "Sentence"
    ]
    assert sentences.column("position") == (0, 0, 1, 0.5)
    assert sentences.column("paragraph_position") == (0, 0, 1, 0.5)
