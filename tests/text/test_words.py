import pytest
import wordfreq

from standoff import Document
from standoff_nlp import Tokenizer
from standoff_text import fold, is_word, split_words, stems, terms, terms_in, word_frequencies


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "COVID-19 hit AT&T in the U.S. and cost 1,200 jobs, or 3.5% of them."),
        ("en", "O'Neill's well-known F-16 didn't fly at 10:30, so it's a 3-1 loss."),
        ("en", "Mr. Lee of Acme U.S.A and Lund Inc. can’t write C++ or Node.js."),
        ("de", "Die Häuser kosten 1.200 Euro."),
        ("fr", "L'eau qu'il boit coûte 3,50 euros."),
    ],
)
def test_a_text_has_the_terms_that_its_tokens_have(language, text):
    doc = Document(text, metadata={"language": language})
    Tokenizer().process(doc)
    tokens = list(filter(is_word, doc["Token"].texts()))
    assert stems(split_words(text, language), language) == stems(tokens, language)
    assert terms_in(text, language) == list(filter(None, terms(tokens, language)))


def test_accents_and_vowel_signs_stay_in_their_word():
    assert split_words("cafe\u0301s हिन्दी। 東京都") == ["cafe\u0301s", "हिन्दी", "東京", "都"]


def test_folding_drops_case_accents_and_punctuation():
    assert fold("O'Néill") == "oneill"


def test_frequencies_are_those_of_wordfreq():
    assert word_frequencies("en") == pytest.approx(wordfreq.get_frequency_dict("en", "small"))
    assert word_frequencies("xx") == {}
