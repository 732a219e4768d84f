"""Loads what does each job: the fast form of a model if it has one, and otherwise spaCy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from threading import RLock
from typing import Any

from standoff import Document
from standoff_nlp.chunks import CHUNK, SCRIPT_CHUNK, TokenOffsets
from standoff_nlp.fast.affixes import AffixTokenizer
from standoff_nlp.fast.entities import EntityModel
from standoff_nlp.fast.loading import exported
from standoff_nlp.fast.syntax import SyntaxModel
from standoff_nlp.pieces import Columns, Pieces
from standoff_nlp.saved_model import SavedModel
from standoff_nlp.spacing import respaced

NEED_SEGMENTERS = frozenset({"ja", "ko", "th", "vi", "zh"})
"""spaCy finds their words only with further packages, on which results must not quietly depend."""

_lock = RLock()


@contextmanager
def exclusively() -> Iterator[None]:
    """Keep other threads out of the engines, and matrix products on one core.

    The products are too small to gain from more, and their rounding would depend on how many.
    """
    with _lock, _thread_pools().limit(limits=1, user_api="blas"):
        yield


def tokens(source: SavedModel | str, docs: Sequence[Document]) -> list[TokenOffsets]:
    """Find the tokens of each document, with the tokenizer of a model or a language."""
    seen = [respaced(doc.text, doc.language) for doc in docs]
    return [
        TokenOffsets(text.starts(found.starts), text.ends(found.ends), found.norms)
        for text, found in zip(seen, _tokenizer(source)([each.text for each in seen]), strict=True)
    ]


@lru_cache(100)
def _tokenizer(source: SavedModel | str) -> Callable[[Sequence[str]], Iterator[TokenOffsets]]:
    chunk = SCRIPT_CHUNK if source in ("ja", "zh") else CHUNK
    source = "xx" if source in NEED_SEGMENTERS else source
    if rules := exported("tokens", source):
        return AffixTokenizer(rules, chunk)
    from standoff_nlp import stock

    return partial(stock.tokens, stock.shared(source))


@lru_cache(32)
def annotator(job: str, model: SavedModel) -> Callable[[Pieces], Columns]:
    """Return the function that finds `syntax` or `entities` with a model."""
    if weights := exported(job, model):
        return (SyntaxModel if job == "syntax" else EntityModel)(weights, model.folder)
    from standoff_nlp import stock

    nlp = stock.shared(model)
    run = stock.syntax if job == "syntax" else stock.entities
    return partial(run, nlp, stock.pipes_for(job, nlp))


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
