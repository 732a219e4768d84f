"""Chat requests to an OpenAI-compatible server, through the official client."""

import asyncio
import json
import re
from collections.abc import Mapping
from typing import Any

import openai

from standoff import SetupError, StandoffError, count_usage
from standoff_llm.fields import MalformedAnswerError

PATH = "/chat/completions"

CHARACTERS_SHOWN = 300
"""How much of a server's message goes into an error."""

ADVICE = {
    401: "Set the environment variable STANDOFF_LLM_KEY to its key.",
    404: "Check `model`, and `url`, which usually ends in /v1.",
}
"""The statuses that every request would get, so that the run stops at the first."""

HEADERS_SENT = frozenset({"accept", "content-type", "user-agent"})
"""The client's own headers that may go out. Its others come from variables such as
OPENAI_CUSTOM_HEADERS, which are meant for another server and may hold its credentials."""

THIS_MACHINE = re.compile(r"http://(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)([:/]|$)")
"""The addresses for which HTTP_PROXY is ignored, since the proxy would get the text and the key."""

CODE_FENCE = re.compile(r"\A\s*```(?:json)?|```\s*\Z")
"""Matches the Markdown that models put around JSON when a server does not enforce the schema."""

MOST_IN_PROSE = 20
"""After so many answers in prose and none in JSON, the server is asked about `HARMLESS_TEXT`."""

HARMLESS_TEXT = "The shop opens at nine."


class Server:
    """One server and key. The client retries time-outs, 429 and 5xx, and obeys `Retry-After`."""

    def __init__(self, url: str, key: str, timeout: float, retries: int, concurrency: int) -> None:
        if not (key.isascii() and key.isprintable()):
            raise SetupError(
                "STANDOFF_LLM_KEY holds a line end or a character outside ASCII, such as a curly"
                " quotation mark. Set it to the key alone."
            )
        self._url, self._key = url, key
        self._has_answered = self._has_given_json = False
        self._answers_in_prose = 0
        is_local = THIS_MACHINE.match(url)
        self._slots = asyncio.Semaphore(concurrency)
        self._client = openai.AsyncOpenAI(
            base_url=url,
            api_key=key or "none",  # or the client would send OPENAI_API_KEY to this server
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultAsyncHttpxClient(trust_env=False) if is_local else None,
        )
        self._headers: dict[str, str | openai.Omit] = {
            name: openai.Omit()
            for name in self._client.default_headers
            if name.lower() not in {*HEADERS_SENT, "authorization"}
        }
        self._headers["Authorization"] = f"Bearer {self._client.api_key}"

    async def answer(self, request: Mapping[str, Any]) -> Any:
        """Return the JSON that the model answers, unless it is cut off, refused or malformed."""
        async with self._slots:
            try:
                return await self._ask(request)
            except MalformedAnswerError:
                self._answers_in_prose += 1
                if self._answers_in_prose == MOST_IN_PROSE and not self._has_given_json:
                    await self._require_json(request)
                raise

    async def _require_json(self, request: Mapping[str, Any]) -> None:
        """Stop the run if the server gives no JSON for a harmless text either.

        The documents may be to blame instead, since a second run starts with those that failed.
        """
        messages = [*request["messages"][:-1], {"role": "user", "content": HARMLESS_TEXT}]
        try:
            await self._ask({**request, "messages": messages})
        except MalformedAnswerError:
            raise SetupError(
                f"none of the server's first {MOST_IN_PROSE} answers was JSON. Check that it"
                " supports structured output (json_schema)."
            ) from None

    async def _ask(self, request: Mapping[str, Any]) -> Any:
        try:
            completion = await self._client.post(
                PATH, body=request, cast_to=object, options={"headers": self._headers}
            )
        except openai.APIError as error:
            raise self._explained(error) from None
        self._has_answered = True
        try:
            answer = json.loads(CODE_FENCE.sub("", _content(completion)))
        except (AttributeError, LookupError, TypeError):
            raise StandoffError(f"{self._url} did not answer with a chat completion") from None
        except ValueError:
            raise MalformedAnswerError("it is not JSON") from None
        self._has_given_json = True
        return answer

    def _explained(self, error: openai.APIError) -> StandoffError:
        if isinstance(error, openai.APITimeoutError):
            return StandoffError("the server did not answer within `request_timeout`")
        if not isinstance(error, openai.APIStatusError):
            kind = StandoffError if self._has_answered else SetupError
            return kind(f"the server at {self._url} cannot be reached. Check that it is running.")
        detail = error.body.get("message") if isinstance(error.body, dict) else None
        said = " ".join(str(detail or error.message).split())
        if self._key:  # before the cut, after which part of it would not be recognised
            said = said.replace(self._key, "***")
        message = f"the server answered {error.status_code} ({said[:CHARACTERS_SHOWN]})."
        if advice := ADVICE.get(error.status_code):
            return SetupError(f"{message} {advice}")
        return StandoffError(message)


def _content(completion: Any) -> str:
    """Count a completion's tokens, and return its text if the model finished it."""
    usage = completion.get("usage") or {}
    count_usage(
        requests=1,
        input_tokens=usage.get("prompt_tokens") or 0,
        output_tokens=usage.get("completion_tokens") or 0,
    )
    choice = completion["choices"][0]
    message, reason = choice["message"], choice.get("finish_reason")
    if reason == "length":
        raise StandoffError(
            "the model's answer was cut off at its token limit. Raise `max_tokens`, or lower"
            " `chunk_size`."
        )
    if message.get("refusal") or reason == "content_filter":
        raise StandoffError(f"the model refused to answer: {message.get('refusal') or reason}")
    return message.get("content") or ""
