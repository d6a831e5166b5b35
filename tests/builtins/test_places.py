"""Wrapping and endless boards, edges and corners, maps, and the names of cells."""

import functools
import itertools
import random

import pytest

import rulespec
from _rulespec.api.game import position_of
from _rulespec.model.scene import referee_scene
from _rulespec.model.why_illegal import explain
from tests.engines.native.lockstep import check_everything, in_lockstep
from tests.games.library import load

WAYS = {"north": (0, 1), "east": (1, 0), "southwest": (-1, -1), "offset(2, -5)": (2, -5)}


def game_on(board, rules="move go", players="red, blue"):
    return rulespec.loads(f'game "G"\nplayers {players}\nboard {board}\npiece stone letters "xo"\n{rules}')


def said(board, *expressions, rules=""):
    lines = "".join(f'    say "{{{expression}}}"\n' for expression in expressions)
    return list(game_on(board, f"{rules}\nmove go\nsetup:\n{lines}").start().log)


def name(x, y):
    return f"{'abcdefghijklmnopqrstuvwxyz'[x]}{y + 1}"


def written(points):
    return "{" + ", ".join(name(x, y) for y, x in sorted({(y, x) for x, y in points})) + "}"


@pytest.mark.parametrize(
    ("width", "height", "seams"), [(4, 3, "east, north"), (3, 4, "east"), (1, 2, "north"), (13, 11, "east, north")]
)
def test_patterns_cross_the_seams_on_both_engines(width, height, seams):
    def step(x, y, way):
        x, y = x + way[0], y + way[1]
        x, y = x % width if "east" in seams else x, y % height if "north" in seams else y
        return [(x, y)] * (0 <= x < width and 0 <= y < height)

    def slide(point, way, stones):
        reached = []
        while (ahead := step(*point, way)) and ahead[0] not in reached:
            reached.append(point := ahead[0])
            if point in stones:
                break
        return reached

    # Walking the pattern makes each step one that is known only in play.
    rules = f"""pattern ways = {" | ".join(WAYS)}
move put:
    choose to in empty
    place my stone at to
    say "{{ways of occupied}} {{slide(ways, empty) of to}}"
    say "{{union(d of occupied for d in ways if turns < 9)}} {{slide(ways if turns < 9 else north, empty) of to}}"
"""
    state, stones = in_lockstep(game_on(f"{width} by {height} wrapping {seams}", rules)).start(), []
    for point in random.Random(0).sample([*itertools.product(range(width), range(height))], min(5, width * height)):
        state, stones = state.play(name(*point)), [*stones, point]
        near = (each for stone in stones for way in WAYS.values() for each in step(*stone, way))
        far = (each for way in WAYS.values() for each in slide(point, way, stones))
        assert list(state.log[-2:]) == [f"{written(near)} {written(far)}"] * 2


def test_a_line_right_round_the_board_is_only_as_long_as_the_way_round():
    found = said("3 by 5 wrapping", "in_a_row(3, rows(1))", "in_a_row(4, rows(1))", "in_a_row(15, board, northeast)")
    assert found == ["true", "false", "true"]


def test_two_steps_that_land_on_one_cell_are_one_move():
    rules = "setup: place red stone at a1\nmove go:\n    choose a in stone\n"
    rules += "    choose b in orthogonal of a\n    move a -> b"
    game = game_on("2 by 2 wrapping", rules)
    assert [str(move) for move in game.start().moves()] == ["a1b1", "a1a2"]
    assert check_everything(game, steps=4)


def test_an_endless_table_is_cropped_across_its_seam_and_has_a_limit():
    state = game_on("6 by 6 endless", "move put:\n    choose to in empty\n    place my stone at to").start()
    assert referee_scene(position_of(state)).window == ((2, 3, 4), (2, 3, 4))
    state = state.play("f3").play("a3").play("b4").play("c4")
    assert referee_scene(position_of(state)).window == ((4, 5, 0, 1, 2, 3), (1, 2, 3, 4))
    with pytest.raises(rulespec.PlayError, match="spread over more than 4 by 4 cells"):
        state.play("d4")


