"""Who may see the viewer: a browser on this machine that has the printed address."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
PRIVATE = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Admit only requests that name this machine and begin their path with the token.

    The token is no cookie, since a browser would send that to every port of the machine. The
    Host check stops a web page whose own name has been pointed at the loopback address. A request
    that could write must also come from one of the viewer's own pages, so that a site which has
    somehow learnt the token still cannot change the store.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or say why not."""

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(PRIVATE)
            await send(message)

        refusal = self._refusal(scope)
        app = PlainTextResponse(refusal, 403) if refusal else self.app
        await app(scope, receive, send_privately)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if host.partition(":")[0] not in (HOST, "localhost"):
            return f"The viewer answers only as {HOST} or localhost."
        given = scope["path"].removeprefix("/").partition("/")[0]
        if not compare_digest(given.encode(), self.token.encode()):
            return "Open the whole address that `standoff serve` printed. It changes at each start."
        if scope["method"] not in ("GET", "HEAD") and headers.get("origin") != f"http://{host}":
            return "Only the viewer's own pages may send changes."
        return None
