import random
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import find, given, settings

import rulespec
from tests.testing.conftest import TAKE_AWAY

GAME = rulespec.loads(TAKE_AWAY, {"heap": 12})


@settings(max_examples=20)
@given(rulespec.playthroughs(GAME))
def test_a_playthrough_is_a_whole_game(states):
    assert (states[0], states[-1].over) == (GAME.start(), True)
    assert all(before.play(after.steps[-1]) == after for before, after in pairwise(states))


@settings(max_examples=20)
@given(rulespec.states(GAME, max_steps=2), rulespec.playthroughs(GAME, max_steps=2))
def test_max_steps(state, states):
    assert len(state.steps) <= 2 == len(states[-1].steps)


def test_states_can_shrink_to_only_the_steps_that_matter():
    def is_wanted(state):
        return all(state.piece_at(cell) for cell in ("b2", "c4", "d1"))

    states = rulespec.states(rulespec.load("hex", {"size": 4}))
    shrunk = (find(states, is_wanted, random=random.Random(seed)) for seed in range(80))
    assert ["b2", "c4", "d1"] in (sorted(state.steps) for state in shrunk)


def test_a_failure_is_printed_as_steps_and_tables():
    # About one state in seventy fails, and which are drawn depends on the modules that Hypothesis finds imported.
    @settings(max_examples=3000)
    @given(rulespec.states(GAME))
    def never_eleven(state):
        assert state.variables["left"] != 11

    with pytest.raises(AssertionError) as raised:
        never_eleven()
    assert "after 1 step: 1\n  before 1       after\n  left: 12       left: 11" in "\n".join(raised.value.__notes__)


def test_a_name_is_not_a_game():
    with pytest.raises(TypeError, match=r"rulespec\.load"):
        rulespec.states("hex")


def test_the_plugin_is_off_until_asked_for(write, variant):
    def run_pytest(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout

    write("extra", "invariant never_two: left != 2")
    variant('include "extra"')
    assert "no tests ran" in run_pytest()
    output = run_pytest("--rulespec", "--rulespec-games", "20")
    assert "1 failed, 1 passed" in output
    assert "It fails after 1 step, with heap = 3" in output
