"""The plain engine against the `ataxx` package, how soon `check` answers, and how both grow with the job."""

import random
import tempfile
import time
import tracemalloc
from functools import partial

import ataxx

import rulespec
from _rulespec.api.game import rules_of
from rulespec.sources import find_game
from tests.benchmarks.timing import mean_rates, median_time, rate


def our_game(game, chance):
    state = game.start(chance.getrandbits(32))
    while not state.over:
        state = state.play(chance.choice(state.moves()))
    return 1


def their_game(chance):
    board = ataxx.Board()
    while not board.gameover():
        board.makemove(chance.choice(board.legal_moves()))
    return 1


def many_rules(size):
    """A variant of Pocket Cats with that many bytes of its own, all of them used."""
    lines, number = ['game "Long" extends "pocket_cats"'], 0
    while sum(map(len, lines)) < size:
        number += 1
        lines += [
            f"let bonus_{number}(tiles) = count({{c in tiles & orthogonal of dog where c.value > {number % 7}}})",
            f"var tally_{number} per player = 0",
            f"extend rule bank:\n    if bonus_{number}(mine & prey) > 1: set tally_{number} = tally_{number} + 1",
        ]
    return "\n".join(lines)


def growth(label, load):
    start = time.process_time()
    game = load()
    loaded = time.process_time() - start
    chance, steps, start = random.Random(0), 0, time.process_time()
    while steps < 2000:
        state = game.start(steps)
        while not state.over and steps < 2000:
            state, steps = state.play(chance.choice(state.moves())), steps + 1
    each_step = (time.process_time() - start) / steps
    tracemalloc.start()
    load().start()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"  {label:34} load {loaded:5.2f} s  {peak / 1e6:5.1f} MB  {each_step * 1e6:5.0f} µs a step")


def main():
    chance = random.Random(0)
    games = partial(our_game, rulespec.load("ataxx", engine="core"), chance), partial(their_game, chance)
    ours, theirs = mean_rates(*(partial(rate, game) for game in games))
    print(
        f"Random Ataxx games a second: plain engine {ours:.1f}, ataxx package {theirs:.1f}; {ours / theirs:.1f} times"
    )
    with tempfile.TemporaryDirectory() as cache:
        for name in ("expansao", "pocket_cats"):
            print(f"rulespec check {name}: median {median_time('check', name, cache=cache):.2f} s")
    print("Growth:")
    wide = find_game("expansao").text.replace("4..19", "4..26")
    for size in (7, 13, 26):
        growth(f"Expansão, {size} by {size}", partial(rulespec.loads, wide, {"size": size}))
    size = sum(len(source.text) for source in rules_of(rulespec.load("pocket_cats")).spec.layers)
    for times in (1, 3, 10):
        growth(
            f"Pocket Cats' size times {times} ({size * times // 1000} kB)",
            partial(rulespec.loads, many_rules(size * (times - 1))),
        )


if __name__ == "__main__":
    main()
