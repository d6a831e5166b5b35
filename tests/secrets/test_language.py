"""The forms that keep a secret: what each does, and whom it tells."""

import pytest

import rulespec
from tests.engines.native.lockstep import check_everything, check_playouts
from tests.secrets.small import played, small, who_can_tell

ENDLESS = "move wait: set total = total + 1\n"
BIDDING = """
play: turn bid together
move bid:
    choose n in 1..3
    set total = total * 10 + n
"""
EVERY_FORM = """
teams {ann, cy}, {bob}
setup:
    secretly roll f in 1..6
    set code = f
    place die(face = f) in cup face down
    place die(face = 7 - f) at a1 unseen
    show cup1.worn to bob
    tell cy "Odd: {f % 2}."
play:
    turn bid together
    show a1 to ann
    turn peek
    turn bid together
move bid:
    secretly choose n in 1..3
    set note = n
    set total = total + n
move peek:
    set total = total + 1
    secretly may:
        choose n in 1..2
        set code = code + n
payoff = note * code - total
"""


def two_rolls(game, value_of):
    """Gives two first states in which the roll came out differently."""
    one = game.start(0)
    return one, next(other for other in map(game.start, range(1, 30)) if value_of(other) != value_of(one))


@pytest.mark.parametrize(("manner", "told", "steps"), [("secretly", ["ann"], ["?"]), ("", ["ann", "bob", "cy"], ["1"])])
def test_a_secret_choice_is_known_only_to_who_made_it(manner, told, steps):
    start = small(f"move pick:\n    {(manner + ' choose').strip()} n in 1..3\n    set note = n").start()
    assert who_can_tell(start.play("1"), start.play("2")) == told
    assert list(start.play("1").view("ann").steps) == ["1"]
    assert list(start.play("1").view("bob").steps) == steps


def test_the_effects_of_a_secret_choice_are_seen():
    start = small("move pick:\n    secretly choose n in 1..3\n    set note = n\n    set total = n % 2").start()
    assert who_can_tell(start.play("1"), start.play("3")) == ["ann"]
    assert who_can_tell(start.play("1"), start.play("2")) == ["ann", "bob", "cy"]


def test_a_secret_step_hides_which_move_it_was():
    moves = "".join(f"move m{n}:\n    secretly choose k in {n}..{n}\n    set note = k\n" for n in (1, 2))
    start = small(moves).start()
    assert who_can_tell(*map(start.play, start.moves())) == ["ann"]


def test_nobody_learns_whether_a_secret_may_was_taken():
    asked = played(small("move go:\n    set total = 1\n    secretly may:\n        set note = 5").start(), "go")
    answers = [asked.play(move) for move in asked.moves()]
    assert sorted(state.variables["note"]["ann"] for state in answers) == [0, 5]
    assert who_can_tell(*answers) == ["ann"]


@pytest.mark.parametrize(
    ("use", "told"),
    [
        ("set code = f", []),
        ("set note(bob) = f", ["bob"]),
        ("set total = f", ["ann", "bob", "cy"]),
        ('tell cy "It is {f}."', ["cy"]),
        ('tell {ann, bob} "It is {f}."', ["ann", "bob"]),
        ('say "It is {f}."', ["ann", "bob", "cy"]),
        ("place die(face = f) in cup face down", []),
        ("place die(face = f) in cup face down\n    show cup to bob", ["bob"]),
        ("place die(face = f) in cup face down\n    show cup1.face to bob", ["bob"]),
        ("place die(face = f) in cup face down\n    show cup1.worn to bob", []),
        ("place die(face = f) at a1 unseen", []),
    ],
)
def test_a_secret_roll_is_seen_only_in_what_is_done_with_it(use, told):
    game = small(f"setup:\n    secretly roll f in 1..6\n    set code = f\n    {use}\n{ENDLESS}")
    assert who_can_tell(*two_rolls(game, lambda state: state.variables["code"])) == told


