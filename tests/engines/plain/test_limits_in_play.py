"""The limits on looking ahead and on a turn, and the longest chains in play."""

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines.step_text import may_read_alike
from _rulespec.model.step import Namer
from rulespec import limits
from tests.checking.test_depth import beneath
from tests.tiny import TABLE, after, listed, one_move, tiny

HEAD = TABLE.format(players="red, blue") + "end done when turns == 2\n"


def plan(steps, choice="1..1", effect="set n = n + k", last=""):
    return "planned " + one_move(f"set n = 0\nfor i in 1..{steps}:\n    choose k in {choice}\n    {effect}\n{last}")


def test_a_plan_looks_a_thousand_steps_ahead_on_any_stack():
    assert beneath(700, lambda: listed(after(plan(1000)))) == "go"
    with pytest.raises(rulespec.RulesError, match="more than 1,000 steps"):
        after(plan(1001)).moves()


def test_a_plan_searches_each_position_once():
    assert listed(after(plan(40, "0..1", last="require n == 40"), "go")) == "1"
    assert listed(after(plan(40, "0..1", last="prefer -n"), "go")) == "0"


@pytest.mark.slow
def test_a_plan_may_try_many_positions():
    assert listed(after(plan(15, "0..1", "set n = 2 * n + k", "prefer n"), "go")) == "1"


def test_a_plan_with_too_many_positions_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 2000)
    with pytest.raises(rulespec.RulesError, match="more than 2,000 rounds"):
        after(plan(40, "0..1", "set n = 2 * n + k", "require n < 0")).moves()


@pytest.mark.parametrize("effect", ["set n = k", "set n = n + k"])
def test_an_endless_turn(run, write, effect):
    name = write(HEAD + one_move(f"while true:\n    choose k in 1..2\n    {effect}"))
    status, _, err = run("perft", name, 1, "--engine", "core")
    assert (status, "more than 10,000 steps" in err) == (1, True)
    assert run("simulate", name, "--games", 1, "--engine", "core", "--json").json["unfinished"] == 1


def test_balance_refuses_an_endless_turn(run, write, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_IN_A_TURN", 200)
    name = write(HEAD + one_move("while true:\n    choose k in 1..2\n    set n = n + k"))
    status, _, err = run("balance", name, "--effort", 2, "--jobs", 1, "--engine", "core")
    assert (status, "more than 200 steps" in err) == (1, True)


def test_random_games_name_no_steps(run, write, monkeypatch):
    monkeypatch.delattr(Namer, "named")
    assert run("simulate", write(HEAD + "move bid: choose k in 1..50000"), "--games", 1, "--json").json["draws"] == 1


def test_a_chain_of_definitions_plays_on_a_deep_stack():
    lets = "let f_0 = n + 1\n" + "".join(f"let f_{k + 1} = f_{k} + n\n" for k in range(400))
    start = tiny(lets + "move go: set n = f_400").start()
    assert [beneath(frames, lambda: start.play("go").variables["n"]) for frames in (0, 800)] == [1, 1]


@pytest.mark.parametrize(
    ("written", "is_doubted"),
    [("{a}-{b}{c}", False), ("{c}x{a},{b}", False), ("{a}{b}{c}", True), ("{a}0{b}{c}", True), ("{a}-{c}", True)],
)
def test_texts_are_compared_only_where_they_might_be_equal(written, is_doubted):
    rules = f'move go written "{written}":\n choose a in 1..20\n choose b in 1..20\n choose c in empty'
    program = rules_of(tiny(rules)).program
    assert may_read_alike(program, program.graph.move_entries[0]) == is_doubted
