"""The `token-classifier` step."""

from collections.abc import Sequence

from pydantic import Field

from standoff import Document
from standoff_transformers.entities import Aggregation, entities
from standoff_transformers.steps.base import SCORE_DIGITS, ModelStep


class TokenClassifier(ModelStep):
    """Find entities with a Hugging Face model, such as `dslim/bert-base-NER`."""

    head = "tokens"
    writes = ("Entity.label", "Entity.score")

    aggregation: Aggregation = "first"
    """How a word of several pieces gets its label: from its `first` piece, from their `average`,
    or from the surest (`max`). With `simple`, each piece keeps its own, and words may be split."""
    threshold: float = Field(0.0, ge=0, le=1)
    """The least score of an entity."""

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the entities of all the documents, whose texts go through the model together."""
        places = [
            (number, start, doc.text[start:end])
            for number, doc in enumerate(docs)
            for unit in self._units(doc)
            for start, end in unit.fragments
        ]
        results = self._encoder.label_pieces([text for _, _, text in places])
        # Spans of `over` that overlap may each find one entity. It gets the best of their scores.
        found: list[dict[tuple[int, int, str], float]] = [{} for _ in docs]
        for (number, offset, text), labelled in zip(places, results, strict=True):
            for entity in entities(text, labelled, self._encoder.labels, self.aggregation):
                key = offset + entity.start, offset + entity.end, entity.label
                found[number][key] = max(entity.score, found[number].get(key, 0))
        for doc, scores in zip(docs, found, strict=True):
            layer = doc.layer("Entity")
            for (start, end, label), score in scores.items():
                if score >= self.threshold:
                    layer.add(start, end, label=label, score=round(score, SCORE_DIGITS))
