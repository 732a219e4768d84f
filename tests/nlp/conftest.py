import random
from pathlib import Path

import pytest

import standoff
from standoff import Document
from standoff_nlp.models import spacy_model
from standoff_nlp.tokenizer import Tokenizer

NEWS = Path(__file__).parents[2] / "examples" / "news"
ODD_TEXT = """\
I'm gonna say y'all ain't seen it, so let's go: c'mon! There's an agent X (a.k.a. "Mr. Y").
The colour costs US$5.50/kg :-) at https://example.org/a-b?c=1, e.g., for well-known 10km walks...
What did the geese say they'd been flying to? A hearing is planned on the matter today.
Go 🚀 to Århus!"""


@pytest.fixture(scope="session")
def annotate():
    """Run the tokenizer and then some steps on a text."""

    def run(text, *steps, language="en"):
        doc = Document(text, metadata={"language": language})
        return standoff.Pipeline.of(Tokenizer(), *steps)(doc)

    return run


@pytest.fixture(scope="session")
def varied_texts():
    """News, odd words, and jumbles that drive a parser into its rare states."""
    news = [path.read_text(encoding="utf-8") for path in sorted(NEWS.glob("*.txt"))]
    words, dice = " ".join([*news, ODD_TEXT]).split(), random.Random(0)
    return [*news, ODD_TEXT, *(" ".join(dice.choices(words, k=n)) for n in (1, 2, 3, 40, 900))]


@pytest.fixture(scope="session")
def stock_english():
    import spacy

    return spacy.load(spacy_model("en_core_web_sm"))
