"""What a step can use while it is being called: usage counts, kept answers and an event loop."""

import hashlib
import json
import os
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from standoff.model.document import Document

if TYPE_CHECKING:
    import asyncio

Value = TypeVar("Value")


class AnswerCache(Protocol):
    """One step's answers from a paid service, by a digest of the request."""

    def get(self, doc: Document, key: str) -> dict[str, Any]:
        """Return `{key: answer}` if there is one, and otherwise an empty mapping."""

    def put(self, doc: Document, key: str, answer: Any) -> None:
        """Keep an answer at once."""


@dataclass
class Call:
    """The surroundings that the runner gives one step for one job."""

    usage: Counter[str] = field(default_factory=Counter)
    answers: AnswerCache | None = None
    running: "set[Future[Any]]" = field(default_factory=set)
    """The coroutines under way, which a run that is stopped cancels."""


_current: ContextVar[Call] = ContextVar("call")
_in_flight: "dict[str, asyncio.Future[Any]]" = {}
_starting = threading.Lock()


@contextmanager
def calling(call: Call) -> Iterator[None]:
    """Make `call` the surroundings of whatever this thread runs, coroutines included."""
    token = _current.set(call)
    try:
        yield
    finally:
        _current.reset(token)


def count_usage(**amounts: int) -> None:
    """Add to what the run reports of this step: `count_usage(requests=1, input_tokens=350)`."""
    _current.get(Call()).usage.update(amounts)


async def kept_answer(doc: Document, request: Any, send: Callable[[], Awaitable[Any]]) -> Any:
    """Return the answer to a request, awaiting `send()` only if the store has none.

    It is for `async` steps that ask a paid service. `request` is any JSON value that holds all
    that the answer depends on, and the answer must be JSON too. It is stored as it arrives, so it
    is not paid for again after a failure, a kill or an edit elsewhere in the document. If `send`
    raises, nothing is kept. `remove` erases a document's answers.
    """
    import asyncio

    answers, key = _current.get(Call()).answers, request_digest(request)
    if answers and (found := answers.get(doc, key)):
        return found[key]
    if key not in _in_flight:  # another document may be asking the same
        _in_flight[key] = asyncio.ensure_future(send())
    try:
        answer = await _in_flight[key]
    finally:
        _in_flight.pop(key, None)
    if answers:
        answers.put(doc, key, answer)
    return answer


def request_digest(request: Any) -> str:
    """Name a request, a JSON value."""
    return hashlib.sha256(json.dumps(request).encode()).hexdigest()[:32]


def run_coroutine(coroutine: Coroutine[Any, Any, Value]) -> Value:
    """Wait for a coroutine on this process's one event loop for steps.

    The loop has its own thread. So it serves a caller that has a loop already, such as a notebook,
    and a client that a step has opened stays usable from one batch to the next.
    """
    import asyncio  # which other steps need not wait for

    with _starting:
        loop = _event_loop(os.getpid())
    running = _current.get(Call()).running
    running.add(future := asyncio.run_coroutine_threadsafe(coroutine, loop))
    try:
        return future.result()
    finally:
        future.cancel()  # on Ctrl-C
        running.discard(future)


@cache
def _event_loop(process: int) -> "asyncio.AbstractEventLoop":
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="standoff-steps", daemon=True).start()
    return loop
