"""Stacks do what lists of pieces would, on both engines."""

import random

import pytest

import rulespec
from tests.engines.native.lockstep import check_playouts, in_lockstep

CELLS = ("a1", "b1", "c1", "d1")
RULES = """
game "Heaps"
players red, blue
board 4 by 1 stacking {most} pieces
piece disc(size = 0) letters "xo"
zone spare holds 40
var made = 0
move put:
    choose to in board
    set made = made + 1
    place my disc(size = made) at to
move carry:
    choose from in occupied
    choose n in 1..from.height
    choose to in board
    move top(n, from) -> to
move pull:
    choose from in occupied
    choose n in 1..from.height
    choose to in board
    move last(top(n, from)) -> to
move sift:
    choose from in occupied
    remove stack(from) & theirs
move exchange:
    choose from in occupied
    choose n in 1..from.height
    choose to in board
    swap last(top(n, from)), to
move store:
    choose from in occupied
    move top(2, from) -> spare
move fetch:
    require any(spare)
    choose to in board
    move last(spare) -> to
end long when turns == 60
invariant heights: sum(c.height for c in board) + count(spare) == count(stack(board) | spare)
invariant bases: all(p.cell == c and p in stack(top(p.cell.height - p.height + 1, c)) for c in board for p in stack(c))
invariant tops: (mine | theirs) - spare == occupied and disc - spare == occupied
"""


def load(most=64):
    return rulespec.loads(RULES.format(most=most))


def follow(piles, spare, move, me, made):
    source, n, target = piles.get(move.choices.get("from")), move.choices.get("n"), piles.get(move.choices.get("to"))
    if move.name == "put":
        target.append((me, made))
    elif move.name == "carry":
        target += [source.pop(at) for at in range(-n, 0)]
    elif move.name == "pull":
        target.append(source.pop(-n))
    elif move.name == "sift":
        source[:] = [piece for piece in source if piece[0] == me]
    elif move.name == "exchange" and target:
        source[-n], target[-1] = target[-1], source[-n]
    elif move.name == "exchange":
        target.append(source.pop(-n))
    elif move.name == "store":
        spare += [source.pop() for _ in source[:2]]
    else:
        target.append(spare.pop())


@pytest.mark.parametrize("engines", [lambda game: game, pytest.param(in_lockstep, marks=pytest.mark.slow)])
def test_effects_change_stacks_as_they_would_lists(engines):
    game, chance = engines(load()), random.Random(0)
    for _ in range(3):
        state, piles, spare = game.start(), {cell: [] for cell in CELLS}, []
        while not state.over:
            name = chance.choice(["put", "put", *sorted({move.name for move in state.moves()})])
            move = chance.choice([move for move in state.moves() if move.name == name])
            assert state.broken_invariants(move) == []
            me, state = state.player, state.play(move)
            follow(piles, spare, move, me, state.variables["made"])
            assert {cell: [(p.owner, p.attributes["size"]) for p in state.stack_at(cell)] for cell in CELLS} == piles
            assert game.position(state.text()).text() == state.text()


@pytest.mark.slow
def test_machine_code_plays_them_alike():
    assert check_playouts(load(most=40), 20, 40) == 20


def test_equal_stacks_are_equal_states_however_they_were_built():
    start = load().position("[xo][ox]xo red")
    assert start.play("carry:c1:1:a1").play("carry:d1:1:b1") == start.play("pull:c1:1:a1").play("pull:d1:1:b1")
    one = start.play("carry:a1:2:c1").play("carry:c1:2:a1")
    assert one.text().split()[0] == "[xo][ox]xo"
    assert one == start.play("carry:b1:2:d1").play("carry:d1:2:b1")


def test_a_full_board_can_still_move_between_stacks_but_cover_no_more():
    state = load(most=2).position("[xo][ox]x1 red")
    assert state.play("carry:a1:1:b1").text().startswith("x[oxo]x1")
    for step in ("put:c1", "carry:c1:1:a1"):
        with pytest.raises(rulespec.PlayError, match="more than 2 pieces would be covered"):
            state.play(step)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[xoxo]3 red", "3 covered pieces, and this board's stacks hold 2"),
        ("4 red 0 spare=[xo]", "pieces stack only on the board"),
        ("[x2]3 red", "no piece has the letter `2`"),
        ("[xo3 red", "is never closed"),
    ],
)
def test_a_stack_that_cannot_be_is_refused(text, message):
    with pytest.raises(rulespec.PositionError, match=message):
        load(most=2).position(text)


def test_a_covered_piece_keeps_its_secret():
    rules = RULES.format(most=8) + "extend move put:\n    hide to\n    forget to\n    show to to me\n"
    state = rulespec.loads(rules).start().play("put:a1").play("put:a1").play("put:a1")
    assert [piece.owner for piece in state.view("blue").stack_at("a1")] == [None, "blue", None]
    assert state.view("red").sample(1).view("red") == state.view("red")


@pytest.mark.parametrize("engine", ["core", "native"])
def test_a_loop_cannot_go_on_through_a_stack_that_it_has_changed(engine):
    rules = RULES.format(most=64) + "move purge:\n    for piece in stack(a1) & theirs: remove piece\n"
    game = rulespec.loads(rules, engine=engine)
    assert game.position("[xox]3 red").play("purge").text().startswith("[xx]3 ")
    with pytest.raises(rulespec.RulesError, match="changes the stacks while it walks through them"):
        game.position("[xoxoxo]3 red").play("purge")
