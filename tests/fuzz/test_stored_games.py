"""Any file at all, offered as a saved game or as PGN, opens or is refused with a message."""

import contextlib
import io
import json
import random
from unittest import mock

import pytest
from hypothesis import given, note

from _rulespec.cli import main
from tests.fuzz.effort import examples
from tests.fuzz.mutations import mutated
from tests.strategies import library_game, random_play, seeds

VALUES = [
    None,
    True,
    -1,
    2,
    2**70,
    1.5,
    "",
    "x",
    "\ud800\0",
    [],
    ["human"],
    ["ai", 3],
    {},
    {"size": 4},
    {"Result": "0-1"},
]
KEYS = [
    "format",
    "game",
    "rules",
    "options",
    "seed",
    "position",
    "steps",
    "file",
    "players",
    "undone",
    "tags",
    "peeked",
]
PGN = """[Event "A \\"club\\" night"]
[Black "One"]
[Result "0-1"]
[FEN "x5o/7/2-1-2/7/7/7/o5x x 0 1"]

1. g2 {a comment} a2 $1 2. g1e1 (2. f2 a3) a2a4 ; the rest
3. b7 0-1

1. f1 f7 *
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("stored")


def command(*arguments, typed=""):
    """Runs a command, and gives what it printed, if it went well."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), mock.patch("sys.stdin", io.StringIO(typed)):
        status = main([str(argument) for argument in arguments])
    assert status == 0 or (status == 1 and "error" in out.getvalue() + err.getvalue())
    assert "\x1b" not in out.getvalue() + err.getvalue()
    return "" if status else out.getvalue()


@examples(12)
@given(seeds)
def test_saved_games(folder, seed):
    chance = random.Random(seed)
    game = library_game(chance.choice(["ataxx", "tic_tac_toe", "kuhn_poker", "pig"]))
    start = game.position(game.start(1).text()) if chance.random() < 0.5 else game.start(1)
    fields = json.loads(start.play(start.moves()[0]).record().to_json())
    fields["steps"] = random_play(game, 1, 4)[-1].steps
    fields |= {chance.choice(KEYS): chance.choice(VALUES) for _ in range(chance.randrange(3))}
    text = json.dumps(fields, indent=1)
    note(text := mutated(text, chance) if chance.random() < 0.4 else text)
    (path := folder / "saved.json").write_text(text, "utf-8")
    command("replay", path, "--plain", typed="next\nback\n")
    command("play", "--resume", path, "--players", "human", "--plain", typed="undo\nredo\n")
    command("pgn", "export", path)


@examples(20)
@given(seeds)
def test_pgn(folder, seed):
    chance = random.Random(seed)
    note(text := mutated(PGN, chance, ["1-0", "1/2-1/2", "0000", "[FEN", "{", "(", "%", "$", "1...", "~unchecked"]))
    (path := folder / "games.pgn").write_text(text, "utf-8")
    for saved in command("pgn", "import", path, "--into", folder / str(seed)).splitlines():
        assert command("pgn", "export", saved)
