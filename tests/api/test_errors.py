"""What the exceptions carry."""

import pickle

import pytest

import rulespec
from tests.tiny import after, one_move, tiny

DIVIDE = one_move("choose k in 0..1\nset n = n + 1 / k")


def raised(action):
    with pytest.raises(rulespec.RulespecError) as caught:
        action()
    return caught.value


def test_a_diagnostic_knows_its_place(tmp_path):
    path = tmp_path / "mine.game"
    path.write_text('game "Mine" extends "hex"\n\nlet größe = sise\n', encoding="utf-8")
    (found,) = raised(lambda: rulespec.load(path)).diagnostics
    assert (found.file, found.line, found.column, found.hint) == (str(path), 3, 13, "did you mean `size`?")


def test_an_error_in_play_names_its_steps_and_leaves_the_state_intact():
    state = after(DIVIDE, "1 1")
    error = raised(lambda: state.play("0"))
    assert isinstance(error, rulespec.RulesError)
    assert (error.steps, error.diagnostics[0].span.text) == (("1", "1", "0"), "1 / k")
    assert str(error).endswith("after the steps: 1 1 0\nfrom the start, with seed 0")
    assert state.play("1").variables["n"] == 3


def test_an_error_in_play_names_the_position_seed_and_options():
    game = tiny("option fast = false\n" + DIVIDE, fast=True)
    error = raised(lambda: game.position("3/3/3 red 4", seed=9).play("0"))
    assert str(error).endswith('from the position "3/3/3 red 4", with seed 9 and fast = true')


@pytest.mark.parametrize(
    ("kind", "action"),
    [
        (rulespec.RulesError, lambda: rulespec.loads("game")),
        (rulespec.RulesError, lambda: rulespec.load("no_such_game")),
        (rulespec.PlayError, lambda: after(DIVIDE, "0")),
        (rulespec.IllegalMoveError, lambda: after(DIVIDE, "2")),
        (rulespec.UnreadableMoveError, lambda: after(DIVIDE, "?")),
        (rulespec.AmbiguousMoveError, lambda: after(DIVIDE, "go")),
        (rulespec.PositionError, lambda: tiny(DIVIDE).position("")),
        (rulespec.RecordError, lambda: rulespec.Record.from_json("")),
    ],
)
def test_each_error_has_its_kind_and_survives_pickling(kind, action):
    error = raised(action)
    revived = pickle.loads(pickle.dumps(error))
    assert (type(error), type(revived), str(revived)) == (kind, kind, str(error))


def test_a_refusal_tells_no_secret():
    rules = "setup:\n place blue stone at a1\n place stone at b1\n hide board\n shuffle board\nmove go: choose c in c3"
    assert len({str(raised(lambda seed=seed: after(rules, "a1", seed=seed))) for seed in range(8)}) == 1


def test_a_missing_position_is_not_taken_for_the_start():
    with pytest.raises(TypeError, match="position text, not NoneType"):
        tiny(DIVIDE).position(None)
