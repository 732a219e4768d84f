"""What a step can use while it is being called: usage counts, kept answers and an event loop."""

import hashlib
import json
import os
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from standoff.errors import StandoffError
from standoff.model.document import Document

if TYPE_CHECKING:
    import asyncio

Value = TypeVar("Value")

LOOP_THREAD = "standoff-steps"


class AnswerCache(Protocol):
    """One step's answers from a paid service, by a digest of the request."""

    def get(self, doc: Document, key: str) -> dict[str, Any]:
        """Return `{key: answer}` if there is one, and otherwise an empty mapping."""

    def put(self, doc: Document, key: str, answer: Any) -> None:
        """Keep an answer at once."""


class RunningCoroutines:
    """The coroutines that some threads are waiting for, so that a run that stops can end them."""

    def __init__(self) -> None:
        self._futures: set[Future[Any]] = set()
        self._lock, self._is_stopped = threading.Lock(), False

    def run(self, coroutine: Coroutine[Any, Any, Value]) -> Value:
        """Wait for a coroutine on the event loop for steps. After `stop`, refuse to start it."""
        import asyncio  # which other steps need not wait for

        with _starting:
            loop = _event_loop(os.getpid())
        with self._lock:
            if self._is_stopped:
                coroutine.close()
                raise CancelledError
            self._futures.add(future := asyncio.run_coroutine_threadsafe(coroutine, loop))
        try:
            return future.result()
        finally:
            future.cancel()  # on Ctrl-C
            with self._lock:
                self._futures.discard(future)

    def stop(self) -> None:
        """Cancel those under way, and all that come later."""
        with self._lock:
            self._is_stopped = True
            for future in self._futures:
                future.cancel()


@dataclass
class Call:
    """What the runner gives one step for one job, which the functions of this module look up."""

    processor: type = object
    """The class of the step's processor."""
    usage: Counter[str] = field(default_factory=Counter)
    answers: AnswerCache | None = None
    running: RunningCoroutines = field(default_factory=RunningCoroutines)


@dataclass
class SharedRequest:
    """A request that is in flight, and how many documents are waiting for its answer."""

    answer: "asyncio.Future[Any]"
    waiting: int = 0


_current: ContextVar[Call] = ContextVar("call")
_in_flight: dict[str, SharedRequest] = {}
_starting = threading.Lock()


@contextmanager
def calling(call: Call) -> Iterator[None]:
    """Make `call` the current one for whatever this thread runs, coroutines included."""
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
    raises, nothing is kept. Steps share answers only if their processors have one class name.
    `standoff remove` erases a document's answers.
    """
    call = _current.get(Call())
    answers, key = call.answers, request_digest(call.processor, request)
    if answers and (found := answers.get(doc, key)):
        return found[key]
    answer = await _sent_once(key, send)
    if answers:
        answers.put(doc, key, answer)
    return answer


async def _sent_once(key: str, send: Callable[[], Awaitable[Any]]) -> Any:
    """Send a request, or join one in flight. It is cancelled only when nobody waits for it."""
    import asyncio

    if key not in _in_flight:
        _in_flight[key] = SharedRequest(asyncio.ensure_future(send()))
    shared = _in_flight[key]
    shared.waiting += 1
    try:
        return await asyncio.shield(shared.answer)
    finally:
        shared.waiting -= 1
        if not shared.waiting:
            _in_flight.pop(key).answer.cancel()


def request_digest(processor: type, request: Any) -> str:
    """Return a request's key. It covers the processor, since two may send equal requests."""
    return hashlib.sha256(json.dumps([processor.__name__, request]).encode()).hexdigest()[:32]


def refuse_inside_async_step() -> None:
    """Refuse to wait for an `async` step on the very thread that would have to run it."""
    if threading.current_thread().name == LOOP_THREAD:
        raise StandoffError(
            "an async step cannot call a pipeline that has async steps, since each would wait for"
            " the other. Write `await asyncio.to_thread(pipeline, text)`."
        )


def run_coroutine(coroutine: Coroutine[Any, Any, Value]) -> Value:
    """Wait for a coroutine on this process's one event loop for steps.

    The loop has its own thread. So it serves a caller that has a loop already, such as a notebook,
    and a client that a step has opened stays usable from one batch to the next.
    """
    return _current.get(Call()).running.run(coroutine)


@cache
def _event_loop(process: int) -> "asyncio.AbstractEventLoop":
    """Start a loop. `process` is the cache's key, since a forked process inherits no thread."""
    import asyncio

    def serve() -> None:
        while True:  # a task that raises one of these stops the loop, and still has its waiters
            with suppress(SystemExit, KeyboardInterrupt):
                loop.run_forever()

    loop = asyncio.new_event_loop()
    threading.Thread(target=serve, name=LOOP_THREAD, daemon=True).start()
    return loop
