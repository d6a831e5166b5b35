"""Where a step ends, which steps are legal, and in what order they are listed."""

import pytest

from tests.tiny import after, listed, one_move


def course(rules):
    """Who is asked what through the first turn, if the first step listed is always played."""
    state, asked = after(rules), []
    while not state.turns:
        asked.append(f"{state.player}: {listed(state)}")
        state = state.play(state.moves()[0])
    return asked


X, Y = "choose x in 1..2", "choose y in 3..4"
ONE_STEP, TWO_STEPS = ["red: 1:3 1:4 2:3 2:4"], ["red: 1 2", "red: 3 4"]


@pytest.mark.parametrize(
    "between",
    [
        "let k = 1",
        "let k = 1\nset k = 2",
        "require true",
        'say "hello"',
        "for k in 1..2: require k > 0",
        'if n == 0: say "hello"',
        "if false: set n = 1",
    ],
)
def test_choices_share_a_step_unless_an_effect_parts_them(between):
    assert course(one_move(f"{X}\n{between}\n{Y}")) == ONE_STEP


@pytest.mark.parametrize(
    "between",
    [
        "set n = n",
        "place stone at a1",
        "place stone in hand",
        "remove {}",
        "swap a1, a1",
        "convert {}",
        "hide a1",
        "reveal a1",
        "show a1 to me",
        "shuffle board",
        "roll r in 1..1",
        "next me",
        "deal 0 from hand to hand(blue)",
        "as me: let k = 1",
        "if n == 0: set n = 1\nelse: set n = 2",
        "may: require false",
    ],
)
def test_what_starts_a_new_step(between):
    assert course(one_move(f"{X}\n{between}\n{Y}")) == TWO_STEPS


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("", ["red: go"]),
        (f"set n = 1\n{X}", ["red: go", "red: 1 2"]),
        (f"{X}\nas opponent: {Y}", ["red: 1 2", "blue: 3 4"]),
        (f"as opponent: {X}\n{Y}", ["red: go", "blue: 1 2", "red: 3 4"]),
        (f"as opponent:\n    {X}\n    {Y}", ["red: go", "blue: 1:3 1:4 2:3 2:4"]),
        (f"for k in 1..2: {X}", ["red: 1 2", "red: 1 2"]),
        (f"{X}\nfor k in 1..2: {Y}", ["red: 1 2", "red: 3 4", "red: 3 4"]),
        (f"set n = 1\nfor k in 1..1: {X}\n{Y}", ["red: go", *TWO_STEPS]),
        (f"{X}\nif x == 2: {Y}", ["red: 1 2:3 2:4"]),
        (f"{X}\nif x == 1:\n    set n = 1\n    {Y}", TWO_STEPS),
        (f"may: {X}", ["red: 1 2 skip"]),
        ("may: set n = 1", ["red: yes skip"]),
        (f"may:\n    set n = 1\n    {X}", ["red: yes skip", "red: 1 2"]),
        (f"{X}\nmay: {Y}", ["red: 1:3 1:4 1:skip 2:3 2:4 2:skip"]),
        (f"{X}\nmay: set n = 1", ["red: 1:yes 1:skip 2:yes 2:skip"]),
        (f"may: {X}\n{Y}", ["red: 1 2 skip", "red: 3 4"]),
        (f"may: {X}\nmay: {Y}", ["red: 1 2 skip", "red: 3 4 skip"]),
        (f"may:\n    {X}\n    may: {Y}", ["red: 1:3 1:4 1:skip 2:3 2:4 2:skip skip"]),
        (f"{X}\nmay: choose y in 2..x", ["red: 1 2:2 2:skip"]),
        ("may: choose c in stone", ["red: go"]),
        (f"{X}\nset n = 1\nmay: choose c in stone", ["red: 1 2"]),
        (f"{X}\nset n = 1\nmay: choose c in stone\n{Y}", TWO_STEPS),
        (f"{X}\nset n = 1\nmay:\n    set n = 2\n    require n == 1", ["red: 1 2"]),
        (f"set n = 1\nas opponent:\n    may: {X}", ["red: go", "blue: 1 2 skip"]),
        ("choose x in 1..1\nset n = 1\nchoose y in 2..2", ["red: 1", "red: 2"]),
        (f"set n = 1\nwhile n < 3:\n    {X}\n    set n = n + 1", ["red: go", "red: 1 2", "red: 1 2"]),
    ],
)
def test_the_steps_of_a_turn(body, expected):
    assert course(one_move(body or "let k = 1")) == expected


