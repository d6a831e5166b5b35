"""`rulespec.env`, against PettingZoo's own tests."""

import copy
import importlib
import pickle
import random
from functools import cache

import pytest

import rulespec
from _rulespec.engines.actions import SPARE
from tests.games.library import SWEPT, load

numpy = pytest.importorskip("numpy")
checks = pytest.importorskip("pettingzoo.test")


@cache
def plain(name):
    """Spares a test the compiling. `test_batch.py` holds machine code to the plain engine in every game."""
    return rulespec.load(name, engine="core")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", SWEPT)
def test_pettingzoo_accepts_every_game(name):
    checks.api_test(rulespec.env(plain(name)), num_cycles=100)
    checks.seed_test(lambda: rulespec.env(plain(name)), num_cycles=50)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_machine_code_and_the_state():
    checks.api_test(rulespec.env(load("kuhn_poker")), num_cycles=100)
    checks.seed_test(lambda: rulespec.env(load("kuhn_poker")), num_cycles=50)
    # These heed no mask, so they need a game whose actions are always legal.
    env, state_checks = rulespec.env(load("rock_paper_scissors")), importlib.import_module("pettingzoo.test.state_test")
    state_checks.test_state_space(env)
    state_checks.test_state(env, 10)


@pytest.mark.parametrize("name", SWEPT)
def test_an_action_is_one_step_and_always_means_the_same(name):
    env, chance, meanings = rulespec.env(plain(name), max_steps=150), random.Random(0), {}
    # These choose several things from a set that changes.
    first_spare = env.action_space(env.agents[0]).n - SPARE * (name in ("deckbuilder", "santorini"))
    for seed in range(3):
        env.reset(seed)
        while legal := env.legal_moves():
            assert env.observation_space(env.agent_selection).contains(seen := env.observe(env.agent_selection))
            assert list(legal.values()) == env.game_state.moves()
            assert list(seen["action_mask"].nonzero()[0]) == sorted(legal)
            for action, move in (pair for pair in legal.items() if pair[0] < first_spare):
                assert meanings.setdefault((env.agent_selection, action), move.choices) == move.choices
            env.step(chance.choice(list(legal)))


@pytest.mark.parametrize(("name", "actions"), [("tic_tac_toe", 9), ("pig", 2 + 2), ("expansao", 49 + 49 * 49 + 1)])
def test_the_action_space_is_no_larger_than_its_choices(name, actions):
    env = rulespec.env(plain(name))
    assert env.action_space(env.agents[0]).n == actions


def test_choices_too_wide_to_list_take_spare_actions():
    rules = 'game "G"\nplayers a\nvar n = 5000\nmove go:\n choose k in n..n + 2\n set n = k * 2\nend e when n > 30000'
    env = rulespec.env(rulespec.loads(rules))
    env.step(max(env.legal_moves()))
    assert [str(move) for move in env.legal_moves().values()] == ["10004", "10005", "10006"]


@pytest.mark.parametrize("name", ["pocket_cats", "kuhn_poker", "crazy_eights"])
def test_an_observation_shows_nothing_that_the_view_does_not(name):
    env = rulespec.env(load(name) if name == "kuhn_poker" else plain(name))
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


BOUNDED = """game "G"
players a, b
board 3 by 1
piece low(worth = -2 in -3..-1, aim = nothing in board, lit = true)
piece high(worth = 7 in {5, 7})
var stake per player = 2 in 2..4
var vast = 0 in 0..99999999999
var free = 0
var flag = false
setup:
    place low at a1
    place high at b1
move go:
    set a1.aim = c1
    set free = -99999999999
end e when turns > 0: draw
"""


def test_each_plane_has_its_own_bounds():
    env, largest = rulespec.env(rulespec.loads(BOUNDED)), 2**24
    box = env.observation_space("a")["observation"]
    assert (box.low == box.low[0, 0]).all() and (box.high == box.high[0, 0]).all()
    bounds = zip(env.plane_names, box.low[0, 0], box.high[0, 0], strict=True)
    assert {name: (least, most) for name, least, most in bounds if (least, most) != (0, 1)} == {
        "worth": (-3, 7),
        "aim": (-1, 2),
        "stake of player 0": (2, 4),
        "stake of player 1": (2, 4),
        "vast": (0, largest),
        "free": (-largest, largest),
        "turns": (0, largest),
        "repetitions": (0, largest),
    }
    assert box.contains(env.observe("a")["observation"])
    env.step(0)
    assert box.contains(env.observe("b")["observation"])


