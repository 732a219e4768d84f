"""Tokens, syntax and entities from spaCy itself, for whatever `fast` does not recognise."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from standoff import SetupError, StandoffError, explain
from standoff.models import loading
from standoff_nlp.chunks import LONGEST, TokenOffsets, windows
from standoff_nlp.distinct import listed
from standoff_nlp.pieces import Columns, Pieces
from standoff_nlp.saved_model import SavedModel


def load(source: SavedModel | str) -> Any:
    """Load a model, or make a blank pipeline, on NumPy's matrix products, which beat spaCy's."""
    try:
        if isinstance(source, str):
            return language_class(source)()
        if isinstance(source.given, str) and find_spec(source.given):
            import_module(source.given)  # a package may register components of its own
        with loading(source.folder):
            nlp = spacy.load(source.folder)
    except (OSError, ValueError, ImportError) as error:
        name = source if isinstance(source, str) else source.given
        raise SetupError(f"spaCy cannot load {name}: {explain(error)}") from error
    ops = NumpyOps(use_blis=False)
    for _, pipe in nlp.components:
        model = getattr(pipe, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if layer.ops.device_type == "cpu":
                layer.ops = ops
    return nlp


shared = lru_cache(8)(load)
"""One copy for all the steps that do not change it."""


def language_class(code: str) -> Any:
    """Return spaCy's rules for a language, or its multilingual ones if it has none."""
    try:
        return spacy.util.get_lang_class(code)
    except ImportError:
        return spacy.util.get_lang_class("xx")


def pipes_for(job: str, nlp: Any) -> list[str]:
    """Name the components that `syntax` or `entities` needs."""
    names = nlp.pipe_names
    assigns = {name: nlp.get_pipe_meta(name).assigns for name in names}
    declared = [name for name in names if "doc.ents" in assigns[name]]
    if job == "syntax":
        if not any("token.dep" in assigned for assigned in assigns.values()):
            raise SetupError(f"The model {_name(nlp)} has no parser. Use `sentence-splitter`.")
        return [n for n in names if n not in declared and not nlp.get_pipe_meta(n).retokenizes]
    finders = [name for name in names if name in declared or _may_set_entities(nlp, name)]
    if not finders:
        raise SetupError(f"The model {_name(nlp)} finds no entities. Choose another `model`.")
    if [nlp.get_pipe_meta(name).factory for name in finders] != ["ner"]:
        return list(names[: names.index(finders[-1]) + 1])  # rules may test any earlier result
    heard = [n for n in names if finders[0] in getattr(nlp.get_pipe(n), "listening_components", ())]
    return heard + finders


def _may_set_entities(nlp: Any, name: str) -> bool:
    """Tell whether a component could set `doc.ents` without declaring it, as a user's can."""
    pipe, meta = nlp.get_pipe(name), nlp.get_pipe_meta(name)
    if meta.factory == "span_ruler":
        return bool(pipe.annotate_ents)
    module = getattr(pipe, "__module__", type(pipe).__module__)
    return not meta.retokenizes and not module.startswith("spacy.")


def tokens(nlp: Any, texts: Sequence[str]) -> Iterator[TokenOffsets]:
    """Find the tokens of each text."""
    for text in texts:
        starts, ends, norms = list[int](), list[int](), list[str | None]()
        for origin, end in windows(text, LONGEST):
            with nlp.memory_zone():
                for token in nlp.tokenizer(text[origin:end]):
                    if not token.is_space:
                        starts.append(text.index(token.text, ends[-1] if ends else 0))
                        ends.append(starts[-1] + len(token))
                        norms.append(None if token.norm == token.lex.norm else token.norm_)
        yield TokenOffsets(np.array(starts, np.int64), np.array(ends, np.int64), norms)


def syntax(nlp: Any, pipes: Sequence[str], pieces: Pieces) -> Columns:
    """Give the columns `tag`, `dep`, `head`, `pos`, `morph` and `lemma`."""
    with nlp.memory_zone():
        found = [token for doc in _annotated(nlp, pipes, pieces) for token in doc]
        columns: Columns = {
            name: [getattr(token, f"{name}_") or None for token in found]
            for name in ("tag", "dep", "pos", "lemma")
        }
        columns["morph"] = [str(token.morph) or None for token in found]
        columns["head"] = [token.head.i - token.i for token in found]
    return columns


def entities(nlp: Any, pipes: Sequence[str], pieces: Pieces) -> Columns:
    """Give the columns `label` and `length`, which are set at the first token of an entity."""
    columns: Columns = {"label": [None] * len(pieces.words), "length": [0] * len(pieces.words)}
    with nlp.memory_zone():
        for first, doc in zip(pieces.bounds.tolist(), _annotated(nlp, pipes, pieces), strict=False):
            for span in doc.ents:
                columns["label"][first + span.start] = span.label_
                columns["length"][first + span.start] = len(span)
    return columns


def documents(vocab: Any, pieces: Pieces) -> Iterator[Doc]:
    """Make a spaCy document of each piece."""
    words, norms = (listed(c.vocabulary, c.codes) for c in (pieces.words, pieces.norms))
    for first, end in pairwise(pieces.bounds.tolist()):
        spaces, openings = pieces.spaces[first:end].tolist(), pieces.openings[first:end].tolist()
        doc = Doc(vocab, words[first:end], spaces, sent_starts=openings)
        for number, norm in enumerate(norms[first:end]):
            if norm:
                doc[number].norm_ = norm
        yield doc


def _annotated(nlp: Any, pipes: Sequence[str], pieces: Pieces) -> list[Doc]:
    others = [name for name in nlp.pipe_names if name not in pipes]
    docs = list(nlp.pipe(documents(nlp.vocab, pieces), disable=others))
    if sum(map(len, docs)) != len(pieces.words):
        raise StandoffError(f"{_name(nlp)} merges or splits tokens; run it with the `spacy` step")
    return docs


def _name(nlp: Any) -> str:
    return f"{nlp.lang}_{nlp.meta['name']}"
