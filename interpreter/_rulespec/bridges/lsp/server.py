"""The protocol's side of the language server, on pygls."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from _rulespec.bridges.lsp import answers
from _rulespec.bridges.lsp.locations import Places
from _rulespec.bridges.lsp.project import Project, source_of
from _rulespec.bridges.lsp.symbols import Symbol, outline
from rulespec import sources
from rulespec.diagnostics import Diagnostic, Source, Span
from rulespec.errors import RulesError
from rulespec.syntax.formatter import formatted
from rulespec.version import __version__

SECONDS_OF_QUIET = 0.15
# Each kind of name, as the protocol's kinds of symbol and of completion.
KINDS = {
    **dict.fromkeys(("move", "setup", "play"), "Method"),
    **dict.fromkeys(("rule", "let", "score", "hint", "builtin"), "Function"),
    **dict.fromkeys(("option", "pattern", "player", "links"), "Constant"),
    **dict.fromkeys(("end", "invariant", "example"), "Event"),
    **dict.fromkeys(("piece", "zone", "board", "players"), "Struct"),
    "enum": "Enum",
    "value": "EnumMember",
    "attribute": "Field",
    "game": "Module",
    "keyword": "Keyword",
    "file": "File",
}


class Server(LanguageServer):
    checking: asyncio.TimerHandle | None = None

    def path_of(self, uri: str) -> Path | None:
        return Path(path) if uri.startswith("file:") and (path := to_fs_path(uri)) else None

    def text_of(self, uri: str) -> str:
        return self.workspace.get_text_document(uri).source

    def source(self, uri: str) -> Source:
        return source_of(self.text_of(uri), str(self.path_of(uri) or uri), self.path_of(uri))

    def project(self, uri: str) -> Project:
        paths = {each: self.path_of(each) for each in self.workspace.text_documents}
        edits = {path.resolve(): self.text_of(each) for each, path in paths.items() if path}
        return Project(self.source(uri), edits)

    def places(self, text: str) -> Places:
        return Places(text, str(getattr(encoding := self.workspace.position_encoding, "value", encoding) or "utf-16"))

    def locate(self, span: Span, asking: str) -> lsp.Location:
        """Puts a span in the protocol's terms. `asking` is the file that a span with no path lies in."""
        path = span.source.path
        if path is None:
            return lsp.Location(asking, self.places(self.text_of(asking)).range(span))
        for uri in (asking, *self.workspace.text_documents):
            if (other := self.path_of(uri)) and other.resolve() == path.resolve():
                return lsp.Location(uri, self.places(self.text_of(uri)).range(span))
        return lsp.Location(path.resolve().as_uri(), self.places(sources.decode(path.read_bytes())).range(span))

    def place_asked(self, asked: lsp.CompletionParams | lsp.HoverParams | lsp.DefinitionParams) -> tuple[Project, int]:
        project = self.project(uri := asked.text_document.uri)
        return project, self.places(self.text_of(uri)).offset(project.source, asked.position)


server = Server("rulespec", __version__, text_document_sync_kind=lsp.TextDocumentSyncKind.Full)


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def check_soon(_: Any) -> None:
    if server.checking:
        server.checking.cancel()
    server.checking = asyncio.get_running_loop().call_later(SECONDS_OF_QUIET, _check_every_file)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def forget(closed: lsp.DidCloseTextDocumentParams) -> None:
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(closed.text_document.uri, []))
    check_soon(closed)


def _check_every_file() -> None:
    """Publishes the mistakes of every open file, since a change to a parent can break its variants."""
    for uri, document in list(server.workspace.text_documents.items()):
        try:
            mistakes = server.project(document.uri).mistakes()
        except RulesError as error:
            mistakes = list(error.diagnostics)
        found = [shown for mistake in mistakes if (shown := _diagnostic(mistake, document.uri))]
        published = lsp.PublishDiagnosticsParams(document.uri or uri, found, document.version)
        server.text_document_publish_diagnostics(published)


def _diagnostic(mistake: Diagnostic, uri: str) -> lsp.Diagnostic | None:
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


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def complete(asked: lsp.CompletionParams) -> list[lsp.CompletionItem]:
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


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(asked: lsp.HoverParams) -> lsp.Hover | None:
    with suppress(RulesError):
        if found := answers.hover(*server.place_asked(asked)):
            place = server.locate(found[0], asked.text_document.uri)
            return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, found[1]), place.range)
    return None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(asked: lsp.DefinitionParams) -> lsp.Location | None:
    with suppress(RulesError):
        if span := answers.definition(*server.place_asked(asked)):
            return server.locate(span, asked.text_document.uri)
    return None


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def symbols(asked: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    places = server.places(server.text_of(asked.text_document.uri))

    def described(symbol: Symbol) -> lsp.DocumentSymbol:
        kind, children = lsp.SymbolKind[KINDS.get(symbol.keyword, "Variable")], list(map(described, symbol.members))
        whole, name = places.range(symbol.whole), places.range(symbol.span)
        return lsp.DocumentSymbol(symbol.name, kind, whole, name, symbol.keyword, children=children)

    with suppress(RulesError):
        return list(map(described, outline(server.source(asked.text_document.uri)).symbols))
    return []


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def reformat(asked: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    """Formats a file, unless it does not parse."""
    old = server.text_of(asked.text_document.uri)
    with suppress(RulesError):
        new = formatted(server.source(asked.text_document.uri)).replace("\n", "\r\n" if "\r\n" in old else "\n")
        return [lsp.TextEdit(server.places(old).whole(), new)] if new != old else []
    return []
