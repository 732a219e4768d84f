"""Tokens, sentences, syntax and named entities, on spaCy."""

import lazy_loader

from standoff import hookimpl

# Without lazy_loader's `__dir__`, which would hide the hook below from pluggy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the annotation steps."""
    return {
        "tokenizer": "standoff_nlp.tokenizer:Tokenizer",
        "sentence-splitter": "standoff_nlp.sentence_splitter:SentenceSplitter",
        "sentence-position": "standoff_nlp.sentence_position:SentencePosition",
        "parser": "standoff_nlp.parser:Parser",
        "ner": "standoff_nlp.ner:Ner",
        "spacy": "standoff_nlp.spacy:Spacy",
    }
