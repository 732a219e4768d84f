"""Rules and weights as plain data. What is not recognised gives None, and is left to spaCy."""

from collections.abc import Sequence
from typing import Any

from spacy import attrs
from spacy.tokenizer import Tokenizer

from standoff_nlp import stock
from standoff_nlp.fast import export_networks as networks
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.export_networks import UnrecognisedError, expect
from standoff_nlp.fast.export_syntax import syntax
from standoff_nlp.saved_model import SavedModel

CALLBACKS = ("before_creation", "after_creation", "after_pipeline_creation")
PATTERNS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")


def export(job: str, source: SavedModel | str) -> Export | None:
    """Export a language's `abbreviations`, or what finds `tokens`, `syntax` or `entities`."""
    if job == "abbreviations":
        return _abbreviations(stock.language_class(str(source)).Defaults)
    nlp = stock.shared(source)
    try:
        expect(not any(nlp.config["nlp"][name] for name in CALLBACKS))
        if job == "tokens":
            return _tokenizer(nlp.tokenizer)
        return (syntax if job == "syntax" else _entities)(nlp, stock.pipes_for(job, nlp))
    except UnrecognisedError:
        return None


def _abbreviations(defaults: Any) -> Export:
    cases = defaults.tokenizer_exceptions
    listed = [text[:-1] for text in cases if text[-1] == "." and len(cases[text]) == 1]
    return {"abbreviations": listed}


def _tokenizer(tokenizer: Any) -> Export:
    expect(type(tokenizer) is Tokenizer)
    expect(all(len(text.split()) <= 1 for text in tokenizer.rules))
    cases = {}
    for text, rule in tokenizer.rules.items():
        tokens = [{attrs.intify_attr(key): value for key, value in t.items()} for t in rule]
        cases[text] = [(token[attrs.ORTH], token.get(attrs.NORM)) for token in tokens]
    patterns = _patterns(tokenizer)
    is_english = patterns == _patterns(stock.shared("en").tokenizer)
    return {"patterns": patterns, "cases": cases, "is_english": is_english}


def _patterns(tokenizer: Any) -> dict[str, str | None]:
    methods = {name: getattr(tokenizer, name) for name in PATTERNS}
    return {name: method and method.__self__.pattern for name, method in methods.items()}


def _entities(nlp: Any, names: Sequence[str]) -> Export:
    expect([nlp.get_pipe_meta(name).factory for name in names] in (["ner"], ["tok2vec", "ner"]))
    first, ner = nlp.get_pipe(names[0]), nlp.get_pipe(names[-1])
    expect(first is ner or ner.name in first.listening_components)
    transitions, described = networks.transitions(nlp, ner, slots=3), networks.config(nlp, first)
    described = described["tok2vec"] if first is ner else described
    return {"encoder": networks.encoder(nlp, first.model, described), "ner": transitions}
