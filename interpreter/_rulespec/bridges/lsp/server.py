"""The protocol's side of the language server, on pygls."""

import functools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from lsprotocol import types as lsp
from pygls.exceptions import PyglsError
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from _rulespec.bridges.lsp import answers
from _rulespec.bridges.lsp.connection import Connection
from _rulespec.bridges.lsp.locations import Places, path_of
from _rulespec.bridges.lsp.project import Project, source_of
from _rulespec.bridges.lsp.symbols import Symbol, outline
from _rulespec.session.watching import Watcher
from rulespec import sources
from rulespec.diagnostics import Diagnostic, Source, Span
from rulespec.errors import RulesError, mistake
from rulespec.syntax.formatter import formatted
from rulespec.version import __version__

# Each kind of name, as the protocol's kinds of symbol and of completion.
KINDS = {
    **dict.fromkeys(("move", "setup", "play", "position"), "Method"),
    **dict.fromkeys(("rule", "let", "score", "hint", "builtin"), "Function"),
    **dict.fromkeys(("option", "pattern", "player", "links"), "Constant"),
    **dict.fromkeys(("end", "invariant", "example"), "Event"),
    **dict.fromkeys(("piece", "zone", "board", "players"), "Struct"),
    "enum": "Enum",
    "value": "EnumMember",
    "attribute": "Field",
    "place": "Constant",
    "game": "Module",
    "keyword": "Keyword",
    "file": "File",
}


class Document(NamedTuple):
    """A file or a buffer that the editor has open."""

    text: str
    version: int


class Server(LanguageServer):
    """Serves one editor, to which it writes on `output`."""

    protocol: Connection

    def __init__(self, output: BinaryIO) -> None:
        super().__init__("rulespec", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=Connection)
        self.protocol.set_writer(StdoutWriter(output))
        self.documents: dict[str, Document] = {}
        self.is_stale, self._watcher = False, Watcher()
        for method, (handler, options) in FEATURES.items():
            # pygls would keep the documents too, by percent-decoded keys that are no URIs.
            self.protocol.fm.builtin_features.pop(method, None)
            self.feature(method, options)(handler)

    def check(self) -> None:
        """Publishes the mistakes of every open file, if any file has changed: a parent can break its variants."""
        # Not every editor watches files for a server, and none watches those outside its workspace unasked.
        if not self.is_stale and not self._watcher.has_news():
            return
        self.is_stale, self._watcher = False, Watcher()
        for uri, document in self.documents.items():
            try:
                found = [_diagnostic(self, each, uri) for each in self._mistakes(uri)]
            except Exception as error:
                # As in a request, a fault of ours must not end the session.
                self.report_server_error(error, PyglsError)
                continue
            published = lsp.PublishDiagnosticsParams(uri, list(filter(None, found)), document.version)
            self.text_document_publish_diagnostics(published)

    def _mistakes(self, uri: str) -> list[Diagnostic]:
        try:
            project = self.project(uri)
            self._watcher.watch(project.paths())
            return project.mistakes()
        except RulesError as error:
            return list(error.diagnostics)

    def _open_files(self) -> dict[Path, str]:
        """Gives the URI of each open file, as the editor spelled it, by its resolved path."""
        return {path.resolve(): uri for uri in self.documents if (path := path_of(uri))}

    def text_of(self, uri: str) -> str:
        """Gives a file as the editor has it, or as it would if it opened it. Raises RulesError if there is none."""
        if uri in self.documents:
            # JSON can carry half of a surrogate pair, which no file or file name can.
            return re.sub("[\ud800-\udfff]", "\ufffd", self.documents[uri].text)
        with suppress(OSError):
            if (path := path_of(uri)) and os.path.isfile(path) and sources.read(path):
                return sources.decode(path.read_bytes())
        raise mistake(None, f"cannot read {uri}")

    def source(self, uri: str) -> Source:
        path = path_of(uri)
        return source_of(self.text_of(uri), str(path or uri), path)

    def project(self, uri: str) -> Project:
        return Project(self.source(uri), {path: self.text_of(each) for path, each in self._open_files().items()})

    def places(self, uri: str) -> Places:
        encoding = self.workspace.position_encoding
        return _places(self.text_of(uri), str(getattr(encoding, "value", encoding)))

    def locate(self, span: Span, asking: str) -> lsp.Location:
        """Puts a span in the protocol's terms. `asking` is the file that a span with no path lies in."""
        uri, path = asking, span.source.path and span.source.path.resolve()
        if path and path != ((own := path_of(asking)) and own.resolve()):
            uri = self._open_files().get(path, path.as_uri())
        return lsp.Location(uri, self.places(uri).range(span))

    def place_asked(self, asked: lsp.CompletionParams | lsp.HoverParams | lsp.DefinitionParams) -> tuple[Project, int]:
        project = self.project(uri := asked.text_document.uri)
        return project, self.places(uri).offset(project.source, asked.position)


