"""Ataxx against the published tables and recorded games of libataxx and python-ataxx."""

import json
import re

import pytest

from _rulespec.api.game import position_of
from tests import outside
from tests.counting import perft
from tests.games.classics import REFERENCE
from tests.games.library import load

COUNTS = [(row["fen"], int(row["depth"]), int(row["nodes"])) for row in outside.rows("ataxx_perft.tsv")]
RESULTS = [(row["fen"], row["result"]) for row in outside.rows("ataxx_results.tsv")]
RECORDS = (REFERENCE / "ataxx_games.jsonl").read_text("utf-8").splitlines()


def result_of(state):
    return {"red": "1-0", "blue": "0-1", None: "1/2-1/2"}[state.winner] if state.over else "*"


def mirrors(fen):
    """East for west, north for south, and rows for columns."""
    board, rest = fen.split(" ", 1)
    grid = re.sub(r"\d", lambda run: "." * int(run[0]), board).split("/")
    for image in ([row[::-1] for row in grid], grid[::-1], map("".join, zip(*grid, strict=True))):
        yield re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(image)) + " " + rest


def colours_swapped(fen):
    return fen.translate(str.maketrans("xo", "ox"))


@outside.needed
@pytest.mark.parametrize(("fen", "depth", "nodes"), [row for row in COUNTS if row[2] < 1_000_000])
def test_perft(fen, depth, nodes):
    assert perft(position_of(load("ataxx").position(fen)), depth) == nodes


@outside.needed
@pytest.mark.parametrize(("fen", "depth", "nodes"), [row for row in COUNTS if row[2] < 50_000])
def test_perft_mirrored_and_with_colours_swapped(fen, depth, nodes):
    for image in (*mirrors(fen), colours_swapped(fen)):
        assert perft(position_of(load("ataxx").position(image)), depth) == nodes, image


@outside.needed
@pytest.mark.parametrize(("fen", "result"), RESULTS)
def test_result(fen, result):
    game = load("ataxx")
    for image in (fen, *mirrors(fen)):
        assert result_of(game.position(image)) == result, image
    assert result_of(game.position(colours_swapped(fen))) == {"1-0": "0-1", "0-1": "1-0"}.get(result, result)


@pytest.mark.parametrize("record", [json.loads(line) for line in RECORDS])
def test_recorded_game(record):
    state = load("ataxx").position(record["start"])
    for move, count in zip(record["moves"], record["legal_counts"], strict=True):
        legal = [str(step) for step in state.moves()]
        assert (len(legal), move in legal) == (count, True), state
        state = state.play(move)
    assert (state.text(), result_of(state)) == (record["final"], record["result"])
