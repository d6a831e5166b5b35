"""Random games in lockstep with Fairy-Stockfish: the same legal steps at every step, and the same result."""

import random
import re

import pytest

from tests.games.library import load

pyffish = pytest.importorskip("pyffish")

SIDES = {"shogi": 9, "minishogi": 5}
# Where Fairy-Stockfish gives no result, or has rules that we leave out.
NOT_COMPARED = {"xiangqi": {"too_long", "perpetual_check"}}


def our_text(name, move):
    def square(found):
        column, row = ord(found[1]) - ord("a"), int(found[2]) - 1
        if name == "xiangqi":
            return f"{found[1]}{row}"
        return f"{SIDES[name] - column}{chr(ord('a') + SIDES[name] - 1 - row)}"

    return re.sub(r"([a-i])(\d+)", square, move).replace("@", "*")


def legal_moves(name, fen):
    """It lists a pawn drop that mates, and has the player who makes it lose."""

    def is_mate_by_a_pawn(move):
        return (
            move.startswith("P@")
            and pyffish.gives_check(name, fen, [move])
            and not pyffish.legal_moves(name, fen, [move])
        )

    return [move for move in pyffish.legal_moves(name, fen, []) if not is_mate_by_a_pawn(move)]


def assert_same_result(name, ours, moves):
    """Its value is for the player to move."""
    start = pyffish.start_fen(name)
    if ours.ending == "checkmate":
        assert not legal_moves(name, pyffish.get_fen(name, start, moves)), ours.steps
        value = pyffish.game_result(name, start, moves)
    else:
        is_over, value = pyffish.is_optional_game_end(name, start, moves)
        assert is_over, ours.steps
    result = ours.results[ours.game.players[len(moves) % 2]]
    assert result == ("win" if value > 0 else "loss" if value < 0 else "draw"), ours.steps


def play_in_lockstep(name, seed, most_turns=10_000, going_back=0.0):
    """With `going_back`, players often undo their last move, so that positions repeat."""
    chance, ours, fen, moves = random.Random(seed), load(name).start(), pyffish.start_fen(name), []
    while not ours.over and len(moves) < most_turns:
        steps = {our_text(name, move): move for move in legal_moves(name, fen)}
        assert sorted(map(str, ours.moves())) == sorted(steps), ours.steps
        back = ours.steps[-2][2:4] + ours.steps[-2][:2] if len(moves) > 1 else None
        step = back if back in steps and chance.random() < going_back else chance.choice(sorted(steps))
        ours, fen = ours.play(step), pyffish.get_fen(name, fen, [steps[step]])
        moves.append(steps[step])
    if ours.over and ours.ending not in NOT_COMPARED.get(name, ()):
        assert_same_result(name, ours, moves)
    return ours


@pytest.mark.parametrize("name", ["minishogi", "shogi", "xiangqi"])
def test_openings(name):
    play_in_lockstep(name, 0, most_turns=30)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["minishogi", "shogi", "xiangqi"])
def test_longer_games(name):
    play_in_lockstep(name, 1, most_turns=150)


@pytest.mark.parametrize("name", SIDES)
def test_repetition(name):
    assert play_in_lockstep(name, 0, going_back=0.9).ending == "repetition"
