"""Turns away requests that were meant for another site, or that another site's page made."""

import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    """Checks Host and Origin, and adds the headers that keep text as text.

    A site that points its own name at this machine is stopped by the first, and its scripts by the second.
    """

    def __init__(self, app: ASGIApp, shares: bool, public_url: str | None) -> None:
        name = socket.gethostname().lower()
        self._app, self._names = app, {*LOOPBACK_NAMES, *([name, f"{name}.local"] if shares else [])}
        public = urlsplit(public_url or "")
        self._public_origin = f"{public.scheme}://{_without_usual_port(public.netloc)}" if public_url else None
        self._names |= {_name_in(public.netloc)} if public_url else set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if objection := self._objection(scope):
            app = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse(objection, 403)
        await app(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if _name_in(host) not in {*self._names, scope["server"][0]}:
            return "This server does not go by that name. Behind a proxy, start it with --public-url."
        if origin is not None and origin.lower() not in (f"http://{host}", self._public_origin):
            return "This server answers only its own page."
        return ""


def _name_in(host: str) -> str:
    name, _, port = host.lower().rpartition(":")
    return name if name and port.isdecimal() else host.lower()


def _without_usual_port(host: str) -> str:
    return host.lower().removesuffix(":443").removesuffix(":80")