def test_a_view_gives_none_for_a_secret_var():
    state = small(f"setup:\n    set code = 7\n    for p in players: set note(p) = 4\n{ENDLESS}").start()
    assert state.variables == {"code": 7, "note": {"ann": 4, "bob": 4, "cy": 4}, "total": 0}
    assert state.view("bob").variables == {"code": None, "note": {"ann": None, "bob": 4, "cy": None}, "total": 0}


def test_a_line_that_is_told_is_in_one_log():
    state = small('move go:\n    tell bob "Psst."\n    say "Hello."').start().play("go")
    assert [list(state.view(player).log) for player in ("ann", "bob")] == [["Hello."], ["Psst.", "Hello."]]


def test_showing_an_attribute_shows_no_other():
    state = small(f"setup:\n    place die(face = 5) in cup face down\n    show cup1.face to bob\n{ENDLESS}").start()
    assert [state.view(player).piece_at("cup1").attributes for player in ("ann", "bob")] == [{}, {"face": 5}]


@pytest.mark.parametrize(("manner", "told"), [("unseen", ["ann"]), ("face down", ["ann", "bob", "cy"])])
def test_where_an_unseen_piece_lies_is_a_secret(manner, told):
    start = small(f"move put:\n    secretly choose c in {{a1, b1}}\n    place die at c {manner}").start()
    assert who_can_tell(start.play("a1"), start.play("b1")) == told


@pytest.mark.parametrize(
    ("look", "seen_by"),
    [
        ("set total = 1", []),
        ("show a1 to bob", ["bob"]),
        ("show a1.face to cy", ["cy"]),
        ("reveal a1", ["ann", "bob", "cy"]),
    ],
)
def test_an_unseen_piece_is_absent_until_it_is_shown(look, seen_by):
    state = small(f"setup: place die at a1 unseen\nmove go: {look}").start().play("go")
    assert [player for player in state.game.players if state.view(player).piece_at("a1")] == seen_by


def test_nobody_learns_a_step_taken_together_until_all_have_chosen():
    start = small(BIDDING).start()
    assert who_can_tell(played(start, "1 3"), played(start, "2 3")) == ["ann"]
    waiting = played(start, "1 3")
    assert (waiting.variables["total"], list(waiting.view("bob").steps)) == (0, ["?", "3"])
    assert list(waiting.play("2").view("bob").steps) == ["1", "3", "2"]


def test_moves_taken_together_are_carried_out_in_seat_order_and_each_is_a_turn():
    state = played(small(BIDDING).start(), "1 3 2")
    assert (state.variables["total"], state.turns) == (132, 3)


def test_the_ends_are_tried_once_after_all_the_moves():
    game = small(BIDDING + "end early when total == 1: ann wins\nend late when total > 100: cy wins")
    assert played(game.start(), "1 3 2").ending == "late"


def test_a_player_without_a_legal_step_is_left_out():
    state = small(BIDDING.replace("    choose", "    require me != bob\n    choose")).start().play("1")
    assert state.player == "cy"
    assert state.play("2").variables["total"] == 12


def test_a_secret_step_taken_together_stays_secret():
    start = small(
        "play:\n    turn together\n    turn\nmove bid:\n    secretly choose n in 1..3\n    set note = n"
    ).start()
    assert who_can_tell(played(start, "1 3 2"), played(start, "1 2 2")) == ["bob"]


@pytest.mark.parametrize(
    ("rules", "line", "message"),
    [
        ("play: turn bid togther\nmove bid: set total = 1", 9, "expected `,` or `together` here, not `togther`"),
        (
            "play: turn bid together\nmove bid:\n    if total == 0:\n        choose n in 1..3\n        set total = n",
            11,
            "`bid` is played together, and a choice in here would be made after the others'",
        ),
        (
            "play: turn bid together\nmove bid:\n    let two = [1, total]\n    choose n in 1..2\n    set note = two[n]",
            11,
            "cannot be kept until all have chosen",
        ),
    ],
)
def test_mistakes_in_a_turn_taken_together(rules, line, message):
    with pytest.raises(rulespec.RulesError) as error:
        small(rules)
    [mistake] = error.value.diagnostics
    assert message in mistake.message
    assert (mistake.line, bool(mistake.hint)) == (line, True)