def test_numpys_integers_are_taken():
    env = rulespec.env("pig", max_steps=numpy.int64(1))
    env.reset(numpy.uint32(5))
    assert env.game_state == env.game.start(5)
    env.step(numpy.array(min(env.legal_moves())))
    assert all(env.truncations.values())


@pytest.mark.parametrize("wrong", [1.0, "1", [1], numpy.float32(1)])
def test_what_is_no_whole_number_is_a_type_error(wrong):
    env = rulespec.env("tic_tac_toe")
    calls = {"max_steps": lambda it: rulespec.env(env.game, max_steps=it), "seed": env.reset, "an action": env.step}
    for what, call in calls.items():
        with pytest.raises(TypeError, match=f"{what} is a whole number.*, not "):
            call(wrong)


@pytest.mark.parametrize("agent", [None, "nobody"])
def test_only_an_agent_can_observe(agent):
    with pytest.raises(rulespec.PositionError, match="no player called"):
        rulespec.env("tic_tac_toe").observe(agent)


def test_a_step_after_every_agent_has_left_asks_for_a_reset():
    env = rulespec.env("tic_tac_toe", max_steps=1)
    for action in (0, None, None):
        env.step(action)
    with pytest.raises(rulespec.IllegalMoveError, match="reset"):
        env.step(None)


@pytest.mark.parametrize("name", ["kuhn_poker", "goofspiel", "phantom_tic_tac_toe"])
def test_both_engines_show_every_agent_the_same(name):
    envs, chance = [rulespec.env(plain(name)), rulespec.env(load(name))], random.Random(0)
    for seed in range(3):
        for env in envs:
            env.reset(seed)
        while True:
            ours, native = ([*(it.observe(agent)["observation"] for agent in it.agents), it.state()] for it in envs)
            assert numpy.array_equal(ours, native)
            if not (legal := envs[0].legal_moves()):
                break
            action = chance.choice(list(legal))
            for env in envs:
                env.step(action)
        assert envs[0].game_state.record() == envs[1].game_state.record()


def test_the_state_hides_nothing():
    env = rulespec.env(load("kuhn_poker"))
    env.reset(0)
    card = env.plane_names.index("card")
    assert env.state_space.contains(env.state())
    assert env.state()[:, :, card].sum() == 3
    assert env.observe(env.agents[0])["observation"][:, :, card].sum() == 1


def test_it_starts_from_a_position_always_or_once():
    game = load("tic_tac_toe")
    usual, other = (game.start().play(cell).text() for cell in ("a1", "b2"))
    env = rulespec.env(game, position=usual)
    env.reset(1, options={"position": other})
    assert (env.game_state, env.agent_selection) == (game.position(other, 1), "nought")
    with pytest.raises(rulespec.PositionError):
        env.reset(options={"position": "nonsense"})
    assert env.game_state.text() == other
    env.reset(options={"position": None})
    assert env.game_state == game.start()
    env.reset()
    assert env.game_state.text() == usual


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_copy_goes_its_own_way(copied):
    env = rulespec.env(load("tic_tac_toe"), max_steps=3)
    env.step(4)
    twin = copied(env)
    assert numpy.array_equal(twin.last()[0]["observation"], env.last()[0]["observation"])
    twin.step(0)
    twin.step(1)
    assert (env.game_state.steps, twin.game_state.steps) == (("b2",), ("b2", "a1", "b1"))
    assert all(twin.truncations.values())


@pytest.mark.parametrize("name", ["tic_tac_toe", "crazy_eights"])
def test_frames_keep_their_size_and_show_each_step(name):
    pytest.importorskip("resvg_py")
    env, frames = rulespec.env(plain(name), "rgb_array"), []
    env.reset(0)
    for _ in range(4):
        frames.append(env.render())
        env.step(min(env.legal_moves()))
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((*frames[0].shape[:2], 3), "uint8")}
    assert len({frame.tobytes() for frame in frames}) == 4


def test_pettingzoo_accepts_every_way_to_render(capsys):
    pytest.importorskip("resvg_py")
    svg = {"svg": lambda picture: picture.startswith("<svg")}
    checks.render_test(lambda render_mode: rulespec.env(load("tic_tac_toe"), render_mode), svg)
    assert "to play" in capsys.readouterr().out
