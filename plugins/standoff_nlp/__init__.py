"""Tokens, sentences, syntax and named entities, on spaCy."""

import lazy_loader

from standoff import hookimpl

# Without lazy_loader's `__dir__`, which would hide the hook below from pluggy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the annotation steps."""
    from standoff_nlp.ner import Ner
    from standoff_nlp.parser import Parser
    from standoff_nlp.sentence_position import SentencePosition
    from standoff_nlp.sentence_splitter import SentenceSplitter
    from standoff_nlp.spacy import Spacy
    from standoff_nlp.tokenizer import Tokenizer

    return {
        "tokenizer": Tokenizer,
        "sentence-splitter": SentenceSplitter,
        "sentence-position": SentencePosition,
        "parser": Parser,
        "ner": Ner,
        "spacy": Spacy,
    }
