"""`rulespec.env`, against PettingZoo's own tests."""

import random

import pytest

import rulespec
from tests.games.library import NAMES, load

checks = pytest.importorskip("pettingzoo.test")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", NAMES)
def test_pettingzoo_accepts_every_game(name):
    checks.api_test(rulespec.env(load(name)), num_cycles=100)
    checks.seed_test(lambda: rulespec.env(load(name)), num_cycles=50)


@pytest.mark.parametrize("name", NAMES)
def test_an_action_is_one_step_and_always_means_the_same(name):
    env, chance, meanings = rulespec.env(load(name), max_steps=150), random.Random(0), {}
    for seed in range(3):
        env.reset(seed)
        while legal := env.legal_moves():
            assert list(legal.values()) == env.game_state.moves()
            assert list(env.observe(env.agent_selection)["action_mask"].nonzero()[0]) == sorted(legal)
            for action, move in legal.items():
                assert meanings.setdefault((env.agent_selection, action), move.choices) == move.choices
            env.step(chance.choice(list(legal)))


@pytest.mark.parametrize(("name", "actions"), [("tic_tac_toe", 9), ("pig", 2 + 2), ("expansao", 49 + 49 * 49 + 1)])
def test_the_action_space_is_no_larger_than_its_choices(name, actions):
    env = rulespec.env(name)
    assert env.action_space(env.agents[0]).n == actions


def test_choices_too_wide_to_list_take_spare_actions():
    rules = 'game "G"\nplayers a\nvar n = 5000\nmove go:\n choose k in n..n + 2\n set n = k * 2\nend e when n > 30000'
    env = rulespec.env(rulespec.loads(rules))
    env.step(max(env.legal_moves()))
    assert [str(move) for move in env.legal_moves().values()] == ["10004", "10005", "10006"]


@pytest.mark.parametrize("name", ["pocket_cats", "kuhn_poker", "crazy_eights"])
def test_an_observation_shows_nothing_that_the_view_does_not(name):
    env = rulespec.env(load(name))
    env.reset(3)
    for _ in range(4 * (name == "pocket_cats")):
        env.step(min(env.legal_moves()))
    agent, state, seen = env.agent_selection, env.game_state, env.observe(env.agent_selection)["observation"]
    others = [state.view(agent).sample(seed) for seed in range(6)]
    assert len({other.text() for other in others}) > 1
    for env.game_state in others:
        assert (env.observe(agent)["observation"] == seen).all()


def test_planes_are_from_the_viewers_side_and_rewards_come_at_the_end():
    env = rulespec.env("tic_tac_toe", "ansi")
    for action in (0, 3, 1, 4, 2):
        assert set(env.rewards.values()) == {0}
        env.step(action)
    planes = env.observe("nought")["observation"]
    assert planes[:, :, env.plane_names.index("pieces of player 0")].tolist() == [[0, 0, 0], [1, 1, 0], [0, 0, 0]]
    assert env.rewards == {"cross": 1, "nought": -1}
    assert "cross wins" in env.render()


def test_an_illegal_action_changes_nothing():
    env = rulespec.env("tic_tac_toe")
    env.step(4)
    with pytest.raises(rulespec.IllegalMoveError, match="action_mask"):
        env.step(4)
    assert env.game_state.steps == ("b2",)


def test_a_long_game_is_truncated():
    env = rulespec.env("hex", max_steps=1)
    env.step(0)
    assert env.last()[1:4] == (0, False, True)
