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


def play_in_lockstep(fen, chance):
    """Yields the name of each move, and then that of the ending."""
    ours, theirs = load("chess").position(fen), chess.Board(fen)
    while not ours.over:
        moves = {str(move): move for move in ours.moves()}
        assert sorted(moves) == sorted(move.uci() for move in theirs.legal_moves), theirs.fen()
        rare = [move.uci() for move in (*theirs.generate_legal_ep(), *theirs.generate_castling_moves())]
        step = chance.choice(sorted(moves) + rare * 10)
        yield "en passant" if theirs.is_en_passant(chess.Move.from_uci(step)) else moves[step].name
        ours = ours.play(step)
        theirs.push_uci(step)
        assert (ours.text(), ours.ending) == (theirs.fen(), ending_of(theirs))
    mover = "black" if theirs.turn == chess.WHITE else "white"
    assert ours.winner == (mover if theirs.is_checkmate() else None)
    yield ours.ending


def test_lockstep():
    seen = {name for fen in STARTS for seed in range(5) for name in play_in_lockstep(fen, random.Random(seed))}
    moves = {"step", "push", "en passant", "promote", "castle"}
    assert seen == moves | {"checkmate", "stalemate", "dead_position", "fifty_moves", "threefold_repetition"}
