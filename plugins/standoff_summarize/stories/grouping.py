"""The `story` grouper."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np

from standoff import Cluster, Document
from standoff_summarize.dates import date_of
from standoff_summarize.stories.content import content_vectors
from standoff_summarize.stories.headline import headline
from standoff_summarize.stories.linkage import find_stories
from standoff_summarize.stories.neighbours import as_matrix
from standoff_summarize.stories.subjects import MOST_GROUPS, subjects
from standoff_text import Vector, mean_vector


def group_by_story(documents: Sequence[Document]) -> list[Cluster]:
    """Make a cluster, with a `headline`, for each story. The largest comes first."""
    if not documents:
        return []
    vectors = content_vectors(documents)
    labels = find_stories(as_matrix(vectors), np.array([_day(doc) for doc in documents]))
    members = defaultdict[int, list[int]](list)
    for place, label in enumerate(labels.tolist()):
        members[label].append(place)
    stories = sorted(members.values(), key=len, reverse=True)
    if _share_a_subject(stories, vectors):
        stories = [list(range(len(documents)))]
    clusters = []
    for number, story in enumerate(stories, 1):
        told = [documents[n] for n in story]
        metadata = {"headline": headline(told, [vectors[n] for n in story])}
        clusters.append(Cluster(told, id=f"story-{number}", metadata=metadata))
    return clusters


def _share_a_subject(stories: Sequence[Sequence[int]], vectors: Sequence[Vector]) -> bool:
    """Tell whether the stories are all parts of one broad subject, and so belong together."""
    if not 1 < len(stories) <= MOST_GROUPS:
        return False
    means = [mean_vector([vectors[n] for n in story]) for story in stories]
    return len(subjects(means, list(map(len, stories)))) == 1


def _day(doc: Document) -> float:
    try:
        return date.fromisoformat(date_of(doc)[:10]).toordinal()
    except ValueError:
        return math.nan
