"""The passes that find a result another way find the same one, and each is taken where its example says."""

import random

import pytest
from hypothesis import given, note

import rulespec
from _rulespec.api.game import position_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.bounds import all_pass
from _rulespec.engines.native.emit import rays
from _rulespec.engines.native.emit.chains import chain_of_move
from _rulespec.engines.native.jobs import playouts
from tests.counting import perft
from tests.engines.native.lockstep import check_perft, check_playouts
from tests.engines.native.test_worked_examples import DROP, job_for
from tests.fuzz.board_games import BoardGame
from tests.fuzz.effort import examples
from tests.strategies import seeds

ROOKS = (
    'piece rook letters "Rr"\nmove go:\n choose from in mine\n choose to in slide(orthogonal, empty) of from - mine\n'
)
SAFE = (
    " require none(mine & stone & slide(orthogonal, (empty | from) - to) of (theirs & rook - to))\n move from -> to\n"
)


@pytest.mark.slow
@examples(12)
@given(seeds)
def test_random_games_on_a_grid(seed):
    chance = random.Random(seed)
    note(text := BoardGame(chance).text)
    game = rulespec.loads(text, engine="core")
    assert check_playouts(game, 8, 24) == 8
    state = game.start()
    while not state.over:
        if state.turns % 6 == 0 and len(state.moves()) < 60:
            check_perft(state, 2)
        state = state.play(chance.choice(state.moves()))


@pytest.mark.parametrize(
    ("condition", "is_setwise"),
    [
        ("any(mine & north of to)", True),
        ("to.row == 1 or none(empty & slide(south, mine) of to)", True),
        ("count(mine & adjacent of to) < 2", True),
        ("to.row / (to.column - 1) > 0", False),
        ("to.row > count(mine)", False),
    ],
)
def test_a_require_that_can_be_asked_of_all_cells_at_once_makes_a_chain_exact(condition, is_setwise):
    job = job_for(f"move drop:\n choose to in empty\n require {condition}\n place my stone at to")
    assert chain_of_move(job, 0).exact == is_setwise


def test_a_filter_takes_no_loop():
    job = job_for("move drop:\n choose to in {c in empty where any(mine & north of c)}\n place my stone at to")
    [choose] = chain_of_move(job, 0).choices
    assert job.without_its_loop(*choose.sequence.arguments)


def test_slides_are_followed_by_table_and_backward(monkeypatch):
    taken = set()
    for name in ("from_one_cell", "meet"):
        own = getattr(rays, name)
        monkeypatch.setattr(rays, name, lambda *it, own=own: (found := own(*it)) and (taken.add(own.__name__) or found))
    playouts.write(job_for(ROOKS + SAFE, 5))
    assert taken == {"from_one_cell", "meet"}


def test_bounds_vouch_for_the_steps_of_a_piece_that_is_not_pinned():
    job = job_for(ROOKS + SAFE, 5)
    chain = chain_of_move(job, 0)
    assert all_pass(job.shapes, (chain.items[-1], *chain.trial))
    rules = 'game "Pins"\nplayers red, blue\nboard 5 by 5\npiece stone letters "Kk"\n' + ROOKS + SAFE
    state = rulespec.loads(rules + "fallback move pass").position("r4/4k/5/R3R/K4 red")
    assert [perft(position_of(state), 3, EngineChoice(it, 1)) for it in ("native", "core")] == [941, 941]


@pytest.mark.parametrize(
    "rules",
    [
        DROP + "end joined when any(rows(3) & flood(adjacent, mine) of rows(1)): me wins",
        "move drop:\n choose to in empty & beyond(adjacent, theirs) of mine\n place my stone at to\n"
        "fallback move pass\nend stuck when not any(can_move(p) for p in players)",
    ],
)
def test_memos(rules):
    playouts.write(job := job_for(rules, 5))
    assert job.memos


def test_a_flood_that_was_kept_is_not_trusted_once_a_cell_is_lost():
    game = rulespec.loads("""game "Crumbling"
players red, blue
board 4 by 4
piece stone
var reached = 0
move drop:
    choose to in board
    place my stone at to
    set reached = (3 * reached + count(flood(orthogonal, mine) of rows(1))) % 1000
end done when turns >= 60
""")
    assert check_playouts(game, 5, 60) == 5
