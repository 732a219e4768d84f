"""The viewer's web server."""

import secrets
import socket
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from standoff import CorrectionError, StandoffError, Store, open_store
from standoff_web.access import HOST, Guard
from standoff_web.editing.editor import Changes, Editor, next_unchecked
from standoff_web.editing.review import DecisionOnAll, decide_all, review
from standoff_web.params import Params, changed
from standoff_web.rendering import render
from standoff_web.routes import PAGES, PageRoute

CONFLICT = 409
"""The status of a change that does not fit the store, and so is not worth sending again."""


class Viewer:
    """A store on a port of the loopback address. Port 0 is any that is free.

    Without an `editor`, no address changes the store.
    """

    def __init__(self, store: Path, port: int = 0, editor: Editor | None = None) -> None:
        self._path, self._editor = store, editor
        with self._store():  # fail now, and not at the first request
            self._socket = _listening(port)
        token = secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{self._socket.getsockname()[1]}/{token}/"
        routes = [Route(path, partial(self._page, route)) for path, route in PAGES.items()]
        routes += self._editing_routes(editor) if editor else []
        app = Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), token)
        # An access log would repeat the token, and what the user searched for.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", proxy_headers=False
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Answer requests until interrupted or stopped."""
        self._server.run([self._socket])

    def stop(self) -> None:
        """Make `run` return, from another thread."""
        self._server.should_exit = True

    def _store(self) -> Store:
        """Open the store for one request. Between requests it is one whole file, free to copy."""
        return open_store(self._path, create=False)

    def _editing_routes(self, editor: Editor) -> list[Route]:
        def save(store: Store, _: Params, changes: Changes) -> Any:
            return editor.save(store, changes)

        decide = partial(self._write, DecisionOnAll, partial(decide_all, editor))
        return [
            Route("/review", partial(self._page, PageRoute(partial(review, editor), "review"))),
            Route("/labels", partial(self._json, editor.labels_of)),
            Route("/next", self._next),
            Route("/save", partial(self._write, Changes, save), methods=["POST"]),
            Route("/decide-all", decide, methods=["POST"]),
        ]

    def _page(self, route: PageRoute, request: Request) -> Response:
        params, editor = dict(request.query_params), self._editor
        show = partial(
            render, served=True, store_name=self._path.name, params=params, editor=editor
        )
        try:
            with self._store() as store:
                show = partial(show, pipelines=_pipeline_names(store))
                values = route.values(store, params)
                if editor and values.get("is_newest"):
                    values["editing"] = editor.page_state(store, values["doc"], values["number"])
                return HTMLResponse(show(route.template, **values))
        except StandoffError as error:
            template = route.template if route.shows_problems else "problem"
            return HTMLResponse(show(template, problem=error), 400)

    def _next(self, request: Request) -> Response:
        try:
            with self._store() as store:
                place = next_unchecked(store, request.query_params)
        except StandoffError:
            place = None  # the list then shows what is wrong
        return RedirectResponse(f"document{changed(place)}" if place else "./?checked=no", 303)

    def _json(self, answer: Callable[..., Any], request: Request, *given: Any) -> Response:
        try:
            with self._store() as store:
                content = answer(store, dict(request.query_params), *given)
            status = CONFLICT if isinstance(content, dict) and "problem" in content else 200
        except StandoffError as error:
            content = {"problem": str(error)}
            status = CONFLICT if isinstance(error, CorrectionError) else 400
        return _json_response(content, status)

    async def _write(
        self, form: type[BaseModel], answer: Callable[..., Any], request: Request
    ) -> Response:
        try:
            given = form.model_validate_json(await request.body())
        except ValidationError:
            return _json_response({"problem": "the request is not one that a page sends"}, 400)
        return await run_in_threadpool(self._json, answer, request, given)


def _json_response(content: Any, status: int) -> Response:
    return Response(orjson.dumps(content), status, media_type="application/json")


def _pipeline_names(store: Store) -> dict[str, str]:
    """Give each pipeline's home the name by which to choose it: the home, if two share a name."""
    infos = store.list_pipelines()
    uses = Counter(info.name for info in infos)
    return {info.home: info.name if uses[info.name] == 1 else info.home for info in infos}


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise StandoffError(
            f"cannot listen on port {port}: {error.strerror}. Try another."
        ) from None
    # Otherwise an answer's body waits 40 ms for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
