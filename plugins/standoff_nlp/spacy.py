"""Any spaCy pipeline, as a step."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict

from standoff import Document, SetupError, StandoffError, explain
from standoff_nlp.chunks import windows
from standoff_nlp.model_step import Model, SpacyStep

CHARACTERS_AT_ONCE = 100_000


class Component(BaseModel):
    """A component to add to the end of the pipeline."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    factory: str
    config: dict[str, Any] = {}
    initialize: dict[str, Any] = {}


class Spacy(SpacyStep):
    """Run a spaCy pipeline on the text, and keep its entities, span groups and categories."""

    writes = (
        *("Entity.label", "Entity.id", "Entity.kb_id"),
        *("Span.group", "Span.label", "Span.id", "Span.kb_id", "Span.score"),
        *("Category.label", "Category.score"),
    )

    model: Model | None = None
    """A spaCy model. Without one, the pipeline starts with only a tokenizer."""

    language: str = "en"
    """The language of that tokenizer, when there is no model."""

    disable: tuple[str, ...] = ()
    """Components of the model to leave out."""

    add: tuple[Component, ...] = ()
    """Components to add, each with its `factory`, and its `config` and `initialize` settings."""

    @property
    def languages(self) -> tuple[str, ...]:
        """The language of the model or the tokenizer, unless it is multilingual."""
        return super().languages if self.model or self.language == "xx" else (self.language,)

    def setup(self) -> None:
        """Build the pipeline."""
        self._nlp  # noqa: B018

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Run the pipeline. A long text goes in pieces, and its categories are their mean."""
        from standoff_nlp.engines import exclusively

        pieces = [
            (doc.text[start:end], (number, start))
            for number, doc in enumerate(docs)
            for start, end in windows(doc.text, CHARACTERS_AT_ONCE)
        ]
        categories = [Counter[str]() for _ in docs]
        at_once = max(1, CHARACTERS_AT_ONCE // max(1, *(len(text) for text, _ in pieces)))
        with exclusively():
            for result, (number, origin) in self._nlp.pipe(
                pieces, as_tuples=True, batch_size=at_once
            ):
                doc = docs[number]
                _keep_spans(doc, origin, result)
                share = len(result.text) / len(doc.text) if doc.text else 1
                categories[number].update({k: v * share for k, v in result.cats.items()})
        for doc, scores in zip(docs, categories, strict=True):
            for label, score in scores.items():
                doc.add_record("Category", label=label, score=score)

    @cached_property
    def _nlp(self) -> Any:
        from standoff_nlp.stock import load

        nlp = load(self._saved or self.language)
        try:
            for name in self.disable:
                nlp.disable_pipe(name)
            for component in self.add:
                pipe = nlp.add_pipe(component.factory, config=component.config)
                if component.initialize:
                    pipe.initialize(list, nlp=nlp, **component.initialize)
        except (ValueError, TypeError, AttributeError) as error:
            raise SetupError(f"spaCy cannot build the pipeline: {explain(error)}") from error
        if not nlp.pipe_names:
            raise SetupError("The spaCy pipeline has no components. Set `model` or `add`.")
        return nlp


def _keep_spans(doc: Document, origin: int, result: Any) -> None:
    if not doc.text.startswith(result.text, origin):
        raise StandoffError("the spaCy pipeline changed the text, so its offsets cannot be kept")
    entities, spans = doc.layer("Entity"), doc.layer("Span")
    for start, end, features in _described(result.ents, origin):
        if start < end:
            entities.add(start, end, **features)
    for name, group in result.spans.items():
        scores = group.attrs.get("scores", ())
        for number, (start, end, features) in enumerate(_described(group, origin)):
            score = scores[number] if len(scores) == len(group) else None
            spans.add(start, end, group=name, score=score, **features)


def _described(spans: Iterable[Any], origin: int) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Yield the offsets of each span without white space at its ends, and its features."""
    for span in spans:
        end = origin + span.start_char + len(span.text.rstrip())
        features = {"label": span.label_, "id": span.id_, "kb_id": span.kb_id_}
        yield end - len(span.text.strip()), end, {k: v or None for k, v in features.items()}
