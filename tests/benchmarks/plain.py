"""Single steps against python-chess and the `ataxx` package, how soon `check` answers, and how both grow."""

import random
import tempfile
import time
import tracemalloc
from functools import partial

import ataxx
import chess

import rulespec
from _rulespec.api.game import rules_of
from rulespec.sources import find_game
from tests.benchmarks.timing import mean_rates, median_time, rate

SECONDS_TO_SETTLE = 3


def our_game(game, chance):
    state = game.start(chance.getrandbits(32))
    while not state.over:
        state = state.play(chance.choice(state.moves()))
    return 1


def their_ataxx(chance):
    board = ataxx.Board()
    while not board.gameover():
        board.makemove(chance.choice(board.legal_moves()))
    return 1


def their_chess(chance):
    board = chess.Board()
    while not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return 1


def single_steps():
    print("Random games a second, through moves() and play():")
    chance = random.Random(0)
    for name, peer, their_game in (("chess", "python-chess", their_chess), ("ataxx", "ataxx package", their_ataxx)):
        default, plain = (partial(our_game, rulespec.load(name, engine=it), chance) for it in ("auto", "core"))
        # The default engine changes to machine code in this time, which is given by itself.
        at_first = rate(default, SECONDS_TO_SETTLE)
        ours, core, theirs = mean_rates(*(partial(rate, it) for it in (default, plain, partial(their_game, chance))))
        print(f"  {name}: default {ours:.1f}, {peer} {theirs:.1f}; {ours / theirs:.2f} times")
        print(f"    in its first {SECONDS_TO_SETTLE} s {at_first:.1f}; on the plain engine {core:.1f}")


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
    single_steps()
    with tempfile.TemporaryDirectory() as cache:
        for name in ("expansao", "pocket_cats"):
            print(f"rulespec check {name}: median {median_time('check', name, cache=cache):.2f} s")
    print("Growth:")
    wide = find_game("expansao").text.replace("4..19", "4..26")
    for size in (7, 13, 26):
        growth(f"Expansão, {size} by {size}", partial(rulespec.loads, wide, {"size": size}, "core"))
    size = sum(len(source.text) for source in rules_of(rulespec.load("pocket_cats")).spec.layers)
    for times in (1, 3, 10):
        growth(
            f"Pocket Cats' size times {times} ({size * times // 1000} kB)",
            partial(rulespec.loads, many_rules(size * (times - 1)), engine="core"),
        )


if __name__ == "__main__":
    main()
