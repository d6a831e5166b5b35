"""How far `rulespec.states` reaches and how well it shrinks, with Hypothesis's default settings."""

import random
import statistics
import time

from hypothesis import find, given, seed, settings

import rulespec

SHRINKS = [
    ("hex", {"size": 4}, 3, lambda state: all(state.piece_at(cell) for cell in ("b2", "c4", "d1"))),
    ("hex", {"size": 4}, 7, lambda state: state.over),
    ("connect_four", {}, 3, lambda state: state.piece_at("d3")),
]


def depths(name, number):
    found = []

    @seed(number)
    @settings(database=None)
    @given(rulespec.states(rulespec.load(name)))
    def draw(state):
        found.append((len(state.steps), state.over))

    draw()
    return found


def main():
    for name, seeds in (("othello", 20), ("pocket_cats", 20), ("chess", 2)):
        began = time.process_time()
        steps, over = zip(*(each for number in range(seeds) for each in depths(name, number)), strict=True)
        seconds = (time.process_time() - began) / seeds
        print(
            f"{name}: quartiles {statistics.quantiles(steps)} steps, {statistics.mean(over):.0%} over, {seconds:.1f} s"
        )
    for name, options, fewest, is_wanted in SHRINKS:
        states, quick = rulespec.states(rulespec.load(name, options)), settings(database=None, max_examples=2000)
        steps = [len(find(states, is_wanted, settings=quick, random=random.Random(n)).steps) for n in range(10)]
        print(f"{name}: {steps.count(fewest)} of 10 shrink to {fewest} steps; the most is {max(steps)}")
