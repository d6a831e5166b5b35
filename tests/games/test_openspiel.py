"""Random games in lockstep with OpenSpiel: the same player and legal steps at every step, and the same result."""

import random
import re
from collections.abc import Callable
from string import ascii_lowercase
from typing import NamedTuple

import pytest

from tests.games.library import load

pyspiel = pytest.importorskip("pyspiel")

MORRIS_POINTS = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1"
KALAH_PITS = "a2 b1 c1 d1 e1 f1 g1 h2 g3 f3 e3 d3 c3 b3"


def as_written(theirs, action):
    return theirs.action_to_string(action)


def on_grid(width, last="pass"):
    """For games that number their cells row by row, and then one step more."""

    def step(theirs, action):
        row, column = divmod(action, width)
        return last if row == width else f"{ascii_lowercase[column]}{row + 1}"

    return step


def dropped_disc(theirs, action):
    return f"{ascii_lowercase[action]}{theirs.history().count(action) + 1}"


def upside_down(theirs, action):
    """Their first player starts at the top, and they mark a capture with a star."""
    return re.sub(r"\d", lambda row: str(9 - int(row[0])), as_written(theirs, action).rstrip("*"))


def hop(theirs, action):
    """We write a later hop of a capture as its landing cell alone."""
    goes_on = theirs.history() and theirs.full_history()[-1].player == theirs.current_player()
    return as_written(theirs, action)[2 if goes_on else 0 :]


def morris_points(theirs, action):
    return "".join(MORRIS_POINTS.split()[int(point)] for point in re.findall(r"\d+", as_written(theirs, action)))


def pit(theirs, action):
    return KALAH_PITS.split()[action]


def wager(theirs, action):
    facing_a_bet = 1 in theirs.history()[2:]
    return (["fold", "call"] if facing_a_bet else ["check", "bet"])[action]


def poker_card(ours, theirs):
    card = ours.piece_at(f"{ours.game.players[len(theirs.history())]}.hand1")
    return ["jack", "queen", "king"].index(card.attributes["rank"])


def decision(theirs, action):
    return ["roll", "hold"][action]


def die(ours, theirs):
    return int(re.search(r"shows (\d)", ours.log[-1])[1]) - 1


class Pairing(NamedTuple):
    """`step` gives our text for their action; `luck` gives their action for what chance did in our game."""

    theirs: str
    ours: str
    options: dict
    games: int
    step: Callable = as_written
    luck: Callable | None = None


PAIRINGS = [
    Pairing("tic_tac_toe", "tic_tac_toe", {}, 200, on_grid(3)),
    Pairing("misere(game=tic_tac_toe())", "misere_tic_tac_toe", {}, 100, on_grid(3)),
    Pairing("connect_four", "connect_four", {}, 100, dropped_disc),
    Pairing("connect_four(columns=5,rows=4)", "connect_four", {"width": 5, "height": 4}, 100, dropped_disc),
    Pairing("gomoku", "gomoku", {}, 10, on_grid(15)),
    Pairing("gomoku(size=6)", "gomoku", {"size": 6}, 50, on_grid(6)),
    Pairing("othello", "othello", {}, 60),
    Pairing("misere(game=othello())", "anti_othello", {}, 10),
    Pairing("breakthrough", "breakthrough", {}, 40, upside_down),
    Pairing("hex", "hex", {}, 10, on_grid(11)),
    Pairing("hex(board_size=5)", "hex", {"size": 5}, 100, on_grid(5)),
    Pairing("hex(board_size=4,swap=true)", "swap_hex", {"size": 4}, 200, on_grid(4, "swap")),
    Pairing("checkers", "openspiel_checkers", {}, 80, hop),
    Pairing("go(board_size=9)", "openspiel_go", {}, 15, on_grid(9)),
    Pairing("go(board_size=5,komi=0.5)", "openspiel_go", {"size": 5, "komi": 0}, 100, on_grid(5)),
    Pairing("go(board_size=3,komi=2.5)", "openspiel_go", {"size": 3, "komi": 2}, 200, on_grid(3)),
    Pairing("pig", "openspiel_pig", {}, 20, decision, die),
    Pairing("nine_mens_morris", "openspiel_morris", {}, 60, morris_points),
    Pairing("mancala", "kalah", {}, 100, pit),
    Pairing("kuhn_poker", "kuhn_poker", {}, 200, wager, poker_card),
]


def play_in_lockstep(pairing, game, seed):
    chance, theirs = random.Random(seed), game.new_initial_state()
    ours = load(pairing.ours, **pairing.options).start(seed)
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            theirs.apply_action(pairing.luck(ours, theirs))
            continue
        actions = {pairing.step(theirs, action): action for action in theirs.legal_actions()}
        assert ours.player == ours.game.players[theirs.current_player()], ours.steps
        assert sorted(map(str, ours.moves())) == sorted(actions), ours.steps
        step = chance.choice(sorted(actions))
        ours = ours.play(step)
        theirs.apply_action(actions[step])
    results = ["win" if payoff > 0 else "loss" if payoff < 0 else "draw" for payoff in theirs.returns()]
    assert list(ours.results.values()) == results, ours.steps
    return ours, theirs


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda pairing: pairing.theirs)
def test_lockstep(pairing):
    game = pyspiel.load_game(pairing.theirs)
    for seed in range(pairing.games):
        play_in_lockstep(pairing, game, seed)


def test_kuhn_poker_pays_the_same_chips():
    pairing = next(pairing for pairing in PAIRINGS if pairing.ours == "kuhn_poker")
    for seed in range(100):
        ours, theirs = play_in_lockstep(pairing, pyspiel.load_game("kuhn_poker"), seed)
        assert [chips for (chips,) in ours.scores.values()] == theirs.returns()
