"""`rulespec.batch`, against environments on the plain engine."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import rulespec
from _rulespec.engines.choice import NativeUnavailableError
from _rulespec.model.native_batch import NativeBatch
from tests.games.library import NAMES

numpy = pytest.importorskip("numpy")
pytest.importorskip("pettingzoo")

ENGINES = ["core", "auto"]
FEW = ("tic_tac_toe", "pig", "kuhn_poker", "goofspiel", "phantom_tic_tac_toe")
ARRAYS = ("observations", "action_masks", "players", "rewards", "done", "truncated")


@cache
def load(rules, engine="auto"):
    """Takes a name or the text of a rule file."""
    return (rulespec.load if rules in NAMES else rulespec.loads)(rules, engine=engine)


def arrays(batch):
    return [getattr(batch, name).tolist() for name in ARRAYS]


def first_actions(batch):
    return batch.action_masks.argmax(axis=1)


def follow(rules, size=3, steps=60, seed=5, engine="auto", **settings):
    """Plays a batch at random beside an environment for each of its games. Gives how many games were done."""
    game, plain = load(rules, engine), load(rules, "core")
    batch, chance, finished = rulespec.batch(game, size, seed, **settings), random.Random(0), 0
    envs, seeds = [rulespec.env(plain, **settings) for _ in range(size)], [*range(seed, seed + size)]
    for env, own in zip(envs, seeds, strict=True):
        env.reset(own)
    assert batch.plane_names == envs[0].plane_names
    for _ in range(steps):
        for index, env in enumerate(envs):
            seen = env.observe(env.agent_selection)
            assert game.players[batch.players[index]] == env.agent_selection
            assert numpy.array_equal(batch.action_masks[index], seen["action_mask"])
            assert numpy.array_equal(batch.observations[index], seen["observation"])
        actions = [chance.choice(list(env.legal_moves())) for env in envs]
        batch.step(actions)
        for index, env in enumerate(envs):
            env.step(actions[index])
            is_over, is_cut_off = env.game_state.over, all(env.truncations.values())
            assert batch.rewards[index].tolist() == [env.game_state.payoffs.get(it, 0) for it in game.players]
            assert (batch.done[index], batch.truncated[index]) == (is_over or is_cut_off, is_cut_off)
            if batch.done[index]:
                seeds[index], finished = seeds[index] + size, finished + 1
                env.reset(seeds[index])
    return finished


@pytest.mark.parametrize("name", [pytest.param(it, marks=() if it in FEW else pytest.mark.slow) for it in NAMES])
def test_a_batch_plays_as_environments_do(name):
    assert follow(name, steps=90, max_steps=80) >= 3


def test_the_plain_engine_plays_the_same_games():
    assert follow("kuhn_poker", engine="core") > 3


WIDE = """game "G"
players a, b
board 3 by 2
piece stone
var n = 5000
move go:
    choose k in n..n + 2
    set n = k + 1000
move strew:
    choose 2 some in empty
    place my stone at some
move hop:
    given from in mine
    choose k in n..n + from.row
    set n = k + 500
end e when n > 12000: b wins
"""
STACKED = """game "G"
players a, b
board 2 by 2 stacking 12 pieces
piece disc(size = 1 in 1..3)
var heat per cell = 0
move drop:
    choose to in board
    choose size in 1..3
    place my disc(size = size) at to
    set heat(to) = heat(to) - 9000000
end full when turns >= 12: draw
"""


REPEATING = """game "G"
players a, b
var n = 0
move go:
    choose k in 0..9
    set n = k
end again when repetitions >= 4: draw
"""


@pytest.mark.parametrize("text", [WIDE, STACKED, REPEATING], ids=["spares and sets", "stacks and keys", "repetition"])
def test_what_few_games_have(text):
    assert follow(text) >= 3


@pytest.mark.parametrize("name", ["tic_tac_toe", "pig"])
def test_every_game_starts_from_the_position(name):
    state = load(name).start(3)
    text = state.play(state.moves()[0]).text()
    assert follow(name, position=text, max_steps=20) > 3


DEALT = """game "G"
players a
var n = 0
setup:
    roll die in 1..6
    set n = die
move go:
    set n = n + 1
end e when n >= 4: a wins
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_a_seed_whose_game_is_over_at_once_is_passed_over(engine):
    game = load(DEALT, engine)
    batch, dealt = rulespec.batch(game, 1), []
    for _ in range(20):
        dealt.append(batch.observations[0, 0, 0, batch.plane_names.index("n")])
        batch.reset()
    assert dealt == [state.variables["n"] for state in map(game.start, range(99)) if not state.over][:20]


def test_a_position_is_read_with_each_seed_where_the_set_up_has_chance():
    rules = DEALT.replace("var n = 0", "var n = 0\nvar m = 0").replace("set n = die", "set m = die")
    assert follow(rules, position="a 1") > 3