_places = functools.lru_cache(maxsize=16)(Places)


def _diagnostic(server: Server, mistake: Diagnostic, uri: str) -> lsp.Diagnostic | None:
    """Puts a mistake in the protocol's terms.

    An error in another file is shown at the line here that caused it, or else at the top.
    """
    noted = [(mistake.span, mistake.message), *mistake.notes] if mistake.span else mistake.notes
    places = [lsp.DiagnosticRelatedInformation(server.locate(span, uri), text) for span, text in noted]
    here = next((place for place in places if place.location.uri == uri), None)
    is_elsewhere, is_error = bool(places) and here is not places[0], mistake.severity == "error"
    if is_elsewhere and not is_error:
        return None
    message = "; ".join(filter(None, [mistake.message, mistake.hint]))
    return lsp.Diagnostic(
        here.location.range if here else lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0)),
        f"in {mistake.span}: {message}" if is_elsewhere else message,
        lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
        source="rulespec",
        related_information=[place for place in places if place is not here],
    )


def complete(server: Server, asked: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    with suppress(RulesError):
        return [
            lsp.CompletionItem(
                offer.label,
                kind=lsp.CompletionItemKind[KINDS.get(offer.kind, "Variable")],
                detail=offer.detail or None,
                documentation=offer.documentation or None,
            )
            for offer in answers.completions(*server.place_asked(asked))
        ]
    return []


def hover(server: Server, asked: lsp.HoverParams) -> lsp.Hover | None:
    with suppress(RulesError):
        if found := answers.hover(*server.place_asked(asked)):
            place = server.locate(found[0], asked.text_document.uri)
            return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, found[1]), place.range)
    return None


def definition(server: Server, asked: lsp.DefinitionParams) -> lsp.Location | None:
    with suppress(RulesError):
        if span := answers.definition(*server.place_asked(asked)):
            return server.locate(span, asked.text_document.uri)
    return None


def symbols(server: Server, asked: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    def described(symbol: Symbol) -> lsp.DocumentSymbol:
        kind, children = lsp.SymbolKind[KINDS.get(symbol.keyword, "Variable")], list(map(described, symbol.members))
        whole, name = places.range(symbol.whole), places.range(symbol.span)
        return lsp.DocumentSymbol(symbol.name, kind, whole, name, symbol.keyword, children=children)

    with suppress(RulesError):
        places = server.places(asked.text_document.uri)
        return list(map(described, outline(server.source(asked.text_document.uri)).symbols))
    return []


def reformat(server: Server, asked: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    """Formats a file, unless it does not parse."""
    with suppress(RulesError):
        places = server.places(uri := asked.text_document.uri)
        new = formatted(server.source(uri)).replace("\n", places.line_end)
        return [lsp.TextEdit(places.whole(), new)] if new != server.text_of(uri) else []
    return []


def check_soon(server: Server, _: Any) -> None:
    server.is_stale = True


def remember(server: Server, opened: lsp.DidOpenTextDocumentParams) -> None:
    item = opened.text_document
    server.documents[item.uri], server.is_stale = Document(item.text, item.version), True


def update(server: Server, changed: lsp.DidChangeTextDocumentParams) -> None:
    item = changed.text_document
    if item.uri in server.documents and changed.content_changes:
        server.documents[item.uri], server.is_stale = Document(changed.content_changes[-1].text, item.version), True


def forget(server: Server, closed: lsp.DidCloseTextDocumentParams) -> None:
    server.documents.pop(closed.text_document.uri, None)
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(closed.text_document.uri, []))
    server.is_stale = True


# Each method's handler, and the options that the editor is told of.
FEATURES: dict[str, tuple[Callable[[Server, Any], object], object]] = {
    lsp.TEXT_DOCUMENT_DID_OPEN: (remember, None),
    lsp.TEXT_DOCUMENT_DID_CHANGE: (update, None),
    lsp.TEXT_DOCUMENT_DID_SAVE: (check_soon, None),
    lsp.TEXT_DOCUMENT_DID_CLOSE: (forget, None),
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: (check_soon, None),
    lsp.TEXT_DOCUMENT_COMPLETION: (complete, lsp.CompletionOptions(trigger_characters=["."])),
    lsp.TEXT_DOCUMENT_HOVER: (hover, None),
    lsp.TEXT_DOCUMENT_DEFINITION: (definition, None),
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: (symbols, None),
    lsp.TEXT_DOCUMENT_FORMATTING: (reformat, None),
}
