import random
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule, run_state_machine_as_test

import rulespec
from tests.strategies import library_game
from tests.testing.conftest import TAKE_AWAY

GAME = rulespec.loads(TAKE_AWAY, {"heap": 12})
TIC_TAC_TOE = library_game("tic_tac_toe")
# Cards, dice, hidden pieces with a `play:`, turns of several steps, and more than two players.
KINDS = ["kuhn_poker", "pig", "pocket_cats", "draughts", "party_expansao"]
# The phase that explains a failure is slow, and adds nothing of ours.
QUICK = settings(phases=[Phase.generate, Phase.shrink])
TWO_STEPS = """
game "Two steps"
players ann, bob
var total = 0
move add:
    choose one in 1..2
    set total = total + one
    if total < 9:
        choose two in 1..2
        set total = total + two
end enough when total >= 6: me wins
invariant small: change(total) < 4
invariant ann_wins at end: winner == ann
"""


def drawn(strategy, count):
    found = []
    settings(max_examples=count)(given(strategy)(lambda example: found.append(example)))()
    return found


def shrunk(strategy, is_wanted, seed=0):
    return find(strategy, is_wanted, settings=settings(QUICK, max_examples=1000), random=random.Random(seed))


def report_of(test):
    with pytest.raises(AssertionError) as raised:
        test()
    return "\n".join([str(raised.value), *raised.value.__notes__])


def replayed(report, game):
    return eval(re.search("To get it again: (.*)", report)[1], {"game": game, "rulespec": rulespec})


def run(machine, **changes):
    run_state_machine_as_test(machine, settings=settings(machine.TestCase.settings, phases=QUICK.phases, **changes))


def test_a_playthrough_is_a_whole_game():
    for states in drawn(rulespec.playthroughs(GAME), 20):
        assert (states[0], states[-1].over) == (GAME.start(), True)
        assert all(before.play(after.steps[-1]) == after for before, after in pairwise(states))


@pytest.mark.parametrize("most", [0, 2])
def test_max_steps(most):
    assert {len(state.steps) for state in drawn(rulespec.states(GAME, max_steps=most), 30)} == set(range(most + 1))
    assert {len(states) for states in drawn(rulespec.playthroughs(GAME, max_steps=most), 10)} == {most + 1}


