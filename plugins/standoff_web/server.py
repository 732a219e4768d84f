"""The viewer's web server."""

import secrets
import socket
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route

from standoff import StandoffError, open_store
from standoff_web.access import HOST, Guard
from standoff_web.rendering import render
from standoff_web.routes import FORMS, ROUTES


class Viewer:
    """A store on a port of the loopback address. Port 0 is any that is free."""

    def __init__(self, store: Path, port: int = 0) -> None:
        self._store = store
        with open_store(store, create=False):  # fail now, and not at the first request
            self._socket = _listening(port)
        token = secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{self._socket.getsockname()[1]}/{token}/"
        routes = [Route(path, partial(self._respond, path)) for path in ROUTES]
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

    def _respond(self, path: str, request: Request) -> HTMLResponse:
        route, template = ROUTES[path]
        asked = dict(request.query_params)
        show = partial(render, served=True, store_name=self._store.name, asked=asked)
        try:
            with open_store(self._store, create=False) as store:
                names = list(dict.fromkeys(each.name for each in store.list_pipelines()))
                show = partial(show, pipelines=names)
                return HTMLResponse(show(template, **route(store, asked)))
        except StandoffError as error:
            return HTMLResponse(
                show(template if template in FORMS else "problem", problem=error), 400
            )


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise StandoffError(
            f"cannot listen on port {port}: {error.strerror}. Try another."
        ) from None
