"""Loads what does each job: the fast form of a model if it has one, and otherwise spaCy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from threading import RLock
from typing import Any, Literal

from standoff_nlp.chunks import CHUNK, SCRIPT_CHUNK, Found
from standoff_nlp.fast.affixes import AffixTokenizer
from standoff_nlp.fast.cache import Export, cached
from standoff_nlp.fast.entities import Entities
from standoff_nlp.fast.syntax import Syntax
from standoff_nlp.pieces import Columns, Pieces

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


@cache
def tokenizer(language: str, model: Path | None) -> Callable[[Sequence[str]], Iterator[Found]]:
    """Return a model's tokenizer, or else the one for a language."""
    chunk = SCRIPT_CHUNK if language in ("ja", "zh") else CHUNK
    language = "xx" if language in NEED_SEGMENTERS else language

    @cache
    def nlp() -> Any:
        from standoff_nlp import stock

        return stock.load(model) if model else stock.language_class(language)()

    if exported := cached(f"tokens-{language}", model, lambda: _export("tokens", nlp())):
        return AffixTokenizer(exported, chunk)
    from standoff_nlp import stock

    return partial(stock.tokens, nlp())


@cache
def annotator(job: Literal["syntax", "entities"], model: Path) -> Callable[[Pieces], Columns]:
    """Return the function that does a job with a model."""

    def nlp() -> Any:
        from standoff_nlp import stock

        return stock.load(model)

    if exported := cached(job, model, lambda: _export(job, nlp())):
        return Syntax(exported, model) if job == "syntax" else Entities(exported, model)
    from standoff_nlp import stock

    run = stock.syntax if job == "syntax" else stock.entities
    return partial(run, nlp(), stock.pipes_for(job, nlp()))


def word_lists(language: str) -> Export:
    """Return the `stop_words` and `abbreviations` that spaCy has for a language."""

    def export() -> Export:
        from standoff_nlp.fast.export import word_lists
        from standoff_nlp.stock import language_class

        return word_lists(language_class(language))

    return cached(f"words-{language}", None, export) or {}


def _export(job: str, nlp: Any) -> Export | None:
    from standoff_nlp.fast.export import export
    from standoff_nlp.stock import pipes_for

    return export(job, nlp, [] if job == "tokens" else pipes_for(job, nlp))


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
