"""Who has seen what, and what a player may imagine of the rest."""

import itertools

import pytest

from tests.tiny import after, one_move

ROW = ("a1", "b1", "c1")
MIX = "hide rows(1)\nshuffle rows(1)\n"


def table(body, seed=0):
    """The state after the body has run on stones worth 1 to 6, in the first two rows."""
    setup = "setup:\n    for k in 1..6: place red stone(value = k) in board\n"
    return after(setup + one_move(body) + "score = a1.value", "go", seed=seed)


def unknown(view):
    cells = [column + row for row in "123" for column in "abc"] + ["red.hand1", "blue.hand1"]
    return " ".join(cell for cell in cells if (piece := view.piece_at(cell)) and piece.kind is None)


def values(state, cells):
    return tuple(state.piece_at(cell).attributes["value"] for cell in cells)


def imagined(view, cells):
    return {values(view.sample(seed), cells) for seed in range(400)}


@pytest.mark.parametrize(
    ("body", "red", "blue"),
    [
        ("hide board", "", ""),
        ("shuffle board", "", ""),
        (MIX, "a1 b1 c1", "a1 b1 c1"),
        (MIX + "show b1 to blue", "a1 b1 c1", "a1 c1"),
        (MIX + "reveal a1\nhide a1", "b1 c1", "b1 c1"),
        (MIX + "show board to blue\nshuffle {a1, b1}", "a1 b1 c1", "a1 b1"),
        (MIX + "show a1 to red\nswap a1, c3\nmove b1 -> hand(blue)", "c1 blue.hand1", "c1 c3 blue.hand1"),
        (MIX + "place stone at a1\nmove a2 -> b1", "c1", "c1"),
        (MIX + "remove a1\nplace stone at a1\nhide a1", "b1 c1", "b1 c1"),
        (MIX + "show c3 to red\nmove a1 -> c3", "b1 c1 c3", "b1 c1 c3"),
    ],
)
def test_a_view_shows_only_the_pieces_that_its_player_has_seen(body, red, blue):
    state = table(body)
    assert (unknown(state.view("red")), unknown(state.view("blue"))) == (red, blue)


def test_an_unseen_piece_has_no_kind_owner_or_attributes():
    piece = table(MIX).view("red").piece_at("a1")
    assert (piece.kind, piece.owner, piece.attributes, piece.face_up) == (None, None, {}, False)


def test_a_view_has_no_scores_until_the_game_is_over():
    assert table(MIX).view("red").scores is None
    assert after("move go: set n = 4\nend done when n > 0\nscore = n", "go").view("red").scores == {
        "red": (4,),
        "blue": (4,),
    }


def test_samples_permute_each_pool_by_itself():
    view = table(MIX + "hide rows(2)\nshuffle rows(2)").view("red")
    assert imagined(view, ROW) == set(itertools.permutations((1, 2, 3)))
    assert imagined(view, ("a2", "b2", "c2")) == set(itertools.permutations((4, 5, 6)))


def test_samples_keep_what_was_seen():
    state = table(MIX + "show a1 to red")
    seen, *others = values(state, ROW)
    assert imagined(state.view("red"), ROW) == {(seen, *order) for order in itertools.permutations(others)}


def test_a_shuffle_mixes_only_the_pieces_that_it_takes_from_two_pools():
    view = table(MIX + "hide rows(2)\nshuffle rows(2)\nshuffle {a1, a2}").view("red")
    assert imagined(view, ("a1",)) == {(k,) for k in range(1, 7)}
    assert imagined(view, ("c1",)) == {(1,), (2,), (3,)}


def test_a_piece_takes_its_pool_along():
    view = table(MIX + "hide rows(2)\nshuffle rows(2)\nswap a1, a2").view("red")
    assert imagined(view, ("a2",)) == {(1,), (2,), (3,)}


def test_a_new_pool_is_not_mistaken_for_one_that_has_moved_away():
    body = MIX + "for c in rows(1): swap c, only(north of c)\n" + MIX
    assert imagined(table(body).view("red"), ROW) == set(itertools.permutations((4, 5, 6)))


def test_a_sample_takes_a_new_seed():
    view = after(one_move("roll r in 1..6\nset n = r")).view("red")
    assert {view.sample(seed).play("go").variables["n"] for seed in range(100)} == {1, 2, 3, 4, 5, 6}


def test_a_view_shows_no_locals():
    rules = "setup:\n    for k in 1..3: place stone(value = k) in board\n    hide board\n    shuffle board\n"
    rules += one_move("let peek = a1.value\nset n = -1\nchoose x in 1..2\nset n = peek")
    states = [after(rules, "go", seed=seed) for seed in range(10)]
    assert len({state.play("1").variables["n"] for state in states}) == 3
    assert len({state.view("red") for state in states}) == 1
