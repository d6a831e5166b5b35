"""The computer mixes its play, and in a small game plays an equilibrium."""

import pytest

import rulespec
from tests.games.library import load
from tests.secrets.small import at_random, source

# Too many codes for the game to be solved, and each answer tells something of the code.
GUESSING = """
setup:
    for c in {a1, b1, c1}:
        secretly roll f in 1..6
        place die(face = f) at c face down
move guess:
    choose n in 3..18
    set total = n
    say "{n > a1.face + b1.face + c1.face}"
end found when total == a1.face + b1.face + c1.face: me wins
end lost when turns == 3: draw
"""


@pytest.mark.parametrize(
    ("name", "steps"), [("kuhn_poker", 0), ("kuhn_poker", 1), ("tic_tac_toe", 2), ("phantom_tic_tac_toe", 2)]
)
def test_a_policy_shares_one_among_the_legal_moves(name, steps):
    state = at_random(load(name), 0, steps)
    policy = rulespec.Computer(effort=50, engine="core").policy(state.view(state.player))
    assert set(policy) == set(state.moves())
    assert min(policy.values()) >= 0
    assert sum(policy.values()) == pytest.approx(1)


def test_the_second_to_throw_mixes_the_three_signs_evenly():
    state = at_random(load("rock_paper_scissors"), 0, 1)
    policy = rulespec.Computer().policy(state.view(state.player))
    assert list(policy.values()) == pytest.approx([1 / 3] * 3, abs=0.01)


def test_solve_finds_the_value_of_kuhn_poker(run):
    found = run("solve", "kuhn_poker", "--json").json
    assert found["value"] == pytest.approx({"opener": -1 / 18, "dealer": 1 / 18}, abs=0.001)
    assert 0 <= found["exploitability"] < 0.01
    assert [sum(entry["steps"].values()) for entry in found["strategy"]] == pytest.approx([1] * 12)
    assert "the value is -0.056 for opener and +0.056 for dealer" in run("solve", "kuhn_poker").out


@pytest.mark.parametrize(
    ("name", "bound"), [("kuhn_poker", 0.01), pytest.param("leduc_poker", 0.1, marks=pytest.mark.slow)]
)
def test_openspiel_can_hardly_exploit_the_policy(name, bound):
    policies = pytest.importorskip("open_spiel.python.policy")
    measures = pytest.importorskip("open_spiel.python.algorithms.exploitability")
    game, computer = rulespec.openspiel(load(name)), rulespec.Computer()

    class Ours(policies.Policy):
        def action_probabilities(self, state, player_id=None):
            shares = {str(move): share for move, share in computer.policy(state.state.view(state.state.player)).items()}
            return {action: shares[state.action_to_string(action)] for action in state.legal_actions()}

    assert measures.exploitability(game, Ours(game, [0, 1])) < bound


@pytest.mark.parametrize(
    ("game", "method", "words"),
    [
        ("kuhn_poker", "equilibrium", "It played an equilibrium"),
        ("mine.game", "inference", "It searched over samples that fit all that the player had seen"),
        pytest.param("pocket_cats", "dealing", "It searched over samples of the unseen pieces", marks=pytest.mark.slow),
    ],
)
def test_balance_says_how_the_computer_played(run, write, game, method, words):
    write(source(GUESSING))
    command = ("balance", game, "--games", 2, "--effort", 10, "--jobs", 1, "--engine", "core")
    assert words in " ".join(run(*command).out.split())
    assert f'"method": "{method}"' in run(*command, "--json").out
