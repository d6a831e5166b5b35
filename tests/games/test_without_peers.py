"""Games that OpenSpiel lacks, in lockstep with their rules in plain Python."""

import itertools
import math
import random
import re
from collections import Counter

from tests.games.library import load

DIRECTIONS = [step for step in itertools.product((-1, 0, 1), repeat=2) if step != (0, 0)]
SIDES = [step for step in DIRECTIONS if 0 in step]
CORNERS = [step for step in DIRECTIONS if 0 not in step]
THRONE = 3, 3
REFUGES = {(0, 0), (0, 6), (6, 0), (6, 6)}


def name(cell):
    return f"{chr(ord('a') + cell[0])}{cell[1] + 1}"


def along(cell, direction, distance):
    return cell[0] + direction[0] * distance, cell[1] + direction[1] * distance


def steps_of(state):
    return sorted(map(str, state.moves()))


def play_pente(chance):
    state, stones, pairs = load("pente", size=7).start(), {}, Counter()
    cells = list(itertools.product(range(7), repeat=2))
    for mover, enemy in itertools.cycle([("white", "black"), ("black", "white")]):
        legal = [cell for cell in cells if cell not in stones] if stones else [(3, 3)]
        assert steps_of(state) == sorted(map(name, legal)), state
        cell = chance.choice(legal)
        state, stones[cell] = state.play(name(cell)), mover
        for direction in DIRECTIONS:
            line = [along(cell, direction, distance) for distance in (1, 2, 3)]
            if [stones.get(each) for each in line] == [enemy, enemy, mover]:
                del stones[line[0]], stones[line[1]]
                pairs[mover] += 1
        lines = itertools.product(stones, DIRECTIONS)
        has_five = any(all(stones.get(along(start, way, n)) == mover for n in range(5)) for start, way in lines)
        if has_five or pairs[mover] >= 5 or len(stones) == len(cells):
            assert (state.over, state.winner) == (True, mover if has_five or pairs[mover] >= 5 else None)
            return state.ending
    raise AssertionError


def test_pente():
    endings = {play_pente(random.Random(seed)) for seed in range(50)}
    assert endings >= {"five_in_a_row", "five_pairs"}


def test_peg_solitaire():
    holes = {cell for cell in itertools.product(range(7), repeat=2) if {2, 3, 4} & set(cell)}
    for seed in range(40):
        chance, state, pegs = random.Random(seed), load("peg_solitaire").start(), holes - {(3, 3)}
        while True:
            lines = [[along(peg, side, distance) for distance in range(3)] for peg in pegs for side in SIDES]
            hops = {name(a) + name(c): {a, b, c} for a, b, c in lines if b in pegs and c in holes - pegs}
            assert steps_of(state) == sorted(hops), state
            if not hops:
                break
            step = chance.choice(sorted(hops))
            state, pegs = state.play(step), pegs ^ hops[step]
        assert state.results == {"solver": "win" if pegs == {(3, 3)} else "loss"}


def capture_routes(filled, flies, enemies, cell, taken=()):
    """Every way to go on capturing from a cell in international draughts, as (landing cells, cells taken)."""
    routes = []
    for way in CORNERS:
        ray = [each for n in range(1, 10 if flies else 3) if set(each := along(cell, way, n)) <= set(range(10))]
        rest = list(itertools.dropwhile(lambda each: flies and each not in filled, ray))
        if rest and rest[0] in enemies and rest[0] not in taken:
            for landing in itertools.takewhile(lambda each: each not in filled, rest[1:]):
                onward = capture_routes(filled, flies, enemies, landing, (*taken, rest[0]))
                routes += [((landing, *landings), cells) for landings, cells in onward]
    return routes or [((), taken)]


def draughts_turns(board, side):
    """The cells that each legal turn visits, and those that it takes. `board` holds (side, is a king)."""
    enemies, captures, walks = {cell for cell in board if board[cell][0] != side}, {}, {}
    for cell in board.keys() - enemies:
        is_king = board[cell][1]
        for landings, taken in capture_routes(board.keys() - {cell}, is_king, enemies, cell):
            captures[cell, *landings] = taken
        for way in CORNERS if is_king else [(-1, side), (1, side)]:
            ray = (along(cell, way, n) for n in range(1, 10 if is_king else 2))
            for to in itertools.takewhile(lambda each: each not in board and set(each) <= set(range(10)), ray):
                walks[cell, to] = ()
    most = max(map(len, captures.values()), default=0)
    return {route: taken for route, taken in captures.items() if len(taken) == most} if most else walks


def moves_allowed(board):
    """The FMJD's limit for each side, if this is a small ending."""
    weak, strong = sorted(([is_king for each, is_king in board.values() if each == side] for side in (1, -1)), key=len)
    return {1: 5, 2: 5, 3: 16}.get(len(strong)) if weak == [True] and any(strong) else None


