"""`rulespec.batch` against Pgx, and `rulespec.env`, on one core: `python -m tests.benchmarks learning`.

Both sides play random legal actions, make observations and masks, and start finished games again. Only the step is
timed: NumPy picks the actions for both. Pgx's step is compiled with `jax.jit` and `jax.vmap`, and reuses its buffers.
"""

import importlib.util
import os
import random
import statistics
import subprocess
import sys
import time

import numpy

import rulespec
from tests.benchmarks.timing import rate

SIZE, ROUNDS, SECONDS_A_ROUND = 1024, 5, 0.3
# By our name: Pgx's, and about how many steps a random game takes.
GAMES = {
    "connect_four": ("connect_four", 20),
    "othello": ("othello", 60),
    "hex": ("hex", 100),
    "go": ("go_9x9", 100),
    "chess": ("chess", 40),
}


def random_actions(masks, chance):
    games, actions = numpy.divmod(numpy.flatnonzero(masks), masks.shape[1])
    counts = numpy.bincount(games, minlength=len(masks))
    return actions[counts.cumsum() - counts + chance.integers(counts)].astype(numpy.int32)


def timed(step, *arguments):
    start = time.process_time()
    step(*arguments)
    return time.process_time() - start


def our_stepper(name):
    """Gives a function that steps all the games once, and gives the seconds that it took."""
    batch, chance = rulespec.batch(rulespec.load(name, engine="native"), SIZE), numpy.random.default_rng(0)
    return lambda: timed(batch.step, random_actions(batch.action_masks, chance))


def pgx_stepper(name):
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, chance = pgx.make(name), numpy.random.default_rng(0)
    keys = jax.random.split(jax.random.PRNGKey(0), SIZE)
    state = jax.jit(jax.vmap(env.init))(keys)
    compiled = jax.jit(jax.vmap(auto_reset(env.step, env.init)), donate_argnums=0)

    def step(actions):
        nonlocal state
        state = jax.block_until_ready(compiled(state, actions, keys))

    return lambda: timed(step, jax.device_put(random_actions(numpy.array(state.legal_action_mask), chance)))


def steps_a_second(steppers, length):
    """Plays into the games first, and then has the steppers take turns, for a whole game's length at least."""
    seconds, counts = [0.0] * len(steppers), [0] * len(steppers)
    for stepper in steppers:
        for _ in range(length):
            stepper()
    for turn in range(1, ROUNDS + 1):
        for index, stepper in enumerate(steppers):
            deadline = time.process_time() + SECONDS_A_ROUND
            while time.process_time() < deadline or counts[index] < length * turn / ROUNDS:
                seconds[index] += stepper()
                counts[index] += 1
    return [SIZE * count / spent for count, spent in zip(counts, seconds, strict=True)]


def env_steps_a_second(name):
    """This times the whole loop, with an observation for each step."""
    env, chance = rulespec.env(name), random.Random(0)

    def episode():
        env.reset(chance.getrandbits(32))
        steps = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            is_done = terminated or truncated
            env.step(None if is_done else chance.choice(seen["action_mask"].view(bool).nonzero()[0]))
            steps += not is_done
        return steps

    episode()
    return rate(episode, 1)


def measure(names):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    has_pgx, ratios = importlib.util.find_spec("pgx") is not None, []
    if not has_pgx:
        print("Pgx is not installed, so it is left out: pip install '.[bench]'")
    print(f"{'steps a second':16}{'env':>10}{f'batch of {SIZE:,}':>16}" + f"{'Pgx':>12}{'ratio':>8}" * has_pgx)
    for name in names:
        theirs, length = GAMES[name]
        ours, *peers = steps_a_second([our_stepper(name), *([pgx_stepper(theirs)] if has_pgx else [])], length)
        ratios += [ours / peer for peer in peers]
        compared = "".join(f"{peer:12,.0f}{ours / peer:8.1f}" for peer in peers)
        print(f"{name:16}{env_steps_a_second(name):10,.0f}{ours:16,.0f}{compared}", flush=True)
    if ratios:
        print(f"{statistics.geometric_mean(ratios):.1f} times Pgx in the geometric mean")


def main():
    """Measures in a process of its own, since JAX must start on one core and later benchmarks must not stay on it."""
    subprocess.run([sys.executable, "-m", __name__], env=os.environ | {"JAX_PLATFORMS": "cpu"}, check=True)


if __name__ == "__main__":
    measure(sys.argv[1:] or GAMES)
