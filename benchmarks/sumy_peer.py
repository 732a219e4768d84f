"""Run sumy's summarisers, with a tokeniser that needs no download.

Usage: sumy_peer.py FOLDER METHOD prints a method's four sentences for a folder of text files.
"""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

METHODS = {
    "lex_rank": "LexRank",
    "text_rank": "TextRank",
    "lsa": "Lsa",
    "luhn": "Luhn",
    "sum_basic": "SumBasic",
    "reduction": "Reduction",
}
"""KL is left out, as it needs many minutes for the larger clusters."""

WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|['-])*$")


class Tokenizer:
    """sumy's own tokeniser, but with an untrained Punkt in place of NLTK's downloaded one."""

    language = "english"
    to_sentences = PunktSentenceTokenizer().tokenize

    def to_words(self, sentence: str) -> list[str]:
        """Split a sentence into words."""
        return list(filter(WORD.match, NLTKWordTokenizer().tokenize(sentence)))


def ranked(texts: Sequence[str], method: str = "lex_rank", count: int = 4) -> list[str]:
    """Return a method's best sentences, the best first."""
    module = import_module(f"sumy.summarizers.{method}")
    summarizer = getattr(module, f"{METHODS[method]}Summarizer")(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = PlaintextParser.from_string("\n\n".join(texts), Tokenizer()).document
    best = []

    def keep(rated: Sequence) -> Sequence:  # sumy passes them best first, then restores text order
        best.extend(str(each.sentence) for each in rated[:count])
        return rated[:count]

    summarizer(document, keep)
    return best


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).iterdir())
    print(*ranked([path.read_text() for path in files], sys.argv[2]), sep="\n")