def test_international_draughts():
    dark = [cell for cell in itertools.product(range(10), repeat=2) if sum(cell) % 2 == 0]
    ended_small = 0
    for seed in range(150):
        chance, side = random.Random(seed), 1
        board = {cell: (1 if cell[1] < 4 else -1, False) for cell in dark if cell[1] not in (4, 5)}
        if seed >= 10:
            few = zip(chance.sample([cell for cell in dark if 0 < cell[1] < 9], 5), "BWwWb", strict=True)
            board = {cell: (1 if letter in "Ww" else -1, letter.isupper()) for cell, letter in few}
        letters = {(1, False): "w", (1, True): "W", (-1, False): "b", (-1, True): "B", None: "."}
        rows = "/".join("".join(letters[board.get((x, y))] for x in range(10)) for y in reversed(range(10)))
        state = load("international_draughts").position(re.sub(r"\.+", lambda run: str(len(run[0])), rows) + " white")
        left = math.inf
        stood, quiet = Counter([(frozenset(board.items()), side)]), 0
        while (turns := draughts_turns(board, side)) and max(stood.values()) < 3 and quiet < 50 and left:
            route = chance.choice(sorted(turns))
            for done, upto in [(0, 2), *((n, n + 1) for n in range(2, len(route)))]:
                steps = {"".join(map(name, each[done:upto])) for each in turns if each[:done] == route[:done]}
                assert steps_of(state) == sorted(steps), state
                state = state.play("".join(map(name, route[done:upto])))
            is_king = board.pop(route[0])[1]
            board = {cell: piece for cell, piece in board.items() if cell not in turns[route]}
            board[route[-1]] = side, is_king or route[-1][1] == (9 if side == 1 else 0)
            side, quiet = -side, quiet + 1 if is_king and not turns[route] else 0
            stood[frozenset(board.items()), side] += 1
            left = min(left - 1, 2 * moves_allowed(board)) if moves_allowed(board) else math.inf
        ended_small += not left
        assert (state.over, state.winner) == (True, None if turns else "black" if side == 1 else "white")
    assert ended_small > 10


def test_exactly_five_gomoku():
    longest, cells = 0, list(itertools.product(range(7), repeat=2))
    for seed in range(60):
        state, stones = load("exact_gomoku", size=7).start(), {}
        for cell in random.Random(seed).sample(cells, len(cells)):
            mover = stones[cell] = state.player
            state = state.play(name(cell))
            rays = [[stones.get(along(cell, way, n)) == mover for n in range(8)].index(False) for way in DIRECTIONS]
            lengths = {one + other - 1 for one, other in zip(rays, reversed(rays), strict=True)}
            assert state.winner == (mover if 5 in lengths else None)
            longest = max(longest, *lengths)
            if state.over:
                break
    assert longest > 5


def test_superko_forbids_just_the_boards_that_have_stood():
    forbidden = 0
    for seed in range(40):
        chance, plain, ours = random.Random(seed), load("go", size=2).start(), load("superko_go", size=2).start()
        boards = {plain.text().split()[0]}
        while not ours.over:
            fresh = [
                step for step in steps_of(plain) if step == "pass" or plain.play(step).text().split()[0] not in boards
            ]
            assert steps_of(ours) == fresh
            forbidden += len(plain.moves()) - len(fresh)
            step = chance.choice(fresh[:-1] * 5 + ["pass"])
            plain, ours = plain.play(step), ours.play(step)
            boards.add(plain.text().split()[0])
    assert forbidden > 10


def brandubh_slides(board, side):
    for cell in (cell for cell in board if board[cell] in side):
        for way in SIDES:
            ray = (along(cell, way, n) for n in range(1, 7))
            for to in itertools.takewhile(lambda each: each not in board and set(each) <= set(range(7)), ray):
                if to != THRONE and (board[cell] == "K" or to not in REFUGES):
                    yield name(cell) + name(to), (cell, to)


def brandubh_victims(board, side, cell):
    hostile = {each for each in board if board[each] in side} | REFUGES | ({THRONE} - board.keys())
    for way in SIDES:
        victim = along(cell, way, 1)
        if victim in board and board[victim] not in side:
            around = {along(victim, each, 1) for each in SIDES}
            is_guarded = board[victim] == "K" and THRONE in around | {victim}
            if (around if is_guarded else {along(cell, way, 2)}) <= hostile:
                yield victim


def test_brandubh():
    endings = set()
    for seed in range(40):
        chance, state, side = random.Random(seed), load("brandubh").start(), "a"
        board = {along(THRONE, way, n): "Kdaa"[n] for way in SIDES for n in range(4)}
        while not state.over:
            slides = dict(brandubh_slides(board, side))
            assert steps_of(state) == sorted(slides), state
            step = chance.choice(sorted(slides))
            (cell, to), state = slides[step], state.play(step)
            board[to] = board.pop(cell)
            for victim in list(brandubh_victims(board, side, to)):
                del board[victim]
            side = "dK" if side == "a" else "a"
            assert (state.ending == "escaped") == (to in REFUGES)
            assert (state.ending == "king_taken") == ("K" not in board.values())
        endings.add((state.ending, state.winner))
    assert endings >= {("escaped", "defenders"), ("king_taken", "attackers")}
