"""Abalone and Santorini, which no peer plays, in lockstep with their rules in plain Python."""

import itertools
import random
from collections import Counter

from tests.games.library import load
from tests.games.test_without_peers import DIRECTIONS, along, name, steps_of

# A space of Abalone is its row and its diagonal, both from 1.
SPACES = {(row, diagonal) for row in range(1, 10) for diagonal in range(1, 10) if abs(row - diagonal) <= 4}
AXES = [(0, 1), (1, 0), (1, 1)]
WAYS = AXES + [(-a, -b) for a, b in AXES]


def abalone_moves(board, side):
    """For each step, the marbles that move and their direction."""

    def text(*spaces):
        return "".join(f"{chr(ord('a') + row - 1)}{diagonal}" for row, diagonal in spaces)

    for start, way in itertools.product([space for space in board if board[space] == side], WAYS):
        ray = [space for n in range(9) if (space := along(start, way, n)) in SPACES]
        run = "".join({side: "x", None: "."}.get(board.get(space), "o") for space in ray).partition(".")
        if run[0] in ("xxo", "xxxo", "xxxoo") or (run[0] in ("x", "xx", "xxx") and run[1]):
            yield text(start, ray[1]), (ray[: len(run[0])], way)
        for length, sideways in itertools.product((2, 3), WAYS if way in AXES else ()):
            line = ray[:length]
            if run[0].startswith("x" * length) and all(along(it, sideways, 1) in SPACES - board.keys() for it in line):
                yield text(start, line[-1], along(start, sideways, 1)), (line, sideways)


def play_abalone(chance):
    state, side = load("abalone").start(), "black"
    board = {space: "black" for space in SPACES if space[0] <= 2 or space in {(3, 3), (3, 4), (3, 5)}}
    board |= {(10 - row, 10 - diagonal): "white" for row, diagonal in board}
    while min(Counter(board.values()).values()) > 8:
        moves = dict(abalone_moves(board, side))
        assert steps_of(state) == sorted(moves), state
        pushes = [step for step in sorted(moves) if board[moves[step][0][-1]] != side]
        step = chance.choice(pushes if pushes and chance.random() < 0.8 else sorted(moves))
        marbles, way = moves[step]
        moved = {along(space, way, 1): board.pop(space) for space in marbles}
        board |= {space: owner for space, owner in moved.items() if space in SPACES}
        state, side = state.play(step), "white" if side == "black" else "black"
    assert state.results[side] == "loss"


def test_abalone():
    play_abalone(random.Random(0))


def play_santorini(chance):
    levels = dict.fromkeys(itertools.product(range(5), repeat=2), 0)
    starts = chance.sample(sorted(levels), 4)
    workers, state = {"white": starts[:2], "blue": starts[2:]}, load("santorini").start()
    for pair in workers.values():
        state = state.play(",".join(map(name, pair)))

    def free_beside(cell):
        near = (along(cell, way, 1) for way in DIRECTIONS)
        return [each for each in near if levels.get(each, 4) < 4 and each not in workers["white"] + workers["blue"]]

    for side in itertools.cycle(workers):
        steps = [(at, to) for at in workers[side] for to in free_beside(at) if levels[to] <= levels[at] + 1]
        if not steps:
            assert state.results[side] == "loss"
            return state.ending
        assert steps_of(state) == sorted(name(at) + name(to) for at, to in steps), state
        at, to = chance.choice(steps)
        state, workers[side][workers[side].index(at)] = state.play(name(at) + name(to)), to
        if levels[to] == 3:
            assert state.winner == side
            return state.ending
        assert steps_of(state) == sorted(map(name, free_beside(to))), state
        site = chance.choice(free_beside(to))
        state, levels[site] = state.play(name(site)), levels[site] + 1
    raise AssertionError


def test_santorini():
    assert {play_santorini(random.Random(seed)) for seed in range(15)} == {"summit", "stuck"}
