"""The `text-classifier` step."""

from collections.abc import Sequence

from standoff import Document
from standoff_transformers.steps.base import SCORE_DIGITS, ModelStep


class TextClassifier(ModelStep):
    """Label each document, or each span of a layer, with a Hugging Face classifier."""

    head = "text"
    writes = ("Category.label", "Category.score")

    threshold: float | None = None
    """Give a text every label that scores at least this much, so 0 gives them all. By default it
    gets its best label or, from a multi-label model, each that scores 0.5 or more."""

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Label all the documents, whose texts go through the model together. Blanks get none."""
        units = [(doc, unit) for doc in docs for unit in self._units(doc)]
        rows = self._encoder.classify([unit.text for _, unit in units]).tolist()
        for (doc, unit), scores in zip(units, rows, strict=True):
            for label, score in self._chosen(scores):
                doc.layer("Category").add_fragments(
                    unit.fragments, label=label, score=round(score, SCORE_DIGITS)
                )

    def _chosen(self, scores: Sequence[float]) -> list[tuple[str, float]]:
        """Return the labels that a text gets, with their scores, the best first."""
        ranked = sorted(zip(self._encoder.labels, scores, strict=True), key=lambda pair: -pair[1])
        problem = self._encoder.checkpoint.config.get("problem_type")
        if self.threshold is not None:
            return [pair for pair in ranked if pair[1] >= self.threshold]
        if problem == "multi_label_classification":
            return [pair for pair in ranked if pair[1] >= 0.5]
        return ranked if problem == "regression" else ranked[:1]
