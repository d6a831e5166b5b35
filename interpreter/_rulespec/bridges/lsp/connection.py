"""The stream of messages from an editor, and the life of a session: `initialize`, `shutdown`, `exit`.

pygls's own loop leaves a request unanswered if it is malformed or comes after `shutdown`, drops the exit status, and
cannot end while it waits for input.
"""

import http.client
import io
import json
import queue
import threading
from collections.abc import Callable, Iterator
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from rulespec.diagnostics import shortened
from rulespec.errors import RulespecError

LARGEST_MESSAGE = 1 << 28
SECONDS_OF_QUIET = 0.15


def read_messages(stream: io.BufferedReader) -> Iterator[bytes]:
    """Yields the content of each message. Raises RulespecError where it cannot tell how long one is."""
    while stream.peek(1):
        try:
            headers = http.client.parse_headers(stream)
        except http.client.HTTPException as error:
            raise RulespecError(f"cannot read the header of a message: {error}") from None
        if not headers and not headers.get_payload():
            continue
        length = str(headers.get("Content-Length", "")).strip()
        if not length.isdecimal():
            raise RulespecError("a message has no `Content-Length`; this command is for an editor to run")
        if len(length) > 20 or int(length) > LARGEST_MESSAGE:
            raise RulespecError(f"a message may have {LARGEST_MESSAGE >> 20} MB at most, not {shortened(length)} bytes")
        yield stream.read(int(length))


class Connection(LanguageServerProtocol):
    """Answers every request once, and handles one message at a time."""

    status: int | None = None

    def serve(self, stream: io.BufferedReader, when_quiet: Callable[[], None]) -> int:
        """Handles messages until `exit` or the end of the stream, and gives the exit status."""
        arriving = queue.SimpleQueue[bytes | Exception]()

        def listen() -> None:
            try:
                for content in read_messages(stream):
                    arriving.put(content)
                raise EOFError
            except Exception as error:
                arriving.put(error)

        threading.Thread(target=listen, daemon=True).start()
        while self.status is None:
            try:
                content = arriving.get(timeout=SECONDS_OF_QUIET)
            except queue.Empty:
                if self._workspace and not self._shutdown:
                    when_quiet()
                continue
            if isinstance(content, EOFError):
                return 0
            if isinstance(content, Exception):
                raise content
            self.receive(content)
        return self.status

    def receive(self, content: bytes) -> None:
        try:
            message = json.loads(content)
        except (ValueError, RecursionError) as error:
            self._refuse(None, lsp.ErrorCodes.ParseError, f"the message is not JSON: {error}")
            return
        fields = message if isinstance(message, dict) else {}
        method, number = fields.get("method"), fields.get("id")
        is_request, is_numbered = "id" in fields, type(number) in (int, str)
        if method is None and fields.keys() & {"result", "error"}:
            return
        if fields.get("jsonrpc") != self.VERSION or not isinstance(method, str) or is_request != is_numbered:
            reason = "the message is neither a request nor a notification of JSON-RPC 2.0"
            self._refuse(number if is_numbered else None, lsp.ErrorCodes.InvalidRequest, reason)
        elif method == lsp.EXIT:
            self.status = 0 if self._shutdown else 1
        elif (fault := self._dispatch(method, fields)) and is_request:
            self._refuse(number, *fault)

    def _dispatch(self, method: str, fields: dict[str, Any]) -> tuple[lsp.ErrorCodes, str] | None:
        """Hands a message to its handler, or else says why not."""
        if self._shutdown:
            return lsp.ErrorCodes.InvalidRequest, "only `exit` can follow `shutdown`"
        if not self._workspace and method != lsp.INITIALIZE:
            return lsp.ErrorCodes.ServerNotInitialized, "`initialize` must come first"
        if self._workspace and method == lsp.INITIALIZE:
            return lsp.ErrorCodes.InvalidRequest, "`initialize` may only be sent once"
        # Of the protocol's methods, only a request has a type of result.
        is_served = method in (*self.fm.features, lsp.INITIALIZE, lsp.SHUTDOWN)
        if not is_served or ("id" in fields) != bool(self.get_result_type(method)):
            return lsp.ErrorCodes.MethodNotFound, f"there is no request called `{shortened(method)}`"
        try:
            message = self.structure_message(fields)
        except JsonRpcException:
            return lsp.ErrorCodes.InvalidParams, f"these are not the parameters of `{method}`"
        self.handle_message(message)
        return None

    def _refuse(self, number: int | str | None, code: lsp.ErrorCodes, reason: str) -> None:
        # As plain data, since pygls would leave out an `id` that is null.
        self._send_data({"jsonrpc": self.VERSION, "id": number, "error": {"code": code.value, "message": reason}})
