"""Tokens, sentences, syntax and named entities, on spaCy."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the annotation steps."""
    from standoff_nlp.ner import Ner
    from standoff_nlp.parser import Parser
    from standoff_nlp.sentence_splitter import SentenceSplitter
    from standoff_nlp.spacy import Spacy
    from standoff_nlp.tokenizer import Tokenizer

    return {
        "tokenizer": Tokenizer,
        "sentence-splitter": SentenceSplitter,
        "parser": Parser,
        "ner": Ner,
        "spacy": Spacy,
    }