def test_a_step_runs_through_rules():
    assert course(f"rule one: {X}\nrule other: {Y}\n" + one_move("do one\ndo other")) == ONE_STEP


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("choose x in 1..4\nrequire x % 2 == 0", "2 4"),
        ("choose x in 1..3\nchoose y in x + 1..3", "1:2 1:3 2:3"),
        ("choose x in 1..4\nset n = x * x\nrequire n > 4", "3 4"),
        ("choose c in rows(1)\nplace stone at c\nrequire none(stone & north of a1 | stone & b1)", "a1 c1"),
        ("choose x in 1..3\nas opponent: require x != 2", "1 3"),
        ("choose x in 1..3\nfor k in 1..x:\n    set n = n + k\n    require n < 6", "1 2"),
        ("choose x in 1..3\nset n = x\nrequire n != 1\nchoose y in 1..2\nrequire n != 3", "2 3"),
        ("choose x in 1..3\nrequire x > 1\nroll r in 1..6", "2 3"),
        ("choose x in 1..3\nset n = x\nif n == 1: require false\nshuffle board", "2 3"),
        ("may: set n = 1\nrequire n == 1", "yes"),
        ("may:\n    choose x in 1..3\n    set n = x\nrequire n != 2", "1 3 skip"),
        ("choose x in 1..3\nset n = x\nmay: choose c in stone\nrequire n != 2", "1 3"),
        ("choose x in 1..3\nset n = x\nif x == 2: choose y in 1..2\nrequire n == 3", "2 3"),
    ],
)
def test_a_step_is_legal_if_every_require_up_to_the_next_step_holds(body, expected):
    assert listed(after(one_move(body))) == expected


def test_listing_steps_plays_no_effect_and_says_nothing():
    state = after(one_move('choose x in 1..2\nsay "took {x}"\nset n = x\nrequire n > 0'))
    state.moves()
    assert (state.variables["n"], state.log) == (0, ())
    assert state.play("2").log == ("took 2",)


PRIORITIES = """
    fallback move rest
    move walk:
        require n < 2
        choose x in 1..2
        set n = n + 1
    forced move grab:
        require n == 1
        set n = 3
    move wave: require n < 2
    forced move snatch: require n == 1
"""


@pytest.mark.parametrize(("steps", "expected"), [("", "1 2 wave"), ("1", "grab snatch"), ("1 grab", "rest")])
def test_forced_moves_exclude_the_others_and_a_fallback_comes_last(steps, expected):
    assert listed(after(PRIORITIES, steps)) == expected


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("can_move(me)", [1, 1, 0]),
        ("can_move(me, walk)", [1, 1, 0]),
        ("can_move(me, grab)", [0, 1, 0]),
        ("can_move(me, rest)", [1, 1, 1]),
        ("can_move(opponent, grab, wave)", [1, 1, 0]),
    ],
)
def test_can_move_ignores_fallbacks_and_what_is_forced(question, answers):
    rules = f"{PRIORITIES}\n    score = 1 if {question} else 0"
    assert [after(rules, steps).scores["red"][0] for steps in ("", "1", "1 grab")] == answers


def test_can_move_plays_as_that_player_and_heeds_a_require_after_effects():
    rules = one_move("place my stone at a1\nrequire a1.owner == blue") + "score = 1 if can_move(me) else 0"
    assert after(rules).scores == {"red": (0,), "blue": (1,)}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("given c in {a1, c1}\nchoose d in adjacent of c", "b1 a2 b2 c2"),
        ("given c in {a1, c1}\nchoose d in rows(2)\nrequire d in north of c", "a2 c2"),
        ("given k in 1..3\nchoose x in {6 / k}", "2 3 6"),
        ("given k in 1..2\ngiven j in k..2\nchoose x in {j * 10 + k}", "11 21 22"),
        ("choose x in 1..3\ngiven k in 2..x", "2 3"),
        ("given k in 1..3\nrequire k > 1", "go"),
        ("given c in stone", "rest"),
        ("given c in stone\nchoose x in 1..2", "rest"),
        ("given d in east | north\nchoose c in d of a1", "b1 a2"),
        ("given k in 1..2\nmay: choose x in {k}", "1 2 skip"),
        ("given k in 1..2\nmay: choose x in 2..k", "2 skip"),
        ("given k in 1..2\nlet twice = 2 * k\nchoose x in {twice}", "2 4"),
        ("given c in stone\nchoose d in north of c | a1", "rest"),
        ("given c in {a1, b1}\nchoose d in north of c & northeast of c", "rest"),
        ("given c in {a1, b1}\nchoose d in slide(east, b1 - c) of c - c1", "b1"),
        ("given c in {a1, c1}\nchoose d in board - adjacent of c - c - rows(3)", "a1 c1 a2 c2"),
    ],
)
def test_a_given_is_no_part_of_its_step(body, expected):
    assert listed(after(one_move(body) + "fallback move rest")) == expected


def test_a_given_counts_as_a_choice_where_steps_part():
    assert course(one_move(f"{X}\nset n = 1\ngiven k in 1..2")) == ["red: 1 2", "red: yes"]


def test_a_move_tells_every_given_that_allows_it():
    moves = after(one_move("given c in {a1, c1}\nchoose d in adjacent of c")).moves()
    assert {str(move): move.given["c"] for move in moves} == {
        "b1": ("a1", "c1"),
        "a2": ("a1",),
        "b2": ("a1", "c1"),
        "c2": ("c1",),
    }


def test_a_local_lives_from_step_to_step():
    rules = one_move("choose x in 1..3\nlet k = x * 10\nset n = 1\nchoose y in 1..3\nset n = k + y")
    assert after(rules, "2 3").variables["n"] == 23