@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_that_is_always_over_is_refused(engine):
    with pytest.raises(rulespec.PositionError, match="already over in that position"):
        rulespec.batch(load(DEALT, engine), 2, position="a 5")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([0, 0, 4], rulespec.IllegalMoveError, r"action 4 is not legal in game 2 .*action_masks\[2\]"),
        ([0, -1, 0], rulespec.IllegalMoveError, "action -1 is not legal in game 1"),
        ([0, 2**40, 0], rulespec.IllegalMoveError, "in game 1"),
        (numpy.array([2**64 - 1, 0, 0], "uint64"), rulespec.IllegalMoveError, f"action {2**64 - 1} .* game 0"),
        ([0, 0], ValueError, r"of shape \(3,\), not \(2,\)"),
        ([[0], [0, 1], []], ValueError, "different lengths"),
        (None, TypeError, "not NoneType"),
        ([0.0, 0, 0], TypeError, "float64"),
        ([True] * 3, TypeError, "bool"),
    ],
)
def test_bad_actions_change_nothing(engine, actions, error, message):
    batch, twin = (rulespec.batch(load("tic_tac_toe", engine), 3) for _ in range(2))
    batch.step([4, 4, 4])
    twin.step([4, 4, 4])
    with pytest.raises(error, match=message):
        batch.step(actions)
    assert arrays(batch) == arrays(twin)
    batch.step(numpy.arange(6, dtype="uint8")[::-2])
    twin.step([5, 3, 1])
    assert arrays(batch) == arrays(twin)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_arrays_stay_in_place_and_writing_to_them_does_no_harm(engine):
    batch, twin = (rulespec.batch(load("tic_tac_toe", engine), 2) for _ in range(2))
    held = [getattr(batch, name) for name in ARRAYS]
    for _ in range(9):
        for array in held:
            array.fill(1)
        batch.step(first_actions(twin))
        twin.step(first_actions(twin))
        assert [array.tolist() for array in held] == arrays(twin)


def test_a_reset_with_a_seed_gives_the_same_games():
    batch = rulespec.batch(load("kuhn_poker"), 16, seed=-3)
    first = arrays(batch)
    for _ in range(2):
        batch.step(first_actions(batch))
    batch.reset()
    assert arrays(batch) != first
    batch.reset(-3)
    assert arrays(batch) == first


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"size": 0}, ValueError, "size is a whole number from 1 up"),
        ({"size": 2.0}, TypeError, "size is a whole number"),
        ({"size": 10**12}, ValueError, "more memory than there is"),
        ({"size": 10**400}, ValueError, "more memory than there is"),
        ({"seed": None}, TypeError, "seed is a whole number"),
        ({"position": 3}, TypeError, "position is position text"),
        ({"position": "nonsense"}, rulespec.PositionError, "cannot read"),
    ],
)
def test_bad_settings_are_refused(settings, error, message):
    with pytest.raises(error, match=message):
        rulespec.batch(load("tic_tac_toe"), **{"size": 1} | settings)


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
def test_a_batch_says_that_it_cannot_be_copied(duplicate):
    with pytest.raises(TypeError, match="cannot be pickled or copied"):
        duplicate(rulespec.batch(load("tic_tac_toe"), 2))


def test_an_interrupt_that_comes_as_a_step_ends_loses_no_game(monkeypatch):
    batch, step = rulespec.batch(load("tic_tac_toe"), 2), NativeBatch.step

    def interrupted(games):
        step(games)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(NativeBatch, "step", interrupted)
        batch.step([0, 1])
    batch.step([1, 0])
    assert batch.action_masks.sum(axis=1).tolist() == [7, 7]


FAULTY = """game "G"
players a
var n = 0 in 0..50
move go:
    choose k in 0..2
    require n != 33
    set n = n + k
end e when n < 0
"""


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("action", "steps", "is_stuck"), [(2, 26, False), (1, 33, True)])
def test_an_error_in_the_rules_tells_its_steps_and_needs_a_reset(engine, action, steps, is_stuck):
    batch = rulespec.batch(load(FAULTY, engine), 2, seed=7)
    with pytest.raises(rulespec.PlayError, match="seed 8") as caught:
        for _ in range(40):
            batch.step([0, action])
    assert (caught.value.steps, caught.value.stuck) == ((str(action),) * steps, is_stuck)
    with pytest.raises(rulespec.RulespecError, match="call `reset`"):
        batch.step([0, 0])
    batch.reset()
    batch.step([1, 2])
    assert batch.observations[:, 0, 0, batch.plane_names.index("n")].tolist() == [1, 2]


@pytest.mark.parametrize("engine", ENGINES)
def test_an_environment_goes_on_after_a_step_that_fails(engine):
    env = rulespec.env(load(FAULTY, engine))
    with pytest.raises(rulespec.PlayError):
        for _ in range(40):
            env.step(2)
    env.step(0)
    assert env.game_state.steps == ("2",) * 25 + ("0",)


def test_two_batches_on_two_threads():
    def played(seed):
        batch, total = rulespec.batch(load("pig"), 64, seed), 0
        for _ in range(300):
            batch.step(first_actions(batch))
            total += batch.observations.sum()
        return total

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(played, [1, 2])) == [played(1), played(2)]


def test_without_machine_code_only_auto_goes_on(monkeypatch):
    pytest.importorskip("llvmlite")

    def refuse(*_):
        raise NativeUnavailableError("no machine code")

    monkeypatch.setattr("_rulespec.model.native_batch._compiled", refuse)
    assert follow("tic_tac_toe", steps=10) >= 3
    with pytest.raises(rulespec.RulespecError, match="no machine code"):
        rulespec.batch(load("tic_tac_toe", "native"), 1)
