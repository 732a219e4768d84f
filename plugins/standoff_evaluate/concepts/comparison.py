"""A pipeline's concepts and removals on some pyramids, beside the baselines."""

from collections.abc import Iterable, Sequence

from standoff import Deduplication, Passage, Pipeline
from standoff_evaluate.concepts.baselines import clustering_baselines, random_baseline
from standoff_evaluate.concepts.pyramids import Pyramid, Span
from standoff_evaluate.concepts.scores import Prediction, Scores, score


def predict(pipeline: Pipeline, pyramid: Pyramid) -> Prediction:
    """Run a pipeline on a pyramid's summaries."""
    result = Deduplication.of(pipeline(pyramid.cluster()))
    return Prediction(list(map(_spans, result.concepts)), _spans(result.removed))


def compare(pipeline: Pipeline, pyramids: Sequence[Pyramid]) -> dict[str, Scores]:
    """Score a pipeline, the best random graphs, and the clustering with the best link F1."""
    return {
        "random": random_baseline(pyramids),
        "spectral clustering": max(clustering_baselines(pyramids), key=lambda s: s.link_f1),
        pipeline.name: score(pyramids, [predict(pipeline, pyramid) for pyramid in pyramids]),
    }


def _spans(passages: Iterable[Passage]) -> list[Span]:
    """Return offsets into the pyramid's text. A summary's id is its own offset there."""
    return [(int(p.document) + p.start, int(p.document) + p.end) for p in passages]
