"""An editor for tests, with its language server in the same process."""

import io
import json
from pathlib import Path
from urllib.parse import unquote

import pytest

lsp = pytest.importorskip("lsprotocol.types")
CONVERTER = pytest.importorskip("lsprotocol.converters").get_converter()
Server = pytest.importorskip("_rulespec.bridges.lsp.server").Server
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def framed(message):
    content = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode(errors="surrogatepass")
    return b"Content-Length: %d\r\n\r\n%b" % (len(content), content)


def unframed(data):
    messages = []
    while data:
        header, _, data = data.partition(b"\r\n\r\n")
        length = int(header.split()[1])
        messages.append(json.loads(data[:length]))
        data = data[length:]
    return messages


class Wire:
    """A server that has been sent nothing yet."""

    def __init__(self):
        self.output = io.BytesIO()
        self.server = Server(self.output)

    def heard(self):
        data = self.output.getvalue()
        self.output.seek(0), self.output.truncate()
        return unframed(data)

    def send(self, method, params=None, **more):
        self.server.protocol.receive(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        )
        return self.heard()


class Editor(Wire):
    """Counts columns in UTF-16, unless it is told otherwise. A file's name may be a whole URI."""

    def __init__(self, folder, encoding="utf-16"):
        super().__init__()
        self.folder, self.texts, self.version, self.mistakes = folder, {}, 0, {}
        self.codec, self.unit = CODECS[encoding]
        self.send("initialize", {"capabilities": {"general": {"positionEncodings": [encoding]}}}, id=0)

    def uri(self, name):
        return name if isinstance(name, str) and ":" in name else (self.folder / name).as_uri()

    def type(self, text, name="meu jogo ç.game"):
        uri, self.version, self.name = self.uri(name), self.version + 1, name
        document = {"uri": uri, "version": self.version}
        if uri in self.texts:
            self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        else:
            self.send("textDocument/didOpen", {"textDocument": document | {"languageId": "rulespec", "text": text}})
        self.texts[uri] = text

    def close(self, name):
        del self.texts[self.uri(name)]
        return self.send("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def diagnostics(self, name=None):
        self.server.check()
        for message in self.heard():
            assert message["method"] == "textDocument/publishDiagnostics", message
            self.mistakes[message["params"]["uri"]] = message["params"]["diagnostics"]
        return CONVERTER.structure(self.mistakes[self.uri(name or self.name)], list[lsp.Diagnostic])

    def ask(self, method, params, *more):
        method = f"textDocument/{method}"
        (answer,) = self.send(
            method, CONVERTER.unstructure(params(lsp.TextDocumentIdentifier(self.uri(self.name)), *more)), id=1
        )
        assert "error" not in answer, answer
        return CONVERTER.structure(answer, lsp.METHOD_TO_TYPES[method][1]).result

    def after(self, words):
        text = self.texts[self.uri(self.name)]
        *above, line = lines_of(text[: text.rindex(words) + len(words)])
        return lsp.Position(len(above), len(line.encode(self.codec)) // self.unit)

    def hover(self, words):
        found = self.ask("hover", lsp.HoverParams, self.after(words))
        return found and found.contents.value

    def offers(self, words):
        return {item.label for item in self.ask("completion", lsp.CompletionParams, self.after(words))}

    def location(self, words):
        return self.ask("definition", lsp.DefinitionParams, self.after(words))

    def definition(self, words):
        found = self.location(words)
        return found and (found.uri.rpartition("/")[2], self.marked(found.range, found.uri, whole_line=True))

    def marked(self, place, uri=None, whole_line=False):
        uri = uri or self.uri(self.name)
        text = self.texts[uri] if uri in self.texts else Path(unquote(uri.removeprefix("file://"))).read_text("utf-8")
        line = lines_of(text)[place.start.line]
        units = line.encode(self.codec)[self.unit * place.start.character : self.unit * place.end.character]
        return line.strip() if whole_line else units.decode(self.codec)


def lines_of(text):
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
