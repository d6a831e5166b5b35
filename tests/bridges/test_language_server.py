"""`rulespec lsp`, through pygls's own client over standard input and output."""

import asyncio
import sys
import unicodedata

import pytest

from tests.syntax.corpus import ROOT

lsp = pytest.importorskip("lsprotocol.types")
LanguageClient = pytest.importorskip("pygls.lsp.client").LanguageClient
PATIENCE = 30


class Client(LanguageClient):
    status = None

    async def server_exit(self, server):
        self.status = server.returncode


class Editor:
    """Counts columns as the protocol does by default, in UTF-16."""

    def __init__(self, folder):
        self.folder, self.texts, self.version, self.mistakes = folder, {}, 0, {}
        self.loop, self.client = asyncio.new_event_loop(), Client("test", "1")
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda news: self.mistakes.update({news.uri: news}))
        self.wait(self.client.start_io(sys.executable, "-m", "rulespec", "lsp"))
        self.wait(self.client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities())))

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, text, name="meu jogo ç.game"):
        uri, self.version, self.name = self.uri(name), self.version + 1, name
        self.mistakes.clear()

        async def send():
            if uri in self.texts:
                document = lsp.VersionedTextDocumentIdentifier(self.version, uri)
                change = lsp.TextDocumentContentChangeWholeDocument(text)
                self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
            else:
                item = lsp.TextDocumentItem(uri, "rulespec", self.version, text)
                self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
            self.texts[uri] = text

        self.wait(send())

    def diagnostics(self, name=None):
        async def published(uri):
            while uri not in self.mistakes or (not name and self.mistakes[uri].version != self.version):
                await asyncio.sleep(0.01)
            return list(self.mistakes[uri].diagnostics)

        return self.wait(published(self.uri(name or self.name)))

    def ask(self, method, params, *more):
        document = lsp.TextDocumentIdentifier(self.uri(self.name))
        return self.wait(getattr(self.client, f"text_document_{method}_async")(params(document, *more)))

    def after(self, words):
        text = self.texts[self.uri(self.name)]
        *above, line = text[: text.rindex(words) + len(words)].split("\n")
        return lsp.Position(len(above), len(line.encode("utf-16-le")) // 2)

    def hover(self, words):
        found = self.ask("hover", lsp.HoverParams, self.after(words))
        return found and found.contents.value

    def offers(self, words):
        return {item.label for item in self.ask("completion", lsp.CompletionParams, self.after(words))}

    def definition(self, words):
        found = self.ask("definition", lsp.DefinitionParams, self.after(words))
        return found and (found.uri.rpartition("/")[2], self.marked(found.range, found.uri, whole_line=True))

    def marked(self, place, uri=None, whole_line=False):
        uri = uri or self.uri(self.name)
        text = self.texts.get(uri) or (ROOT / "games" / uri.partition("/games/")[2]).read_text(encoding="utf-8")
        line = text.split("\n")[place.start.line]
        units = line.encode("utf-16-le")[2 * place.start.character : 2 * place.end.character]
        return line.strip() if whole_line else units.decode("utf-16-le")


@pytest.fixture
def editor(tmp_path):
    editor = Editor(tmp_path)
    yield editor

    async def leave():
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()

    editor.wait(leave())
    editor.loop.close()
    assert editor.client.status == 0


VARIANT = """game "Variação 🐈" extends "expansao"
# Onde não há <b>ninguém</b>.
let solidão = empty - (near of occupied)
extend move clone:
    say "🐈🐈 ação {count(solidão)} {nera}"
    do capture(to)
"""


@pytest.mark.parametrize("text", [VARIANT, unicodedata.normalize("NFD", VARIANT), VARIANT.replace("\n", "\r\n")])
def test_a_mistake_is_marked_behind_accents_and_emoji_until_it_is_mended(editor, text):
    editor.type(text)
    (mistake,) = editor.diagnostics()
    assert (editor.marked(mistake.range), "did you mean `near`?" in mistake.message) == ("nera", True)
    assert "Onde não há \\<b\\>" in editor.hover("{count(s")
    editor.type(text.replace("nera", "near"))
    assert editor.diagnostics() == []


def test_hover_and_definition_reach_the_parent(editor):
    editor.type(VARIANT)
    assert "diagonals included" in editor.hover("do capt")
    assert "count(" in editor.hover("{cou")
    assert editor.definition("do capt") == ("expansao.game", "rule capture(landing):")
    assert editor.definition("move cl") == ("expansao.game", "move clone:")
    assert editor.definition('extends "exp')[0] == "expansao.game"
    assert editor.hover("# Onde") is None


def test_hover_explains_an_effect_only_where_it_is_one(editor):
    editor.type(
        'game "V" extends "hex"\nlet swap = 1\nmove trade:\n    swap a1, b1\n    require (1 ==\n        swap)\n'
    )
    assert "swap CELL, CELL" in editor.hover("1\nmove trade:\n    sw")
    assert "let swap = 1" in editor.hover("==\n        sw")
    assert editor.hover("1\nmo") is None


def test_an_included_file_knows_its_game(editor):
    path = ROOT / "games" / "pocket_cats" / "crooks.game"
    editor.type(path.read_text(encoding="utf-8") + "\nlet mine_too = strength(me) + nope\n", path)
    assert [editor.marked(mistake.range) for mistake in editor.diagnostics() if mistake.severity == 1] == ["nope"]
    assert editor.definition("= stren")[0] == "pocket_cats.game"
    editor.type('game "V" extends "pocket_cats"\nlet x = gourmets')
    assert editor.definition("gourm")[0] == "gourmets.game"


def test_an_unsaved_change_to_a_parent_breaks_its_variant(editor, tmp_path):
    parent = 'game "P" extends "hex"\nlet most = 3\nend long when turns > most: draw\n'
    (tmp_path / "parent.game").write_text(parent)
    editor.type('game "V" extends "parent"\nreplace let most = 4\n', "variant.game")
    assert editor.diagnostics() == []
    editor.type(parent.replace("most", "limit"), "parent.game")
    assert [editor.marked(each.range, editor.uri("variant.game")) for each in editor.diagnostics("variant.game")] == [
        "most"
    ]


def test_completion_in_a_half_typed_file(editor):
    editor.type(
        VARIANT
        + "var (\nmove hop:\n    choose origin in mine\n    do ca\n    require origin.\n    place my st at o\n    ch"
    )
    assert editor.offers("do ca") == {"capture"}
    assert "owner" in editor.offers("origin.") and "mine" not in editor.offers("origin.")
    assert {"origin", "occupied", "solidão", "near"} <= editor.offers("at o")
    assert "choose" in editor.offers("    ch") and "mine" not in editor.offers("    ch")
    assert editor.offers("# Onde") == set()
    editor.type('game "V" extends "')
    assert "othello" in editor.offers('extends "')


def test_every_beginning_of_a_file_is_answered(editor):
    text = (
        VARIANT
        + 'enum E = (a,\n  b)\npiece p(v = 1) shown "{v}"\nreplace rule capture(x): remove {c in mine where c != x}'
    )
    for length in range(len(text)):
        editor.type(typed := text[:length])
        editor.offers(typed), editor.hover(typed), editor.definition(typed)
        assert len(editor.ask("document_symbol", lsp.DocumentSymbolParams)) <= typed.count("\n") + 1


def test_the_outline_and_formatting(editor):
    editor.type('game  "G"\nplayers a,b\nenum E = x, y\nmove  go :\n  say "🐈"')
    outline = editor.ask("document_symbol", lsp.DocumentSymbolParams)
    assert [(each.name, [child.name for child in each.children or []]) for each in outline] == [
        ("G", []),
        ("players", ["a", "b"]),
        ("E", ["x", "y"]),
        ("go", []),
    ]
    (edit,) = editor.ask("formatting", lsp.DocumentFormattingParams, lsp.FormattingOptions(4, True))
    assert edit.new_text == 'game "G"\nplayers a, b\nenum E = x, y\nmove go:\n    say "🐈"\n'
    assert edit.range.end == editor.after('"🐈"')
    editor.type("move (")
    assert not editor.ask("formatting", lsp.DocumentFormattingParams, lsp.FormattingOptions(4, True))
