"""How the language server finds a game's files: by their URIs, in the editor, and on disk."""

import os
import sys
from pathlib import Path

import pytest

from tests.bridges.editor import Editor, lsp

path_of = pytest.importorskip("_rulespec.bridges.lsp.locations").path_of
PARENT = 'game "P"\nplayers a\nlet most = 3\nmove go: say "!"\nend long when turns > most: draw\n'
VARIANT = 'game "V" extends "parent"\nreplace let most = 4\n'


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


def messages(editor, name="variant.game"):
    return " ".join(each.message for each in editor.diagnostics(name))


@pytest.mark.parametrize("name", ["C# games", "50%25", "my games", "ação?", "a;b", os.fsdecode(b"caf\xe9")])
def test_a_folder_whose_name_needs_escaping(tmp_path, name):
    (folder := tmp_path / name).mkdir()
    (folder / "parent.game").write_text(PARENT)
    editor = Editor(folder)
    editor.type(VARIANT, "variant.game")
    assert (messages(editor), editor.location("let mo").uri) == ("", (folder / "parent.game").as_uri())
    editor.type(PARENT.replace("most", "limit"), "parent.game")
    assert "no let called `most`" in messages(editor)
    editor.type(VARIANT.replace("most", "limit"), "variant.game")
    assert (messages(editor), editor.location("let li").uri) == ("", (folder / "parent.game").as_uri())


def test_an_open_file_is_named_as_the_editor_spelled_it(editor, tmp_path):
    editor.type(PARENT, uri := f"file://localhost{tmp_path}/%70arent.game")
    editor.type(VARIANT, "variant.game")
    assert editor.location("let mo").uri == uri


@pytest.mark.parametrize(
    ("platform", "uri", "path"),
    [
        ("win32", "file:///c%3A/My%20Games/a.game", "c:/My Games/a.game"),
        ("win32", "file:///C:/a.game", "C:/a.game"),
        ("win32", "file://server/share/a.game", "//server/share/a.game"),
        ("linux", "file:///c%3A/a.game", "/c:/a.game"),
        ("linux", "FILE:/a.game", "/a.game"),
        ("linux", "file:///a%00.game", None),
        ("linux", "git:/a.game?%7B%7D", None),
        ("linux", "untitled:Untitled-1", None),
    ],
)
def test_a_uri_is_read(monkeypatch, platform, uri, path):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = path_of(uri)
    assert found == (path and Path(path))


def test_a_parent_that_was_never_saved_is_found_while_it_is_open(editor):
    editor.type(PARENT, "parent.game")
    editor.type(VARIANT, "variant.game")
    assert (messages(editor), editor.definition("let mo")) == ("", ("parent.game", "let most = 3"))
    (cleared,) = editor.close("parent.game")
    assert (cleared["params"]["diagnostics"], "no rule file called `parent`" in messages(editor)) == ([], True)


def test_a_game_and_its_part_that_were_never_saved_know_each_other(editor):
    editor.type(PARENT + 'include "parts/more"\n', "parent.game")
    editor.type("end longer when turns > most + nope: draw\n", "parts/more.game")
    assert [editor.marked(each.range) for each in editor.diagnostics()] == ["nope"]


def test_an_unsaved_variant_may_have_its_library_parents_name(editor):
    editor.type('game "Mine" extends "tic_tac_toe"\n', "tic_tac_toe.game")
    assert editor.diagnostics() == []


@pytest.mark.parametrize("name", ["parent", "elsewhere/parent"])
def test_a_parent_that_is_made_changed_or_deleted_on_disk_is_noticed(editor, tmp_path, name):
    editor.type(VARIANT.replace("parent", name), "variant.game")
    assert "no rule file" in messages(editor)
    (parent := tmp_path / f"{name}.game").parent.mkdir(exist_ok=True)
    parent.write_text(PARENT)
    assert messages(editor) == ""
    parent.write_text(PARENT.replace("most", "limit"))
    assert "no let called `most`" in messages(editor)
    parent.unlink()
    assert "no rule file" in messages(editor)


def test_a_game_that_comes_to_include_a_part_on_disk_is_noticed(editor, tmp_path):
    (tmp_path / "parent.game").write_text(PARENT)
    editor.type("end longer when nope: draw\n", "part.game")
    assert messages(editor, "part.game") == ""
    (tmp_path / "parent.game").write_text(PARENT + 'include "part"\n')
    assert "`nope`" in messages(editor, "part.game")


def test_nothing_is_checked_again_until_something_changes(editor):
    editor.type(PARENT, "parent.game")
    editor.diagnostics()
    editor.server.check()
    assert editor.heard() == []
    editor.send("workspace/didChangeWatchedFiles", {"changes": [{"uri": editor.uri("other.game"), "type": 1}]})
    editor.server.check()
    assert len(editor.heard()) == 1


def test_an_old_revision_does_not_stand_in_for_the_file(editor, tmp_path):
    (tmp_path / "parent.game").write_text(PARENT)
    editor.type(VARIANT, "variant.game")
    editor.type(PARENT.replace("let most", "let limit"), uri := f"git:{tmp_path}/parent.game?%7B%7D")
    assert (messages(editor), "`most`" in messages(editor, uri)) == ("", True)
    assert editor.location("let li").uri == uri


def test_a_file_that_is_not_open_is_read_from_disk_if_it_is_there(editor, tmp_path):
    (tmp_path / "parent.game").write_text(PARENT, encoding="utf-16")
    for editor.name, count in (("parent.game", 5), ("missing.game", 0), (".", 0), ("untitled:1", 0)):
        assert len(editor.ask("documentSymbol", lsp.DocumentSymbolParams)) == count


@pytest.mark.parametrize("name", ["\ud800", "x" * 5000, "loop"], ids=["half a pair", "too long", "a loop"])
def test_a_parent_that_no_file_can_be_is_a_mistake(editor, tmp_path, name):
    (tmp_path / "loop.game").symlink_to("loop.game")
    editor.type(VARIANT.replace("parent", name), "variant.game")
    assert "there is no rule file" in messages(editor)


def test_a_sheet_gives_names_and_mistakes_and_is_watched(editor, tmp_path):
    (sheet := tmp_path / "cards.csv").write_text("Name;Cost\nGold Bar;6\nTin;1\n")
    editor.type('game "V" extends "hex"\nenum Card from "cards.csv"\nlet _price = gold_bar.cost + 1', "variant.game")
    assert messages(editor) == ""
    assert editor.definition("= gold") == ("cards.csv", "Gold Bar;6")
    assert {"gold_bar", "tin"} <= editor.offers("= go") and "cost" in editor.offers("bar.")
    sheet.write_text("Name;Cost\nGold Bar;6\nTin;one\n")
    assert "row 3, column `cost`" in messages(editor)


def test_places_fields_and_the_locals_of_new_forms_are_known(editor):
    editor.type(
        'game "M"\nplayers red\nboard map:\n    port at 1, 1\n    mill at 2, 1\nlinks road(length = 1) = port-mill\n'
        "enum Card(cost, way) = fox(2, north), owl(3, east)\npattern onward from cells = road of cells\n"
        "move go:\n    choose 2 some in board\n    require any(some) and fox.cost > 0 and port in some"
    )
    assert editor.definition("and por")[1].strip() == "port at 1, 1"
    assert {"cost", "way", "length"} <= editor.offers("fox.") and "north" not in editor.offers("fox.")
    assert {"some", "fox", "owl", "mill"} <= editor.offers("any(so") and "cost" not in editor.offers("any(so")
    assert "cells" in editor.offers("road of ce")