@pytest.mark.parametrize(
    ("board", "counts"),
    [
        ("3 by 2", "6 17 12 4 4"),
        ("3 by 2 wrapping", "6 12 6 4 4"),
        ("3 by 3 without b2", "8 24 16 4 4"),
        ("hex 5 by 5 without {a1, b1, a2, e5, d5, e4}", "19 72 54 6 6"),
    ],
)
def test_a_board_has_the_edges_and_corners_that_can_be_counted_on_it(board, counts):
    sets = "board", "edges", "corners", "sides(c2)", "ends(c2)"
    laws = (
        "all(count(ends(e)) == 2 and count(beside(e)) in 1..2 for e in edges)",
        "all(e in sides(k) for e in edges for k in ends(e))",
        "all(sides(c | d) == sides(c) | sides(d) and ends(c | d) == ends(c) | ends(d) for c in board for d in board)",
        "all(beside(sides(c)) - c == (adjacent if count(sides(c)) == 6 else orthogonal) of c - c for c in board)",
    )
    found = said(f"{board} with edges, corners", *(f"count({each})" for each in sets), *laws)
    assert found == [*counts.split(), *["true"] * len(laws)]


@pytest.mark.parametrize("board", ["4 by 3", "hex 4 by 3", "4 by 3 wrapping", "9 by 9 without {b2, e5, f7}"])
def test_unless_bars_just_the_steps_across_those_edges(board):
    rules = """
let near = adjacent if count(sides(a1)) == 6 else orthogonal
move build:
    choose at in empty & edges
    place my stone at at
    require all((near unless stone) of c == {d in near of c where any(sides(c) & sides(d) - stone)} for c in board)
    require (near unless stone) of board == union((d unless stone) of c for c in board for d in near if turns < 99)
"""
    game = game_on(f"{board} with edges", rules)
    state, chance = (in_lockstep(game) if board == "hex 4 by 3" else game).start(), random.Random(0)
    for left in range(count := len(state.moves()), count - (2 if "9" in board else 6), -1):
        assert len(state.moves()) == left
        state = state.play(chance.choice(state.moves()))
    assert game.position(state.text()).text() == state.text()


def test_a_corner_bars_a_diagonal_step():
    assert said("2 by 2 with corners", "(adjacent unless a1ne) of a1") == ["{b1, a2}"]


def test_an_edge_is_read_by_either_name():
    state = load("dots_and_boxes").start()
    assert state.play("b2s") == state.play("B1N") != state.play("b2n")
    assert load("dots_and_boxes").position("3/3/3 red b2s=#").piece_at("b1n").kind == "stroke"


MAP = """map:
    port at 1, 1
    mill at 2, 3
    old_town at 4, 2 called "Old Town"
links road(length = 1) = port - mill(3) - old_town, port - mill(2)
links river = old_town -> port
var here = port"""


def test_a_map_s_places_and_links_are_typed_by_name():
    rules = "move walk:\n    choose a in board\n    choose b in road of a\n    set here = b\n"
    state = game_on(MAP, rules + "move claim:\n    choose way in edges & empty\n    place my stone at way").start()
    assert " ".join(map(str, state.moves())) == (
        "port:mill old_town:mill mill:port mill:old_town port-mill mill-old_town port-mill-2"
    )
    assert state.play("mill to".replace("to", "Old Town")).variables == {"here": "old_town"}
    assert state.play("mill-port-2").text().endswith("blue port port-mill-2=x")


def test_links_have_fields_a_way_back_and_can_be_barred():
    expressions = (
        "e.length for e in sides(port)",
        "opposite(river) of port",
        "distance(river, port, old_town)",
        "distance(road unless sides(old_town), port, mill)",
        "(road unless {e in edges where e.length == 3}) of mill",
        "(road unless {e in edges(road) where e.length > 1}) of mill",
    )
    assert said(MAP, *expressions) == ["3, 2", "{old_town}", "9999", "1", "{port, old_town}", "{old_town}"]


