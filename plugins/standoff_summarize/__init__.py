"""Extractive summaries: sentence features, scoring and selection."""

from collections.abc import Callable
from typing import Any

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the parts of the summarisers of Saggion and Gaizauskas (2004)."""
    from standoff_summarize.centroid.centroid import Centroid
    from standoff_summarize.centroid.entity_score import EntityScore
    from standoff_summarize.centroid.lead_scorer import LeadScorer
    from standoff_summarize.centroid.ngram_filter import NgramFilter
    from standoff_summarize.centroid.sentence_filter import SentenceFilter
    from standoff_summarize.centroid.sentence_order import SentenceOrder
    from standoff_summarize.centroid.sentence_scorer import SentenceScorer
    from standoff_summarize.centroid.sentence_selector import SentenceSelector
    from standoff_summarize.centroid.similarity import Similarity
    from standoff_summarize.centroid.term_score import TermScore
    from standoff_summarize.centroid.terms import Terms
    from standoff_summarize.centroid.tfidf import Tfidf
    from standoff_summarize.centroid.token_statistics import TokenStatistics
    from standoff_summarize.ignored_options import IgnoredOptions
    from standoff_summarize.stories.story_check import StoryCheck

    return {
        "terms": Terms,
        "token-statistics": TokenStatistics,
        "sentence-filter": SentenceFilter,
        "tfidf": Tfidf,
        "centroid": Centroid,
        "similarity": Similarity,
        "term-score": TermScore,
        "entity-score": EntityScore,
        "sentence-scorer": SentenceScorer,
        "lead-scorer": LeadScorer,
        "ngram-filter": NgramFilter,
        "sentence-selector": SentenceSelector,
        "sentence-order": SentenceOrder,
        "ignored-options": IgnoredOptions,
        "story-check": StoryCheck,
    }


@hookimpl
def standoff_groupers() -> dict[str, Callable[..., Any]]:
    """Give `--group-by story`."""
    from standoff_summarize.stories.grouping import group_by_story

    return {"story": group_by_story}


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give the `idf` command."""
    from standoff_summarize.centroid.idf_command import idf

    return {"idf": idf}