def test_states_reach_the_whole_game():
    states = drawn(rulespec.states(library_game("othello")), 100)
    assert sum(len(state.steps) >= 30 for state in states) >= 15
    assert {len(state.steps) // 20 for state in states} >= {0, 1, 2}
    assert any(state.over for state in states)


def test_the_simplest_playthrough_does_not_go_round_in_circles():
    [states] = drawn(rulespec.playthroughs(library_game("expansao")), 1)
    assert states[-1].over


def test_states_shrink_to_only_the_steps_that_matter():
    states = rulespec.states(rulespec.load("hex", {"size": 4}))
    state = shrunk(states, lambda state: all(state.piece_at(cell) for cell in ("b2", "c4", "d1")))
    assert sorted(state.steps) == ["b2", "c4", "d1"]


@pytest.mark.parametrize(
    ("options", "heaps"),
    [
        ({}, {12}),
        ({"heap": 5}, {5}),
        ({"heap": st.integers(3, 4)}, {3, 4}),
        (st.sampled_from([{}, {"heap": 4}]), {4, 12}),
    ],
)
def test_options(options, heaps):
    assert {state.game.options["heap"] for state in drawn(rulespec.states(GAME, options=options), 20)} == heaps


def test_a_start_is_text_a_state_or_a_strategy():
    state = TIC_TAC_TOE.start().play("b2")
    for start in (state, state.text(), st.just(state), st.just(state.text())):
        assert {states[0] for states in drawn(rulespec.playthroughs(TIC_TAC_TOE, start=start), 3)} == {state}


def test_a_strategy_can_be_made_in_a_test():
    @settings(max_examples=3)
    @given(st.data())
    def test(data):
        start = data.draw(rulespec.positions(GAME))
        assert data.draw(rulespec.states(GAME, start=start)).variables["left"] <= start.variables["left"]

    test()


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: rulespec.states("hex"), TypeError, r"rulespec\.load"),
        (lambda: rulespec.states(GAME, max_steps=-1), ValueError, "max_steps is a whole number from 0 up"),
        (lambda: rulespec.states(GAME, options={"hep": 4}), rulespec.RulesError, "did you mean `heap`"),
        (lambda: rulespec.positions(GAME, options={"heap": 99}), rulespec.RulesError, "99"),
        (lambda: rulespec.states(GAME, options={"heap": [4]}), TypeError, "option `heap` is a number.*not list"),
        (lambda: rulespec.states(GAME, options={1: 4}), TypeError, "name is a str"),
        (lambda: rulespec.states(TIC_TAC_TOE, start="xxx/3/3 x"), rulespec.PositionError, "taking turns"),
        (lambda: rulespec.states(GAME, start=TIC_TAC_TOE.start()), ValueError, "a state of other rules"),
        (lambda: rulespec.states(GAME, start=GAME.start(), options={"heap": 4}), ValueError, "its own options"),
        (lambda: drawn(rulespec.states(GAME, start=st.just(1)), 1), TypeError, "start is a State.*not int"),
        (lambda: drawn(rulespec.states(GAME, options=st.just(1)), 1), TypeError, "options is a dict.*not int"),
        (lambda: run(type("Mine", (rulespec.GameMachine,), {})), TypeError, r"Mine\.game is a game"),
    ],
)
def test_mistakes(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_failure_is_printed_as_steps_and_tables_and_can_be_replayed():
    @settings(QUICK, max_examples=1000)
    @given(rulespec.states(GAME, options={"heap": st.integers(9, 12)}))
    def never_eight(state):
        assert state.variables["left"] != 8

    report = report_of(never_eight)
    assert re.search(r"with heap = \d+ and seed 0, after 1 step: \d\n  before \d +after\n  left: \d+ +left: 8", report)
    assert replayed(report, GAME).variables["left"] == 8


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_game(name):
    game = library_game(name)
    for states in drawn(rulespec.playthroughs(game, max_steps=12, start=rulespec.positions(game)), 8):
        assert states[0].moves()
        assert game.replay(states[-1].record()) == states[-1]
        assert not any(before.broken_invariants(after.steps[-1]) for before, after in pairwise(states))
    run(type("Machine", (rulespec.GameMachine,), {"game": game}), max_examples=2, stateful_step_count=15)


def test_positions_are_valid_and_go_beyond_play():
    states = drawn(rulespec.positions(library_game("othello")), 30)
    assert all(state.game.position(state.text()) == state and not state.steps and state.moves() for state in states)
    # In play, the middle is never empty.
    assert any(state.piece_at("d4") is None for state in states)


def test_a_position_shrinks_to_the_fewest_pieces_and_can_be_replayed():
    chess = library_game("chess")

    @settings(QUICK, max_examples=1000)
    @given(rulespec.positions(chess))
    def no_promotion(state):
        assert not any(len(str(move)) == len("a7a8q") for move in state.moves())

    board = replayed(report_of(no_promotion), chess).text().split()[0]
    assert sorted(filter(str.isalpha, board.lower())) == ["k", "k", "p"]


def test_broken_invariants_are_those_of_the_turn_that_a_step_ends():
    start = rulespec.loads(TWO_STEPS).start()
    assert start.broken_invariants("2") == start.play("2").broken_invariants("1") == []
    assert start.play("2").broken_invariants("2") == start.broken_invariants("2 2") == ["small"]
    assert start.play("1 2").play("2").broken_invariants("2") == ["small", "ann_wins"]
    with pytest.raises(rulespec.RulespecError, match="3"):
        start.broken_invariants("3")


def test_a_machine_fails_when_an_invariant_of_the_file_does():
    class Machine(rulespec.GameMachine):
        game = rulespec.loads(TWO_STEPS)

    report = report_of(lambda: run(Machine, stateful_step_count=3))
    assert report.startswith("the invariant `small` does not hold")
    assert replayed(report, Machine.game).steps == ("2", "2")


def test_a_machine_takes_options_rules_and_invariants_of_a_subclass():
    class Machine(rulespec.GameMachine):
        game, options = GAME, {"heap": 3}
        undone = False

        @rule()
        def start_again(self):
            self.state, self.undone = self.state.game.start(), self.state.over

        @invariant()
        def never_again(self):
            assert not self.undone

    report = report_of(lambda: run(Machine, stateful_step_count=4))
    assert report.count("go_on") == 1
    assert replayed(report, GAME).variables == {"left": 3}


def test_hypothesis_is_imported_only_when_needed():
    code = "import sys, rulespec; rulespec.load('pig').start().broken_invariants('roll'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split()
    assert b"hypothesis" not in modules


def test_the_examples_in_the_docs(request):
    settings.register_profile("quick", QUICK, max_examples=40)
    settings.load_profile("quick")
    request.addfinalizer(lambda: settings.load_profile("seeded"))
    page = (Path(__file__).parents[2] / "docs" / "hypothesis.md").read_text(encoding="utf-8")
    names = {"__name__": "examples"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert re.search(r"```text\n(.*?)\.\.\.\)", page, re.DOTALL)[1] in report_of(names.pop("test_nobody_reaches_d3"))
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()
    names["TestDiscs"]().runTest()
