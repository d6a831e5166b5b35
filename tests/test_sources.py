"""Finding rule files, and reading them as people save them."""

import os
import unicodedata

import pytest

import rulespec
from _rulespec.api.game import rules_of
from rulespec import sources

CLEAN = """game "Coração"
about "Don't stop: it's #1."

# A comment.
players vermelho, azul
board 3 by 3
piece peão letters "xo"

move avançar:
    choose até in (empty
        - centre)
    if até.row == 1:
        say "{me} é primeiro"

    place my peão at até
end cheio when none(empty)
"""
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "two byte-order marks": ("\ufeff" + CLEAN).encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 unmarked": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "tabs": CLEAN.replace("    ", "\t").encode(),
    "two spaces": CLEAN.replace("    ", "  ").encode(),
    "trailing spaces": CLEAN.replace("\n", " \t \n").encode(),
    "no final newline": CLEAN.rstrip().encode(),
    "blank lines around": f"\n\n{CLEAN}\n\n    ".encode(),
    "all indented": "".join(f"    {line}\n" for line in CLEAN.split("\n")).encode(),
    "no-break spaces": CLEAN.replace("    ", "\u00a0 \u00a0 ").replace(" by ", "\u00a0by\u202f").encode(),
    "curly quotes": CLEAN.replace(' "', " “").replace('"', "”").encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN).encode(),
    "end-of-file mark": CLEAN.encode() + b"\x1a",
    "form feed": CLEAN.replace("\nmove", "\n\f\nmove").encode(),
}


def behaviour(game):
    state = game.start().play("a1")
    return game.title, game.about, state.text(), state.log, [(move.name, move.choices) for move in state.moves()]


@pytest.mark.parametrize("how", SAVED)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, how):
    (tmp_path / "saved.game").write_bytes(SAVED[how])
    assert behaviour(rulespec.load(tmp_path / "saved.game")) == behaviour(rulespec.loads(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_the_library_and_short_files_full_of_signs_are_decoded_exactly(encoding):
    texts = [path.read_text(encoding="utf-8") for path in sources.LIBRARY.rglob("*.game")]
    signs = ["♔ ★ ●", "┌──┬──┐", "井字棋", "ÀÉÎÕÜ ½ ¿Qué?", "é coding: cp1252"]
    texts += [f'game "{each}" extends "hex"\n# {each}\nreplace option size = 5\n' for each in signs]
    texts.append('game "Go" extends "hex"\npiece black shown "⚫"\npiece white shown "⚪"\n')
    texts += ['game "⚫⚪"\n', 'game "Go" extends "hex"\npiece stone shown "⚫"\n# ⚫⚪\n']
    texts += [f'game "{title}" extends "hex"\n# {"+-" * 40}\n' for title in ("T", "Te", "é", "éé")]
    for text in texts:
        if (data := text.encode(encoding, "ignore")).decode(encoding) == text:
            assert sources.decode(data) == text


@pytest.mark.parametrize("how", ["CRLF", "UTF-16", "Windows-1252", "trailing spaces", "decomposed accents"])
def test_saving_a_file_again_keeps_its_hash_and_its_line_numbers(tmp_path, how):
    (tmp_path / "saved.game").write_bytes(SAVED[how])
    assert rulespec.load(tmp_path / "saved.game") == rulespec.loads(CLEAN)
    assert rules_of(rulespec.load(tmp_path / "saved.game")).program.moves[0].span.line == 9


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (CLEAN.replace("    place", "\tplace").encode(), "tab"),
        (CLEAN.replace("- centre", "\u2013 centre").encode(), "dash"),
        (b"", "title"),
        (b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256)), "not a text file"),
        (CLEAN.encode("utf-16")[:-1] + b"\x81\x81", "not a text file"),
        (rb"{\rtf1\ansi game " + b'"G"\\par\n}', "plain text"),
    ],
    ids=["tabs and spaces", "en dash", "empty", "Word", "damaged", "rich text"],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, data, words):
    (tmp_path / "saved.game").write_bytes(data)
    with pytest.raises(rulespec.RulesError, match=f"(?i)error: .*{words}|\\^ .*{words}|\n  .*{words}"):
        rulespec.load(tmp_path / "saved.game")


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Expansão", "expansao"), ("Expansa\u0303o", "expansao"), ("Pocket Cats", "pocket_cats"), ("HEX", "hex")],
)
def test_a_library_game_is_found_by_its_title(typed, name):
    assert rulespec.load(typed).name == name


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my games").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path / "my games"


@pytest.mark.parametrize("typed", ["my games/meu jogo", "my games/meu jogo.game", "my games/meu jogo.game.txt"])
def test_notepads_extension_and_spaces_in_a_path(folder, typed):
    (folder / "meu jogo.game.txt").write_text('game "Meu" extends "hex"\ninclude "parts\\more"')
    (folder / "parts").mkdir()
    (folder / "parts/more.game.txt").write_text("replace option size = 2")
    game = rulespec.load(typed)
    assert (game.name, game.options) == ("meu jogo", {"size": 2})


def test_a_name_is_looked_up_beside_its_file_before_the_library(folder):
    (folder / "hex.game").write_text('game "Small" extends "hex"\nreplace option size = 2')
    (folder / "mine.game").write_text('game "Mine" extends "hex"')
    assert rulespec.load("my games/mine").options == rulespec.load("my games/hex").options == {"size": 2}


def test_a_bare_name_means_the_library_and_a_file_name_this_folder(folder):
    (folder.parent / "hex.game").write_text('game "Here" extends "hex"')
    assert (rulespec.load("hex").title, rulespec.load("hex.game").title) == ("Hex", "Here")


def test_a_variant_inherits_no_title_about_or_examples():
    game = rulespec.loads('game "Mine" extends "expansao"')
    assert (game.title, game.about, rules_of(game).program.examples) == ("Mine", "", ())


@pytest.mark.parametrize("name", ["notes.txt", "notes", "link"])
def test_a_rule_file_reads_nothing_but_rule_files(folder, name):
    (folder / "notes.txt").write_text("private words")
    (folder / "notes").write_text("private words")
    os.symlink(folder / "notes.txt", folder / "link.game")
    (folder / "mine.game").write_text(f'game "Mine" extends "hex"\ninclude "{name}"')
    with pytest.raises(rulespec.RulesError) as caught:
        rulespec.load(folder / "mine.game")
    assert "private" not in str(caught.value)


@pytest.mark.parametrize("name", ["", ".", "my games", "x" * 5000, "a\0b", "~nobody_at_all/x", "\ud800"], ids=ascii)
def test_a_name_that_is_no_file_is_refused(folder, name):
    with pytest.raises(rulespec.RulesError, match=r"no game or file|folder"):
        rulespec.load(name)


def test_comments_directly_above_a_declaration_are_its_documentation():
    game = rulespec.loads('game "G"\nplayers red\n# Not this.\n\n# Does nothing,\n# twice.\nmove wait')
    assert rules_of(game).program.moves[0].span.documentation == "Does nothing, twice."