def test_draughts_is_typed_in_numbers_and_written_as_it_always_was():
    state = load("international_draughts").start().play("32-28").play("19-23").play("28x19")
    assert list(state.steps) == ["d4e5", "g7f6", "e5g7"]
    assert list(load("draughts").start().play("11-15").steps) == ["c3d4"]
    with pytest.raises(rulespec.IllegalMoveError, match="from 32, white can play"):
        load("international_draughts").start().play("32-23")
    assert "`to` cannot be 23" in explain(position_of(load("international_draughts").start()), "32-23")


def test_go_can_leave_out_its_column_i():
    state = load("go", size=19, skip_i=True).start().play("t19").play("i3").play("k3")
    assert list(state.steps) == ["t19", "j3", "k3"]
    assert state.text().split()[0] == load("go", size=19).start().play("s19").play("i3").play("j3").text().split()[0]


def test_each_player_can_have_their_own_names():
    rules = 'names "{column if me == red else 4 - column}"\nmove put:\n    choose to in empty\n    place my stone at to'
    state = game_on("3 by 1", rules).start().play("1").play("1")
    assert (state.text(), state.view("blue").piece_at("1").owner) == ("x1o red", "blue")


@pytest.mark.parametrize("board", ["4 by 3", "4 by 3 wrapping"])
def test_a_group_moves_all_at_once(board):
    rules = """piece pawn(number = 0)
setup:
    for c in board - {b2, d3}: place red pawn(number = index(c, board)) at c
move push:
    choose d in north | east | southwest
    choose 3..4 group in occupied & (rows(1) | columns(1))
    move group -> d
"""
    state, chance = in_lockstep(game_on(board, rules)).start(), random.Random(0)
    points = {name(x, y): (x, y) for x in range(4) for y in range(3)}

    def numbers(it):
        return {at: piece.attributes["number"] for cell, at in points.items() if (piece := it.piece_at(cell))}

    for move in [*chance.sample(state.moves(), 30), *(m for m in state.moves() if str(m).endswith("a1,b1,c1,d1"))]:
        (east, north), expected = WAYS[move.choices["d"]], numbers(state)
        lifted = {points[cell]: expected.pop(points[cell]) for cell in move.choices["group"]}
        landed = {(x + east, y + north): number for (x, y), number in lifted.items()}
        landed = {(x % 4, y % 3): it for (x, y), it in landed.items() if "wrap" in board or (x, y) in points.values()}
        assert numbers(state.play(move)) == expected | landed


@pytest.mark.parametrize(
    ("game", "steps", "typed", "meant"),
    [
        ("quoridor", [], "e1-e2", ["e2"]),
        ("amazons", [], "d1-d7/g7", ["d1d7", "g7"]),
        ("amazons", [], "d1d7(g7)", ["d1d7", "g7"]),
        ("chess", ["e2e4", "f7f6"], "d1h5+!", ["d1h5"]),
        ("railways", [], "thorn - gull", ["gull-thorn"]),
    ],
)
def test_a_step_is_read_as_its_players_write_it(game, steps, typed, meant):
    assert list(functools.reduce(rulespec.State.play, [*steps, typed], load(game).start(1)).steps) == steps + meant


@pytest.mark.parametrize(
    ("declared", "second", "typed"),
    [('enum E = up as "+1", one as "1"', "E", "+1"), ('piece plus as "+"', "{plus}", " +"), ("", "rows(2)", "x2")],
)
def test_a_second_step_keeps_its_first_sign(declared, second, typed):
    rules = f"{declared}\nmove go:\n    choose to in a1\n    place my stone at to\n    choose next in {second}"
    assert game_on("25 by 2", rules).start().play("a1" + typed).steps == ("a1", typed.strip())


@pytest.mark.parametrize("typed", ["c3>", "c3-", "c3+"])
def test_a_sign_that_the_game_writes_is_not_passed_over(typed):
    with pytest.raises(rulespec.IllegalMoveError):
        load("tak").start().play("a1").play("e5").play(typed)


def test_walls_stop_a_rook():
    rook = "union(flood(d unless wall, empty | from) of from for d in orthogonal) - from"
    assert said("4 by 1 with edges", rook, rules="let wall = c1e\nlet from = a1") == ["{b1, c1}"]