def test_a_turn_taken_together_in_which_nobody_can_move_is_stuck():
    game = small(
        "play:\n    turn bid together\n    turn bid together\nmove bid:\n    require total == 0\n    set total = 1"
    )
    with pytest.raises(rulespec.PlayError, match="nobody has a legal move in this turn"):
        played(game.start(), "bid bid bid")


@pytest.mark.parametrize(
    ("teams", "outcome", "results"),
    [
        ("{ann, cy}", ": cy wins", "win loss win"),
        ("{ann, cy}", ": bob wins", "loss win loss"),
        ("{ann, cy}", ": cy loses", "loss win loss"),
        ("players", ": bob wins", "win win win"),
        ("players", ": bob loses", "loss loss loss"),
        ("{ann, cy}", "\nscore = 3 if me == bob else 2", "win loss win"),
        ("{ann, cy}", "\nscore = 5 if me == bob else 2", "loss win loss"),
        ("{p in players where p == ann or note(p) == 1}", ": ann wins", "win win loss"),
    ],
)
def test_a_team_wins_and_loses_together(teams, outcome, results):
    game = small(f"teams {teams}\nmove go: set note(bob) = 1\nend done when turns == 1{outcome}")
    assert " ".join(game.start().play("go").results.values()) == results


PAID = f"{ENDLESS}end done when turns == 1\npayoff = 5 if me == bob else -2, 100"
PAYOFFS = {"ann": -2, "bob": 5, "cy": -2}


def test_payoffs_are_the_first_term_once_the_game_is_over():
    start = small(PAID).start()
    assert start.payoffs == {}
    assert (start.play("wait").payoffs, start.play("wait").winner) == (PAYOFFS, "bob")


def test_a_plain_score_pays_for_the_result():
    assert small(PAID.replace("payoff", "score")).start().play("wait").payoffs == {"ann": -1, "bob": 1, "cy": -1}


@pytest.mark.parametrize("engine", ["core", "native"])
def test_simulate_gives_the_mean_payoffs(engine):
    assert rulespec.simulate(small(PAID), ["random"] * 3, 4, engine=engine)["payoffs"] == PAYOFFS


def test_a_learner_is_rewarded_with_the_payoff():
    pytest.importorskip("pettingzoo")
    env = rulespec.env(small(PAID))
    env.reset(0)
    env.step(*env.legal_moves())
    assert env.rewards == PAYOFFS


@pytest.mark.slow
def test_both_engines_agree_on_every_form():
    game = small(EVERY_FORM)
    assert check_everything(game) == 3 * 8
    assert check_playouts(game, 10, 20) == 10


OLD_FILES = {
    "var": "var WORD = 0\nmove go: set WORD = WORD + 2\nend done when WORD == 2: ann wins",
    "let": "let WORD = 2\nmove go: set total = WORD\nend done when total == WORD: ann wins",
    "move": "play: turn WORD\nmove WORD: set total = 2\nend done when total == 2: ann wins",
    "rule": "rule WORD: set total = 2\nmove go: do WORD\nend done when total == 2: ann wins",
    "local": "move go:\n    choose WORD in {a1}\n    place die at WORD\nend done when a1 not in empty: ann wins",
    "piece": "neutral piece WORD\nmove go: place WORD at a1\nend done when a1.kind == WORD: ann wins",
    "zone": "zone WORD holds 1\nmove go: place die in WORD\nend done when turns == 1 and WORD1.face == 1: ann wins",
}


@pytest.mark.parametrize("use", OLD_FILES)
@pytest.mark.parametrize(
    "word", ["secretly", "secret", "tell", "teams", "team", "payoff", "together", "openly", "unseen"]
)
def test_a_file_may_have_a_new_word_as_its_own_name(word, use):
    table = 'game "Old"\nplayers ann, bob\nneutral piece die(face = 1)\nboard 3 by 1\nvar total = 0\n'
    start = rulespec.loads(table + OLD_FILES[use].replace("WORD", word)).start()
    assert start.play(*start.moves()).winner == "ann"
