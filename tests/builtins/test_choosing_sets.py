"""Choices of several things in one step."""

import itertools

import pytest

import rulespec
from _rulespec.api.game import position_of
from _rulespec.model.why_illegal import explain
from tests.builtins.test_places import game_on
from tests.engines.native.lockstep import check_everything
from tests.tiny import after, listed, one_move, tiny


@pytest.mark.parametrize(
    ("amount", "sizes"), [("any", range(6)), ("2", [2]), ("n + 1..3", [1, 2, 3]), ("-2..0", [0]), ("5..9", [5])]
)
def test_each_subset_is_offered_once_and_in_order(amount, sizes):
    state = after(one_move(f"choose {amount} some in {{1, 3, 4, 7, 60}}"))
    expected = [subset for size in sizes for subset in itertools.combinations((1, 3, 4, 7, 60), size)]
    assert [move.choices["some"] for move in state.moves()] == expected


def test_a_set_is_written_bare_and_read_in_any_order():
    state = after(one_move("choose s in Suit\nchoose 0..2 cells in rows(1)\nplace my stone at cells"))
    assert listed(state).split()[:6] == ["clubs:none", "clubs:a1", "clubs:b1", "clubs:c1", "clubs:a1,b1", "clubs:a1,c1"]
    assert state.play("hearts c1 a1") == state.play("hearts:a1,c1") == state.play("go hearts, C1-A1")
    assert "not one of the sets that `cells` can be" in explain(position_of(state), "hearts a1 b2")
    with pytest.raises(rulespec.IllegalMoveError):
        state.play("hearts a1 a1")


@pytest.mark.parametrize(("board", "amount"), [("26 by 26", "300"), ("26 by 26", "any"), ("5 by 5", "any")])
def test_too_many_subsets_are_refused_at_once(board, amount):
    with pytest.raises(rulespec.PlayError, match="more than 1,000,000 candidate steps"):
        game_on(board, f"move go: choose {amount} some in board").start().moves()


@pytest.mark.parametrize(("side", "drawing", "count"), [(3, "xxx", 6), (4, "x.x", 16), (3, "xxxx", 0)])
def test_a_placement_round_the_back_is_offered_once(side, drawing, count):
    rules = f'move lay: choose cells in placements(shape("{drawing}"), empty)\nmove wait'
    assert len(game_on(f"{side} by {side} wrapping", rules).start().moves()) == count + 1


def test_a_given_cannot_change_the_sets_that_are_offered():
    with pytest.raises(rulespec.RulesError, match="`g` is a `given`"):
        game_on("3 by 3", "move go:\n    given g in {a1, a3}\n    choose 1 some in orthogonal of g")


def test_a_given_is_kept_from_the_built_in_placements_but_not_from_a_let_of_that_name():
    move = "move go:\n    given g in {a1, a3}\n    choose to in "
    assert len(game_on("3 by 3", f"let placements(c) = orthogonal of c\n{move}placements(g)").start().moves()) == 3
    with pytest.raises(rulespec.RulesError, match="`g` is a `given`"):
        game_on("3 by 3", move + 'placements(shape("x"), orthogonal of g)')


def test_dice_are_typed_by_their_faces():
    rules = """neutral piece die(face = 1) shown "{face}"
zone cup holds 4
setup:
    for f in [5, 3, 3, 6]: place die(face = f) in cup
move take:
    choose any dice in cup
    remove dice
"""
    state = game_on("1 by 1", rules).start()
    assert [state.play(text).steps[-1] for text in ("3 5", "3 3", "6")] == ["cup1,cup2", "cup2,cup3", "cup4"]
    with pytest.raises(rulespec.IllegalMoveError):
        state.play("3 3 3")
    hidden = game_on("1 by 1", rules + "extend setup:\n    hide cup\n    forget cup").start()
    with pytest.raises(rulespec.IllegalMoveError):
        hidden.play("6")


@pytest.mark.parametrize(
    ("board", "shape", "count"),
    [
        ("4 by 4", 'shape("xxx/x..")', 48),
        ("4 by 4", 'shape("xx/xx")', 9),
        ("4 by 4 wrapping", 'shape("xxx")', 32),
        ("3 by 3 without b2", 'shape("xx")', 8),
        ("hex 3 by 3", 'shape("xx")', 16),
        ("hex 3 by 3", 'shape("xx/.x")', 8),
        ("3 by 1", '[shape("x"), shape("xx"), shape("x/x")]', 5),
    ],
)
def test_each_placement_is_offered_once(board, shape, count):
    moves = game_on(board, f"move lay: choose cells in placements({shape}, empty)").start().moves()
    assert len({move.choices["cells"] for move in moves}) == len(moves) == count


@pytest.mark.slow
def test_machine_code_chooses_the_same_sets():
    rules = """enum Tile(form) = bar(shape("xx")), ell(shape("xx/x"))
move lay:
    choose tile in Tile
    choose cells in placements(tile.form, empty, edge(west) | orthogonal of mine)
    place my stone at cells
move lift written "{c for c in cells}!":
    choose 1..2 cells in mine
    require count(cells) == 1 or n > 2
    remove cells
    set n = n + 1
    may:
        choose any suits in Suit
        say "{suits}"
"""
    assert check_everything(tiny(rules))
