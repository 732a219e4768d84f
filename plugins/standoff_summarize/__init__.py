"""Extractive summaries.

`coverage` is the default summariser, `centroid` and `profile` are those of Saggion and Gaizauskas
(2004), and `stories` groups documents by the event that they report.
"""

from collections.abc import Callable
from typing import Any

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the steps of the centroid summarisers, and those that all summarisers share."""
    return {
        "terms": "standoff_summarize.centroid.terms:Terms",
        "token-statistics": "standoff_summarize.centroid.token_statistics:TokenStatistics",
        "sentence-filter": "standoff_summarize.centroid.sentence_filter:SentenceFilter",
        "tfidf": "standoff_summarize.centroid.tfidf:Tfidf",
        "centroid": "standoff_summarize.centroid.centroid:Centroid",
        "similarity": "standoff_summarize.centroid.similarity:Similarity",
        "term-score": "standoff_summarize.centroid.term_score:TermScore",
        "entity-score": "standoff_summarize.centroid.entity_score:EntityScore",
        "sentence-scorer": "standoff_summarize.centroid.sentence_scorer:SentenceScorer",
        "lead-scorer": "standoff_summarize.centroid.lead_scorer:LeadScorer",
        "ngram-filter": "standoff_summarize.centroid.ngram_filter:NgramFilter",
        "sentence-selector": "standoff_summarize.centroid.sentence_selector:SentenceSelector",
        "sentence-order": "standoff_summarize.centroid.sentence_order:SentenceOrder",
        "novelty": "standoff_summarize.novelty:Novelty",
        "ignored-options": "standoff_summarize.ignored_options:IgnoredOptions",
        "story-check": "standoff_summarize.stories.story_check:StoryCheck",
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
