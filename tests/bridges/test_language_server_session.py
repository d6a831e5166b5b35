"""The language server's messages and its life, by the protocol's specification."""

import asyncio
import io
import json
import subprocess
import sys

import pytest

from rulespec import RulespecError
from tests.bridges.editor import Editor, Wire, framed, lsp, unframed

LanguageClient = pytest.importorskip("pygls.lsp.client").LanguageClient
COMMAND = [sys.executable, "-m", "rulespec", "lsp"]
INITIALIZE = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}
HOVER = {"textDocument": {"uri": "untitled:1"}, "position": {"line": 0, "character": 0}}
CHANGE_OF_NO_OPEN_FILE = {"textDocument": {"uri": "file:///a.game", "version": 2}, "contentChanges": [{"text": ""}]}
OPEN = {"textDocument": {"uri": "untitled:1", "languageId": "rulespec", "version": 1, "text": "nonsense"}}


def codes(messages):
    return [(each["id"], each["error"]["code"] if "error" in each else "result") for each in messages]


def served(data):
    wire = Wire()
    status = wire.server.protocol.serve(io.BufferedReader(io.BytesIO(data)), wire.server.check)
    return status, codes(wire.heard())


def test_pyglss_own_client_is_served_and_exit_ends_the_process_while_its_input_is_open():
    class Client(LanguageClient):
        async def server_exit(self, server):
            self.status = server.returncode

    async def session():
        client, published = Client("test", "1"), asyncio.Queue()
        client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda news: published.put_nowait(news))
        await client.start_io(*COMMAND)
        await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
        item = lsp.TextDocumentItem("untitled:1", "rulespec", 7, 'game "V" extends "hex"\nlet x = nope')
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        news = await published.get()
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
        return news.version, news.diagnostics[0].range.start, client.status

    assert asyncio.run(asyncio.wait_for(session(), 60)) == (7, lsp.Position(1, 8), 0)


def test_exit_without_shutdown_gives_1():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(framed(INITIALIZE) + framed({"id": 2, "method": "textDocument/hover"}))
        process.stdin.write(framed({"method": "exit"}))
        process.stdin.flush()
        assert (process.wait(60), process.stderr.read()) == (1, b"")
        assert codes(unframed(process.stdout.read())) == [(1, "result"), (2, -32602)]


def test_only_initialize_can_come_first_and_only_exit_after_shutdown():
    wire = Wire()
    assert codes(wire.send("textDocument/hover", HOVER, id=1)) == [(1, -32002)]
    assert wire.send("textDocument/didOpen", OPEN) == []
    assert codes(wire.send(**INITIALIZE) + wire.send(**INITIALIZE)) == [(1, "result"), (1, -32600)]
    assert not wire.server.documents
    assert wire.send("shutdown", id="last") == [{"jsonrpc": "2.0", "id": "last", "result": None}]
    assert codes(wire.send("textDocument/hover", HOVER, id=2) + wire.send("shutdown", id=3)) == [
        (2, -32600),
        (3, -32600),
    ]
    assert (wire.send("exit"), wire.server.protocol.status) == ([], 0)


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        (b"{", [(None, -32700)]),
        (b'"\xff"', [(None, -32700)]),
        (b"[]", [(None, -32600)]),
        (b'{"id": 4, "method": "shutdown"}', [(4, -32600)]),
        (b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}', [(None, -32600)]),
        (b'{"jsonrpc": "2.0", "id": 4, "method": "$/what"}', [(4, -32601)]),
        (b'{"jsonrpc": "2.0", "id": 4, "method": "textDocument/didSave"}', [(4, -32601)]),
        (b'{"jsonrpc": "2.0", "id": 4, "method": "textDocument/hover", "params": {}}', [(4, -32602)]),
        (b'{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": 9}}', []),
        (b'{"jsonrpc": "2.0", "method": "textDocument/didOpen"}', []),
        (b'{"jsonrpc": "2.0", "id": 4, "result": null}', []),
        (json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": CHANGE_OF_NO_OPEN_FILE}), []),
    ],
)
def test_a_faulty_message_gets_its_error_code_and_the_session_goes_on(tmp_path, content, answers):
    editor = Editor(tmp_path)
    editor.server.protocol.receive(content)
    assert codes(editor.heard()) == answers
    assert codes(editor.send("textDocument/hover", HOVER, id=5)) == [(5, "result")]


def test_headers_are_read_as_in_http():
    odd = b"content-type: application/vscode-jsonrpc; charset=utf8\r\n" + framed(INITIALIZE).replace(b"-L", b"-l")
    assert served(odd + b"\r\n" + framed({"method": "exit"})) == (1, [(1, "result")])


@pytest.mark.parametrize(
    ("data", "why"),
    [(b"hello\n\n", "no `Content-Length`"), (b"Content-Length: 99999999999\r\n\r\n", "256 MB at most")],
)
def test_a_stream_that_cannot_be_followed_is_refused(data, why):
    with pytest.raises(RulespecError, match=why):
        served(data)
