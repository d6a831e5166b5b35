"""`eval` and `why`."""

import pytest

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.model.why_illegal import explain
from _rulespec.session.evaluation import SecretError, evaluate

WRITTEN = """game "Written"
players solo
board 3 by 1
piece token(worth = 0) letters "t"
setup:
    for c in board: place my token(worth = c.column) at c
move take written "worth{c.worth}":
    choose c in mine - b1
    remove c
end done when none(mine - b1): draw
"""


def tiles(seed=1):
    return rulespec.load("pocket_cats", {"mode": "beginner"}).start(seed)


def test_eval_gives_a_value_and_its_cells():
    state = rulespec.load("expansao").start()
    assert evaluate(position_of(state), "blue", "mine") == ("{a1, g7}", {0, 48})
    assert evaluate(position_of(state), "red", "count(near of mine) + size") == ("13", set())


@pytest.mark.parametrize("text", ["a1 is dog", "cat", "a1.value", "a1.owner == me", "1 / count(dog & a1)"])
def test_eval_refuses_what_hangs_on_a_face_down_tile(text):
    with pytest.raises(SecretError):
        evaluate(position_of(tiles()), "first", text)


def test_eval_answers_what_can_be_known_and_tells_a_referee_everything():
    state = tiles()
    assert evaluate(position_of(state), "first", "count(dog)").text == "5"
    dogs = {index for name, index in rules_of(state.game).topology.cells.items() if state.piece_at(name).kind == "dog"}
    assert evaluate(position_of(state), "first", "dog", referee=True).cells == dogs


def test_the_referee_flag_reaches_eval(run):
    assert "has not seen" in run("play kuhn_poker", "eval deck1.rank")
    assert "has not seen" not in run("play kuhn_poker --referee", "eval deck1.rank")


@pytest.mark.parametrize(
    ("game", "position", "move", "reason", "line"),
    [
        ("expansao", None, "a7a4", "jump: `to` cannot be a4", "choose to in empty & far of from"),
        ("expansao", None, "jump a1 a3", "jump: `from` cannot be a1", "choose from in mine"),
        ("expansao", None, "d4", "clone: `to` cannot be d4", "choose to in empty & near of from"),
        ("expansao", None, "pass", "only for when no other move", "fallback move pass"),
        ("draughts", "8/8/8/8/8/2w5/1b6/8 black", "b2a3", "`capture` is forced", "forced move capture"),
        ("draughts", "8/8/8/2w5/8/2w5/1b6/8 black", "b2d4f6", "cannot be f6", "choose onward"),
        ("chess", "4r2k/8/8/8/8/8/4B3/4K3 w - - 0 1", "e2d3", "this `require` fails", "require"),
        ("crazy_eights", None, "draw", "this `require` fails", "require none(playable)"),
    ],
)
def test_why_shows_the_line_that_forbids_a_move(game, position, move, reason, line):
    rules = rulespec.load(game)
    answer = explain(position_of(rules.position(position) if position else rules.start(1)), move)
    assert line in answer.partition(reason)[2].split("\n")[2]


def test_why_names_a_cell_that_is_off_the_board():
    assert "z9 is off the board: its cells are a1 to g7" in explain(
        position_of(rulespec.load("expansao").start()), "a7z9"
    )


def test_why_reads_a_move_as_the_rules_write_it():
    state = rulespec.loads(WRITTEN).start()
    assert explain(position_of(state), "worth1") == "`worth1` is legal."
    assert "not one of the choices for `c`" in explain(position_of(state), "worth2")


def test_why_says_the_same_whatever_lies_face_down():
    state = tiles()
    others = [state.view("first").sample(seed) for seed in range(8)]
    for move in ("a1 a5", "a1 b2", "c3"):
        assert {explain(position_of(other), move) for other in others} == {explain(position_of(state), move)}
    assert len({explain(position_of(other), "a1 b2", referee=True) for other in others}) > 1


def test_why_finds_the_move_that_is_shut_before_its_first_choice():
    answer = explain(position_of(rulespec.load("santorini").start().play("a1,a2").play("e4,e5")), "b1,c1")
    assert "enter: this `require` fails" in answer


def test_steps_with_commas_are_listed_in_quotes():
    with pytest.raises(rulespec.IllegalMoveError, match="can play `a1,b1`, `a1,c1`"):
        rulespec.load("santorini").start().play("a1")
