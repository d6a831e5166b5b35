"""Chess in lockstep with python-chess: the same legal moves and FEN at every turn, and the same ending."""

import random

import pytest

from tests.games.library import load

chess = pytest.importorskip("chess")

STARTS = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    # Castling on both wings; en passant along a pinned row; promotion; mates and stalemates; few moves, so repetition.
    "r3k2r/1p4p1/8/8/8/8/1P4P1/R3K2R w KQkq - 0 1",
    "8/1p1p1p2/8/K1P1P2r/R1p1p2k/8/1P1P1P2/8 w - - 0 1",
    "1n2k1b1/P1P4P/8/8/8/8/p1p4p/1N2K1B1 w - - 0 1",
    "7k/8/5K2/8/8/8/8/3Q4 w - - 70 60",
    "k7/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/K7 w - - 0 1",
]


def ending_of(board):
    """We take at once the draws that a player could claim."""
    endings = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "dead_position": board.is_insufficient_material(),
        "fifty_moves": board.halfmove_clock >= 100,
        "threefold_repetition": board.is_repetition(3),
    }
    return next((name for name, holds in endings.items() if holds), None)


def play_in_lockstep(fen, chance, name="chess"):
    """Yields the name of each move, and then that of the ending."""
    ours, theirs = load(name).position(fen), chess.Board(fen, chess960=name == "chess960")
    while not ours.over:
        moves = {str(move): move for move in ours.moves()}
        assert sorted(moves) == sorted(move.uci() for move in theirs.legal_moves), theirs.fen()
        rare = [move.uci() for move in (*theirs.generate_legal_ep(), *theirs.generate_castling_moves())]
        step = chance.choice(sorted(moves) + rare * 10)
        yield "en passant" if theirs.is_en_passant(chess.Move.from_uci(step)) else moves[step].name
        ours = ours.play(step)
        theirs.push_uci(step)
        assert (ours.text(), ours.ending) == (theirs.fen(shredder=theirs.chess960), ending_of(theirs))
    mover = "black" if theirs.turn == chess.WHITE else "white"
    assert ours.winner == (mover if theirs.is_checkmate() else None)
    yield ours.ending


@pytest.mark.slow
def test_lockstep():
    seen = {name for fen in STARTS for seed in range(5) for name in play_in_lockstep(fen, random.Random(seed))}
    moves = {"step", "push", "en passant", "promote", "castle"}
    assert seen == moves | {"checkmate", "stalemate", "dead_position", "fifty_moves", "threefold_repetition"}


def test_chess960_in_lockstep():
    starts = ["1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w KQkq - 0 1", "rk4r1/p7/8/8/8/8/7P/2R2KR1 w GCga - 0 1"]
    starts += ["r1rk3r/8/8/8/8/8/8/R4RKR w HFhc - 0 1"]
    seen = [
        name for fen in starts for seed in range(4) for name in play_in_lockstep(fen, random.Random(seed), "chess960")
    ]
    assert seen.count("castle") >= 12


def test_chess960_has_the_usual_starts_by_number_or_by_seed():
    starts = [chess.Board.from_chess960_pos(number).shredder_fen() for number in range(960)]
    for number in (0, 387, 959):
        assert load("chess960", start=number).start().text() == starts[number]
    drawn = {load("chess960").start(seed).text() for seed in range(1500)}
    assert len(drawn) > 700 and drawn <= set(starts)
