"""The ASGI application: the page's files, the pictures, and one socket for each open page."""

import asyncio
import json
import mimetypes
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from _rulespec.web import limits, pictures, requests
from _rulespec.web.hall import Hall
from _rulespec.web.rooms import Visitor
from _rulespec.web.table import RefusedError
from rulespec.errors import RulespecError

PAGE = Path(__file__).with_name("page")
COST_OF_JOINING = 5
TRY_AGAIN_LATER = 1013
# On Windows the registry may say otherwise, and a browser runs a module only under this type.
mimetypes.add_type("text/javascript", ".js")


class Allowance:
    """A token bucket, for the messages of all the pages that share a link."""

    def __init__(self) -> None:
        self._left, self._counted_at = float(limits.MESSAGES_AT_ONCE), time.monotonic()

    def allows(self, cost: int) -> bool:
        now = time.monotonic()
        self._left = min(limits.MESSAGES_AT_ONCE, self._left + (now - self._counted_at) * limits.MESSAGES_A_SECOND)
        self._counted_at = now
        if self._left < cost:
            return False
        self._left -= cost
        return True


class _TooFastError(Exception):
    pass


class Door:
    """Serves the sockets."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._pages = hall, 0
        self._allowances: dict[tuple[str, str], Allowance] = {}

    async def serve(self, socket: WebSocket) -> None:
        if self._pages >= limits.PAGES:
            await socket.close(TRY_AGAIN_LATER)
            return
        self._pages += 1
        try:
            with suppress(WebSocketDisconnect, TimeoutError):
                await socket.accept()
                try:
                    await self._attend(socket)
                except _TooFastError:
                    await socket.close(TRY_AGAIN_LATER, f"more than {limits.MESSAGES_A_SECOND} messages a second")
        finally:
            self._pages -= 1

    async def _attend(self, socket: WebSocket) -> None:
        try:
            hello = await asyncio.wait_for(_receive(socket), limits.SECONDS_TO_JOIN)
            key, table = (hello.get(name, "") if isinstance(hello, dict) else None for name in ("key", "table"))
            if not (isinstance(key, str) and isinstance(table, str)):
                raise RefusedError("The first message must hold a link's key.")
            place = key, self._hall.table_for(key, table)
            allowance = self._allowances.setdefault(place, Allowance())
            if not allowance.allows(COST_OF_JOINING if place[1] else 1):
                raise _TooFastError
            visitor = await self._hall.admit(*place)
        except RulespecError as error:
            is_told = isinstance(error, RefusedError) or self._hall.is_hosts(str(key))
            text = str(error) if is_told else "This table's rules no longer load. The host can see why."
            await socket.send_json({"type": "dismissed", "text": text})
            await socket.close()
            return
        work = [*map(asyncio.create_task, (_speak(socket, visitor), self._listen(socket, visitor, allowance)))]
        try:
            done, _ = await asyncio.wait(work, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in work:
                task.cancel()
            self._hall.part(visitor)
        for task in done:
            task.result()

    async def _listen(self, socket: WebSocket, visitor: Visitor, allowance: Allowance) -> None:
        while True:
            message = await _receive(socket)
            if not allowance.allows(requests.cost_of(message)):
                raise _TooFastError
            try:
                await requests.answer(self._hall, visitor, message)
            except RulespecError as error:
                visitor.send("notice", **requests.notice_of(error, visitor), isRefusal=True)
            # Messages that have already come would otherwise keep every other page waiting.
            await asyncio.sleep(0)


async def _receive(socket: WebSocket) -> Any:
    """Gives the next message, or None if it is not JSON."""
    event = await socket.receive()
    if event["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    with suppress(ValueError, RecursionError):
        return json.loads(event.get("text") or "")
    return None


async def _speak(socket: WebSocket, visitor: Visitor) -> None:
    while (text := await visitor.outbox.get()) is not None:
        await socket.send_text(text)
    await socket.close()


def application(hall: Hall) -> Starlette:
    async def picture(request: Request) -> Response:
        if not (found := hall.pictures.contents.get(request.path_params["name"])):
            return Response(status_code=404)
        headers = {"Content-Security-Policy": pictures.POLICY, "Cache-Control": "private, max-age=31536000, immutable"}
        return Response(found[0], media_type=found[1], headers=headers)

    routes = [Route("/pictures/{name}", picture), WebSocketRoute("/socket", Door(hall).serve)]
    return Starlette(routes=[*routes, Mount("/", StaticFiles(directory=PAGE, html=True))])
