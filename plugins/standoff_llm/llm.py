"""The `llm` step."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, SecretStr, field_validator, model_validator

from standoff import Document, SetupError, count_usage, kept_answer, secret
from standoff.model import checked
from standoff.patterns import LimitedProcessor
from standoff_llm.chunks import Span, chunks, in_context
from standoff_llm.fields import RESERVED, Example, Fields, Labels, MalformedAnswerError
from standoff_llm.grounding import Quotation, ground
from standoff_llm.questions import ExtractionQuestion, FieldsQuestion, Question

if TYPE_CHECKING:
    from standoff_llm.server import Server

BYTES_PER_TOKEN = 4
"""The usual rule of thumb for English. It serves only for `--dry-run`'s estimate."""

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")


class Llm(LimitedProcessor):
    """Ask a language model to extract spans, to fill in features, or to label documents.

    With `labels`, the model quotes what it finds, and each quotation that the text holds becomes
    an `Extraction`. The others are kept as `Ungrounded` records. With `fields`, it fills in
    features for each span of `over` or, with no `over`, for a `Category` on the whole document.
    """

    expensive = True
    deterministic = False
    version = "1"
    operational = ("max_tokens", "request_timeout", "retries")
    timeout = 24 * 3600  # each request has its own limit

    url: str
    """The address of an OpenAI-compatible server, such as `http://127.0.0.1:8080/v1`."""
    model: str
    """The model's name on that server."""
    prompt: str
    """What to do, in your own words. The step adds the form of the answer."""
    labels: Labels = {}
    """The kinds of span to extract, each with a description or with its fields."""
    fields: Fields = {}
    """The features to fill in. Each is a description, a list of choices, or a mapping with a
    `description` and a `type`: string, number, integer or boolean."""
    examples: list[Example] = []
    """Texts, each with the `extractions` or the `values` that are right for it."""
    over: str | None = None
    """A layer. With `labels`, only its spans are sent. With `fields`, each span gets them."""
    chunk_size: int = Field(4000, ge=100)
    """With `labels`, the most characters of text in a request."""
    context: int = Field(300, ge=0)
    """With `fields` and `over`, the characters on each side of a span that are sent with it."""
    temperature: float | None = 0
    """With `null`, the server's own default, which some models require."""
    max_tokens: int | None = Field(None, ge=1)
    """The most tokens of an answer. By default, the server's limit."""
    options: dict[str, JsonValue] = {}
    """Further keys for each request, such as `{seed: 1}`."""
    concurrency: int = Field(8, ge=1)
    """The most requests in flight."""
    request_timeout: float = Field(300, gt=0)
    """The seconds to wait for one answer."""
    retries: int = Field(5, ge=0)
    """How often a request is repeated after a time-out, a 429 or a server error."""
    key: SecretStr = secret("STANDOFF_LLM_KEY")

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("give a whole address, such as http://127.0.0.1:8080/v1")
        if "@" in parts.netloc or parts.query:
            raise ValueError(
                "it is stored, so it may hold no password or query. Set STANDOFF_LLM_KEY"
            )
        return url.rstrip("/")

    @field_validator("temperature")
    @classmethod
    def _as_whole_number(cls, temperature: float | None) -> float | None:
        """Spell 0.0 as the default is spelt, so that stating it makes no new request."""
        return int(temperature) if temperature is not None and temperature % 1 == 0 else temperature

    @field_validator("options")
    @classmethod
    def _check_options(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        """Sort them, so that writing them in another order makes no new request."""
        for name in ("messages", "stream"):
            if options.get(name):
                raise ValueError(f'"{name}" is the step\'s own to set. Leave it out')
        return dict(sorted(options.items()))

    @model_validator(mode="after")
    def _check_task(self) -> Self:
        if bool(self.labels) == bool(self.fields):
            raise ValueError("give either `labels`, to extract spans, or `fields`, to fill in")
        for name in RESERVED.intersection(self._field_names if self.labels else ()):
            raise ValueError(f'every extraction has "{name}" already. Give the field another name')
        try:
            self._make_question()
        except MalformedAnswerError as error:
            raise ValueError(f"an example does not fit: {error.fault}") from None
        return self

    @property
    def reads(self) -> Sequence[str]:
        """The layer `over`, and what `where` needs."""
        return (*filter(None, [self.over]), *self.where_reads)

    @property
    def writes(self) -> Sequence[str]:
        """A feature for each field."""
        if self.fields:
            return [f"{self.over or 'Category'}.{name}" for name in self.fields]
        return [
            *(f"Extraction.{name}" for name in ("label", *self._field_names, "match")),
            *(f"Ungrounded.{name}" for name in ("label", "text", *self._field_names)),
        ]

    def requests(self, doc: Document) -> Iterator[tuple[Any, int]]:
        """Yield each request for a document with an estimate of its tokens, for `--dry-run`."""
        for _, _, text in self._passages(doc):
            request = self._request(text)
            size = len(json.dumps(request["messages"], ensure_ascii=False).encode())
            yield self._cache_key(request), size // BYTES_PER_TOKEN

    async def process(self, doc: Document) -> None:
        """Ask about every passage, and write only when all have been answered."""
        passages = list(self._passages(doc))
        try:
            async with asyncio.TaskGroup() as group:
                asked = [group.create_task(self._ask(doc, text)) for _, _, text in passages]
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        answers = [task.result() for task in asked]
        for answer in answers:
            if isinstance(answer, Exception):
                raise answer
        for (row, (start, end), text), answer in zip(passages, answers, strict=True):
            if self.labels:
                _add_extractions(doc, start, text, answer["extractions"])
            elif self.over:
                for name, value in answer.items():
                    doc[self.over][row][name] = value
            else:
                doc.add("Category", start, end, **answer)

    def _passages(self, doc: Document) -> Iterator[tuple[int, Span, str]]:
        """Yield what each request is about: its row in `over`, its offsets, and the text sent."""
        spans = [(a.start, a.end) for a in doc[self.over]] if self.over else [(0, len(doc.text))]
        wanted = list(compress(enumerate(spans), self.wanted(doc, spans)))
        if self.labels:
            wanted = list(enumerate(chunks(doc, [span for _, span in wanted], self.chunk_size)))
        for row, (start, end) in wanted:
            if not doc.text[start:end].strip():
                continue
            if self.fields and self.over:
                yield row, (start, end), in_context(doc.text, start, end, self.context)
            else:
                yield row, (start, end), doc.text[start:end]

    async def _ask(self, doc: Document, text: str) -> Any:
        """Return the answer or the error, so that one failure wastes no other answer.

        A `SetupError` is raised, since every other request would meet it too.
        """
        request = self._request(text)

        async def send() -> Any:
            # Only what a feature can hold may be kept, or the document would fail in every run.
            return checked(self._question.checked(await self._server.answer(request)))

        try:
            return await kept_answer(doc, self._cache_key(request), send)
        except SetupError:
            raise
        except Exception as error:
            return error

    def _request(self, text: str) -> dict[str, Any]:
        sampling = {"temperature": self.temperature, "max_tokens": self.max_tokens}
        given = {name: value for name, value in sampling.items() if value is not None}
        return {"model": self.model, **self._question.request(text), **given, **self.options}

    def _cache_key(self, request: dict[str, Any]) -> Any:
        """Leave out the token limit: only whole answers are kept, and it cannot change those."""
        return [self.url, {name: it for name, it in request.items() if name not in TOKEN_LIMITS}]

    @property
    def _field_names(self) -> list[str]:
        described = (fields for fields in self.labels.values() if isinstance(fields, dict))
        return list(dict.fromkeys(name for fields in described for name in fields))

    def _make_question(self) -> Question:
        if self.labels:
            return ExtractionQuestion(self.prompt, self.examples, self.labels)
        return FieldsQuestion(self.prompt, self.examples, self.fields)

    @cached_property
    def _question(self) -> Question:
        return self._make_question()

    @cached_property
    def _server(self) -> "Server":
        from standoff_llm.server import Server  # the client takes a second to import

        key = self.key.get_secret_value().strip()
        return Server(self.url, key, self.request_timeout, self.retries, self.concurrency)


def _add_extractions(doc: Document, offset: int, text: str, found: list[dict[str, Any]]) -> None:
    """Add what the model found in a chunk that starts at `offset`. A repeated entry counts once."""
    places = ground(text, [Quotation(each["text"], each["label"]) for each in found])
    seen = set()
    for entry, place in zip(found, places, strict=True):
        features = {name: value for name, value in entry.items() if name != "text"}
        if (identity := ((place and place[:2]) or entry["text"], *features.items())) in seen:
            continue
        seen.add(identity)
        if place is None:
            doc.add_record("Ungrounded", **entry)
            count_usage(ungrounded_quotations=1)
        else:
            start, end = offset + place.start, offset + place.end
            doc.add("Extraction", start, end, **features, match=place.match)
