"""FENs, sound and damaged: we refuse one, or agree with python-chess on it. What that calls valid we never refuse."""

import random
from collections import Counter

import pytest

import rulespec
from tests.fuzz.effort import TIMES
from tests.games.library import load

chess = pytest.importorskip("chess")


def played(chance, is_960):
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if is_960 else chess.Board()
    for _ in range(chance.randrange(30)):
        if moves := list(board.legal_moves):
            board.push(chance.choice(moves))
    return board


def scattered(chance, is_960):
    """A few pieces, with kings and rooks near their homes, and pawns that may just have passed each other."""
    board, turn = chess.Board(None, chess960=is_960), chance.random() < 0.5
    for letter in chance.choices("QRBNPqrbnp", k=chance.randrange(8)):
        board.set_piece_at(chance.randrange(8, 56), chess.Piece.from_symbol(letter))
    column, board.turn = chance.randrange(1, 7), turn
    board.ep_square = chess.square(column, 5 if turn else 2)
    for aside in (0, chance.choice([-1, 1]), chance.choice([-1, 1])):
        board.set_piece_at(chess.square(column + aside, 4 if turn else 3), chess.Piece(chess.PAWN, turn == bool(aside)))
    for colour, row in ((chess.WHITE, 0), (chess.BLACK, 7)):
        for column in chance.sample([0, 7, chance.randrange(8), chance.randrange(8)], 3):
            board.set_piece_at(chess.square(column, row), chess.Piece(chess.ROOK, colour))
        home = chance.choice([chess.square(4, row), chess.square(chance.randrange(8), row), chance.randrange(64)])
        board.set_piece_at(home, chess.Piece(chess.KING, colour))
    board.castling_rights = board.rooks & chess.BB_BACKRANKS & chance.getrandbits(64)
    return board


def damaged(board, chance):
    for _ in range(chance.choice([0, 0, 0, 1, 1, 3])):
        piece = chess.Piece.from_symbol(chance.choice("KQRPkqrp"))
        board.set_piece_at(chance.randrange(64), chance.choice([None, piece]))
    fields = board.fen(en_passant="fen", shredder=chance.random() < 0.2).split()
    rights = "".join(chance.sample("KQABH", chance.randrange(3)) + chance.sample("kqagh", chance.randrange(3)))
    numbers = ["0", "-1", "+3", "07", "150"]
    wrong = [["w", "b"], [rights or "-"], [chance.choice("abcdefgh") + chance.choice("336614")], numbers, numbers]
    for place, others in enumerate(wrong, 1):
        fields[place] = chance.choice(others) if chance.random() < 0.15 else fields[place]
    return " ".join(fields[: chance.randint(1, 6) if chance.random() < 0.1 else 6])


def verdict(name, fen):
    try:
        theirs = chess.Board(fen, chess960=name == "chess960")
    except ValueError:
        with pytest.raises(rulespec.PositionError):
            load(name).position(fen)
        return "unreadable"
    try:
        ours = load(name).position(fen)
    except rulespec.PositionError as error:
        assert not theirs.is_valid(), error
        return "refused"
    if ours.over:
        assert theirs.is_game_over() or theirs.is_fifty_moves(), fen
    else:
        assert sorted(map(str, ours.moves())) == sorted(move.uci() for move in theirs.legal_moves), fen
    if theirs.is_valid():
        assert ours.text() == theirs.fen(shredder=theirs.chess960)
    return "valid" if theirs.is_valid() else "tidied"


@pytest.mark.parametrize("name", ["chess", "chess960"])
def test_sound_and_damaged_fens(name):
    chance, count = random.Random(TIMES), 1000 * TIMES
    boards = (chance.choice([played, scattered, scattered, scattered])(chance, name != "chess") for _ in range(count))
    verdicts = Counter(verdict(name, damaged(board, chance)) for board in boards)
    print(verdicts)
    assert len(verdicts) == 4 and verdicts["valid"] > count / 10


def test_a_standard_fen_counts_toward_a_repetition():
    state = load("chess").position("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1")
    for step in ["b8c6", "b1c3", "c6b8", "c3b1"] * 2:
        state = state.play(step)
    assert state.ending == "threefold_repetition"
