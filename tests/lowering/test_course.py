"""Turns, `play`, ends, scores and invariants."""

import pytest

from tests.tiny import after, listed, one_move, tiny

THREE = "red, blue, green"
TICK = "move tick: set n = n + 1\n"


def askers(rules, count, players=THREE):
    state, names = after(rules, players=players), []
    for _ in range(count):
        names.append(state.player)
        state = state.play(state.moves()[0])
    return " ".join(names)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (TICK, "red blue green red"),
        (TICK + "setup: next green", "green red blue green"),
        (one_move("if me == blue: next me"), "red blue blue blue"),
        (one_move("next blue\nnext after(after(me))"), "red green blue red"),
        (one_move("next green\nchoose x in 1..2"), "red red green green"),
        (one_move("set n = 1\nas after(me): next after(me)"), "red green blue red"),
        (TICK + "play:\n    turn\n    next red\n    while true: turn", "red red blue green"),
        (TICK + "play:\n    choose x in 1..2\n    while true: turn", "red red blue green"),
        (TICK + "play:\n    turn\n    choose x in 1..2\n    while true: turn", "red blue blue green"),
        (TICK + "play:\n    for p in players:\n        as p: choose x in 1..2\n    turn", "red blue green red"),
    ],
)
def test_who_is_asked(rules, expected):
    assert askers(rules, 4) == expected


def test_a_lone_player_keeps_moving():
    assert askers(TICK, 2, "red") == "red red"


def test_a_turn_offers_only_the_moves_that_it_names():
    rules = "move one\nforced move two\nmove three\nplay:\n    turn three, one\n    turn"
    assert [listed(after(rules)), listed(after(rules, "one"))] == ["one three", "two"]


def test_turns_counts_finished_turns_and_steps_outside_them():
    rules = one_move('say "{turns}"\nset n = 1\nchoose x in 1..2\nsay "{turns}"')
    state = after(rules + 'play:\n    choose y in 1..2\n    set n = 2\n    turn\n    say "{turns}"', "1 go 1")
    assert (state.log, state.turns) == (("1", "1", "2"), 2)


def test_no_end_is_tried_after_a_step_outside_a_turn():
    rules = TICK + "play:\n    choose x in 1..2\n    set n = 5\n    turn\n    turn\nend big when n > 4: me wins"
    assert not after(rules, "1").over
    assert after(rules, "1 tick").winner == "red"


def test_no_end_is_tried_within_a_turn():
    assert not after(one_move("set n = 1\nchoose x in 1..2\nset n = 0") + "end one when n == 1", "go 1").over


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (": me wins", "win loss loss"),
        (": me loses", "loss win win"),
        (": after(me) wins", "loss win loss"),
        (": {red, green} wins", "win loss win"),
        (": {red, green} loses", "loss win loss"),
        (": players wins", "win win win"),
        (": players loses", "loss loss loss"),
        (": {p in players where false} wins", "loss loss loss"),
        (": draw\nscore = 1 if me == red else 0", "draw draw draw"),
        (":\n    blue wins", "loss win loss"),
        ("", "draw draw draw"),
        ("\nscore = 3", "draw draw draw"),
        ("\nscore = -1 if me == blue else -2", "loss win loss"),
        ("\nscore = 0 if me == blue else 1", "win loss win"),
        ("\nscore = 0 if me == blue else 1, 9 if me == blue else 2 if me == green else 1", "loss loss win"),
        (": blue wins\nend later when n == 1: green wins", "loss win loss"),
    ],
)
def test_outcomes(ending, expected):
    state = after(f"{TICK}end done when n == 1{ending}", "tick", THREE)
    results = dict(zip(THREE.split(", "), expected.split(), strict=True))
    winners = [name for name, result in results.items() if result == "win"]
    assert (state.over, state.player, state.moves()) == (True, None, [])
    assert (state.results, state.winner) == (results, winners[0] if len(winners) == 1 else None)


@pytest.mark.parametrize(("ending", "result"), [("\nscore = 5", "draw"), (": me wins", "win"), (": me loses", "loss")])
def test_a_lone_players_outcome(ending, result):
    assert after(f"{TICK}end done when n == 1{ending}", "tick", "red").results == {"red": result}


def test_an_ends_me_is_who_moved_whoever_is_next():
    assert after(one_move("set n = 1\nnext green") + "end done when n == 1: me wins", "go", THREE).winner == "red"


def test_ends_are_tried_on_the_start_and_on_a_position_as_the_player_before():
    assert after(TICK + "end done when true: me wins", players=THREE).winner == "green"
    assert after(TICK + "setup: next blue\nend done when true: me wins", players=THREE).winner == "red"
    game = tiny(TICK + "end done when n == 1: me wins", THREE)
    assert game.position("3/3/3 green 1").winner == "blue"
    assert not game.position("3/3/3 green 0").over


def test_when_the_play_runs_out_the_scores_decide():
    state = after(TICK + "play: turn\nscore = n if me == blue else 0", "tick")
    assert (state.winner, state.scores) == ("blue", {"red": (0,), "blue": (1,)})


def test_an_end_stops_the_play():
    state = after(TICK + "play:\n    turn\n    set n = 9\nend done when n == 1: me wins", "tick")
    assert (state.winner, state.variables["n"]) == ("red", 1)


def test_a_per_player_var_starts_with_each_player_as_me():
    state = after(TICK + "var goal per player = corner(forward_left) in board")
    assert state.variables["goal"] == {"red": "a3", "blue": "c1"}


def test_say_writes_values_as_a_rule_file_does():
    rules = one_move('say "{me} {a1} {n - 3} {n == 0} {hearts} {north} {a1.owner} {rows(1) - b1} {hand1}"')
    assert after(rules, "go").log == ("red a1 -3 true hearts north nothing {a1, c1} red.hand1",)
