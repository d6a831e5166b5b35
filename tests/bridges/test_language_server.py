"""What the language server says of rule files."""

import unicodedata

import pytest

from tests.bridges.editor import CODECS, Editor, lsp
from tests.syntax.corpus import ROOT


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


VARIANT = """game "Variação 🐈" extends "expansao"
# Onde não há <b>ninguém</b>.
let solidão = empty - (near of occupied)
extend move clone:
    say "🐈🐈 ação {count(solidão)} {nera}"
    do capture(to)
"""


SPELLINGS = {
    "plain": VARIANT,
    "accents apart": unicodedata.normalize("NFD", VARIANT),
    "a letter that tidying takes apart": VARIANT.replace("ação {", "\u0958\u0958 {"),
    "CRLF": VARIANT.replace("\n", "\r\n"),
    "CR": VARIANT.replace("\n", "\r"),
    "separators that end no line": "\ufeff" + VARIANT.replace("# Onde", "# \u2028\x0c Onde"),
}


@pytest.mark.parametrize("encoding", CODECS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_mistake_is_marked_behind_accents_and_emoji_until_it_is_mended(tmp_path, spelling, encoding):
    editor, text = Editor(tmp_path, encoding), SPELLINGS[spelling]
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
        assert len(editor.ask("documentSymbol", lsp.DocumentSymbolParams)) <= typed.count("\n") + 1


def test_the_outline_and_formatting(editor):
    editor.type('game  "G"\nplayers a,b\nenum E = x, y\nmove  go :\n  say "🐈"')
    outline = editor.ask("documentSymbol", lsp.DocumentSymbolParams)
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


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_formatting_keeps_the_line_ends(editor, end):
    editor.type(f'game  "G"{end}players a,b{end}')
    (edit,) = editor.ask("formatting", lsp.DocumentFormattingParams, lsp.FormattingOptions(4, True))
    assert (edit.new_text, edit.range.end) == (f'game "G"{end}players a, b{end}', lsp.Position(2, 0))
