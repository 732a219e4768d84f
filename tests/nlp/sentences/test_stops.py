import pytest

from standoff_nlp import split_sentences


# A bar stands before each sentence after the first.
@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "The vote is at 6 p.m. Monday in the hall. |It shuts at 8 p.m. Eastern time."),
        ("en", "He paid approx. USD 40, tax incl. |The rest is in vol. II of it."),
        ("en", "It fell in 2019.|The next year it rose (a little).|They left."),
        ("nb", "Han kom kl. 10 med ca. 5 kg fisk. |Så gikk han ut. |20 andre ble igjen."),
    ],
)
def test_what_follows_a_stop_decides_whether_it_ends_a_sentence(language, marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_sentences(text, language)]
    assert found == [sentence.strip() for sentence in marked.split("|")]
