"""The stored form of a game."""

import json

import attrs
import pytest

import rulespec
from tests.strategies import library_game

STORED = {
    "format": 1,
    "game": "expansao",
    "rules": "0123456789abcdef",
    "options": {"size": 5},
    "seed": 7,
    "position": None,
    "steps": ["b4", "a1c3"],
}
END = "x3o/1o3/2o2/5/4x x"


def replayed(text):
    return library_game("expansao").replay(rulespec.Record.from_json(text))


def test_a_record_holds_the_game_options_seed_and_steps():
    record = rulespec.load("expansao", {"size": 5}).start(7).play("A5-B4").play("a1 c3").record()
    assert json.loads(record.to_json()) == STORED | {"rules": record.rules}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(STORED),
        "\ufeff" + json.dumps(STORED, indent="\t").replace("\n", "\r\n") + "\r\n\r\n",
        json.dumps(STORED, indent=2).replace("\n", "\r"),
        json.dumps(STORED, indent=2).replace("  ", "\u00a0\u00a0"),
        json.dumps(STORED | {"comment": "a later release may add fields"}),
        json.dumps(STORED | {"steps": ["A5 B4", "a1-c3"], "options": {"size": "5"}}),
    ],
    ids=["plain", "Windows", "CR", "no-break spaces", "another field", "typed by hand"],
)
def test_a_record_replays_with_its_own_options_however_it_was_saved(text):
    assert replayed(text).text() == END


def test_a_record_keeps_its_start_position():
    game = library_game("ataxx")
    state = game.position("x5o/7/3-3/7/7/7/7 o 9 30").play("g6")
    assert game.replay(state.record()).text() == "x5o/6o/3-3/7/7/7/7 x 0 31"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "upgrade"),
        ({"format": "1"}, "format"),
        ({"game": "hex"}, "record of `hex`"),
        ({"steps": "b4"}, "`steps` must be a list"),
        ({"steps": [1]}, "must be text"),
        ({"steps": ["b4", "b3"]}, "step 2 of 2 steps; the rules have changed"),
        ({"seed": 1.5}, "`seed`"),
        ({"options": {"size": 99}}, "size"),
        ({"options": {"colour": 1}}, "colour"),
        ({"options": {"size": None}}, "option"),
        ({"position": "x/o"}, "position"),
    ],
)
def test_a_damaged_record_says_what_is_wrong(change, words):
    with pytest.raises(rulespec.RecordError, match=words):
        replayed(json.dumps(STORED | change))


@pytest.mark.parametrize("text", ["", "[]", "null", json.dumps(STORED)[:-9], "[" * 100_000, "9" * 5000], ids=len)
def test_other_text_is_no_record(text):
    with pytest.raises(rulespec.RecordError, match="not a record"):
        replayed(text)


def test_the_hash_follows_the_rules_of_a_parent(tmp_path):
    def fingerprint(turns):
        (tmp_path / "parent.game").write_text(f'game "P" extends "hex"\nend late when turns > {turns}')
        return rulespec.load(tmp_path / "child.game").start().record().rules

    (tmp_path / "child.game").write_text('game "C" extends "parent"')
    assert fingerprint(5) == fingerprint(5) != fingerprint(6)


def test_a_renamed_game_with_the_same_rules_replays():
    state = library_game("hex").start().play("a1")
    assert state.game.replay(attrs.evolve(state.record(), game="old_name")) == state


def test_an_imagined_state_has_no_record():
    with pytest.raises(rulespec.RecordError, match="imagined"):
        library_game("hex").start().view("black").sample().record()


def test_optional_keys_are_written_only_when_they_say_something():
    plain = json.loads(library_game("expansao").start().record().to_json())
    assert list(plain) == ["format", "game", "rules", "options", "seed", "position", "steps"]
    full = plain | {"file": "caf\udce9/mine.game", "peeked": True, "tags": {"Black": "João"}}
    assert json.loads(rulespec.Record.from_json(json.dumps(full)).to_json().encode()) == full
    assert json.loads(rulespec.Record.from_json(json.dumps(plain | {"tags": ["mine"]})).to_json()) == plain


def test_a_record_is_read_from_text_or_bytes_alone():
    record = rulespec.load("tic_tac_toe").start().play("a1").record()
    assert rulespec.Record.from_json(record.to_json().encode("utf-16")) == record
    with pytest.raises(rulespec.RecordError, match="damaged"):
        rulespec.Record.from_json(b"{\xff")
    with pytest.raises(TypeError, match="the text of a saved game, not NoneType"):
        rulespec.Record.from_json(None)
