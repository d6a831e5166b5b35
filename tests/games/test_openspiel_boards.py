"""Random games in lockstep with OpenSpiel, where its actions or its endings differ in form from ours."""

import random
import re
from collections import Counter
from collections.abc import Callable
from string import ascii_lowercase
from typing import NamedTuple

import pytest

from tests.games.library import load

pyspiel = pytest.importorskip("pyspiel")


def texts(theirs):
    return {action: theirs.action_to_string(action) for action in theirs.legal_actions()}


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def cell(column, row):
    return f"{ascii_lowercase[column]}{row + 1}"


def renamed(rename):
    return lambda theirs: {rename(text): [action] for action, text in texts(theirs).items()}


def two_actions(theirs, write):
    """Where two of their actions make one step of ours."""
    return {write(a, b): [a, b] for a in theirs.legal_actions() for b in theirs.child(a).legal_actions()}


def quoridor(size):
    """Their first player starts on the highest row. A wall is named by the lower of its two rows."""

    def upside_down(text):
        column, row, way = re.fullmatch(r"(\D)(\d+)(\D?)", text).groups()
        return f"{column}{size + (not way) - int(row)}{way}"

    return renamed(upside_down)


def dots_and_boxes(wide, high):
    def side(text):
        _, row, column = numbers(text)
        if "h" in text:
            return f"{cell(column, row - 1)}n" if row else f"{cell(column, 0)}s"
        return f"{cell(column - 1, row)}e" if column else f"{cell(0, row)}w"

    return Pairing(
        f"dots_and_boxes(num_cols={wide},num_rows={high})",
        "dots_and_boxes",
        {"wide": wide, "high": high},
        20,
        renamed(side),
    )


def amazons(theirs):
    def square(action):
        return cell(action % 10, 9 - action // 10)

    if len(theirs.history()) % 3:
        return {square(action): [action] for action in theirs.legal_actions()}
    return two_actions(theirs, lambda start, end: square(start) + square(end))


def ultimate_tic_tac_toe(theirs):
    def square(board, action):
        return cell(board % 3 * 3 + action % 3, board // 3 * 3 + action // 3)

    if "Forced board: any" in str(theirs):
        return two_actions(theirs, square)
    return {square(numbers(text)[0], action): [action] for action, text in texts(theirs).items()}


def iccs(text):
    row, column, to_row, to_column = numbers(text)
    return f"{ascii_lowercase[column]}{9 - row}{ascii_lowercase[to_column]}{9 - to_row}"


HIVE_SIDE, HIVE_CENTRE = 24, (12, 12)
# How the Universal Hive Protocol marks a cell beside a bug, or on top of it.
HIVE_MARKS = {"./": (0, 1), ".-": (1, 0), ".\\": (1, -1), "/.": (0, -1), "-.": (-1, 0), "\\.": (-1, 1), ".": (0, 0)}


def hive_move(text, bugs):
    """The bug that moves, and where to. `bugs` says where each stands."""
    bug, _, target = text.partition(" ")
    if not target:
        return bug, HIVE_CENTRE
    other = target.strip("/-\\")
    return bug, tuple(
        (a + b) % HIVE_SIDE for a, b in zip(bugs[other], HIVE_MARKS[target.replace(other, ".")], strict=True)
    )


def hive(theirs):
    """They have an action for each bug in hand and each neighbour of the cell, where we have one step."""
    bugs = {}
    for text in str(theirs).split(";")[3:]:
        if text not in ("", "pass"):
            bugs.update([hive_move(text, bugs)])

    def step(text):
        if text == "pass":
            return text
        bug, to = hive_move(text, bugs)
        return (cell(*bugs[bug]) if bug in bugs else bug[1]) + cell(*to)

    return renamed(step)(theirs)


def at_random(chance, _ours, steps):
    return chance.choice(steps)


def at_the_queen(chance, ours, steps):
    """Often moves a bug next to a queen, since bugs that wander at random seldom end a game.

    Black's queen waits for white's: OpenSpiel lets bugs split the hive until white's queen is out.
    """
    grid = [(column, row) for column in range(HIVE_SIDE) for row in range(HIVE_SIDE)]
    queens = [at for at in grid if (piece := ours.piece_at(cell(*at))) and piece.kind == "queen"]
    if ours.player == "black" and not queens:
        steps = [step for step in steps if not step.startswith("Q")]
    near = {cell((a + x) % HIVE_SIDE, (b + y) % HIVE_SIDE) for a, b in queens for x, y in HIVE_MARKS.values()}
    closing = [step for step in steps if [at in near for at in re.findall(r"[a-z]\d+", step)] == [False, True]]
    return chance.choice(closing if closing and chance.random() < 0.5 else steps)


def never(_ours, _theirs):
    return False


def is_drawn_by_them(_ours, theirs):
    """They cut a long game short."""
    return (
        theirs.is_terminal()
        and not any(theirs.returns())
        and theirs.move_number() >= theirs.get_game().max_game_length()
    )


def has_a_king_entered(ours, theirs):
    """They have rules for an impasse, which need a king in the far camp."""
    ranks = str(theirs).split()[0].split("/")
    return not ours.over and ("K" in "".join(ranks[:3]) or "k" in "".join(ranks[6:]))


class Pairing(NamedTuple):
    """`steps` gives their actions for each step of ours. `excused` tells whether the endings may differ."""

    theirs: str
    ours: str
    options: dict
    games: int
    steps: Callable = renamed(str)
    excused: Callable = never
    pick: Callable = at_random


PAIRINGS = [
    *(
        Pairing(
            f"quoridor(board_size={size},wall_count={walls})",
            "quoridor",
            {"size": size, "walls_each": walls},
            games,
            quoridor(size),
            is_drawn_by_them,
        )
        for size, walls, games in [(3, 1, 30), (4, 3, 15), (5, 5, 10), (9, 10, 2)]
    ),
    Pairing(
        "hive(board_size=14,uses_ladybug=false,uses_mosquito=false,uses_pillbug=false)",
        "hive",
        {},
        2,
        hive,
        lambda ours, theirs: ours.ending == "repeated" or is_drawn_by_them(ours, theirs),
        at_the_queen,
    ),
    dots_and_boxes(2, 2),
    dots_and_boxes(4, 3),
    Pairing("oware", "oware", {}, 30),
    Pairing("amazons", "amazons", {}, 5, amazons),
    Pairing("lines_of_action", "lines_of_action", {}, 1, renamed(lambda text: text[:2] + text[3:])),
    Pairing("ultimate_tic_tac_toe", "ultimate_tic_tac_toe", {}, 30, ultimate_tic_tac_toe),
    Pairing("xiangqi", "xiangqi", {}, 1, renamed(iccs), lambda ours, _: ours.ending == "perpetual_check"),
    Pairing("shogi", "shogi", {}, 1, excused=has_a_king_entered),
]

SLOW = {"xiangqi", "shogi"}


def results(theirs):
    return ["win" if payoff > 0 else "loss" if payoff < 0 else "draw" for payoff in theirs.returns()]


def play_in_lockstep(pairing, seed):
    chance, theirs = random.Random(seed), pyspiel.load_game(pairing.theirs).new_initial_state()
    ours = load(pairing.ours, **pairing.options).start()
    while not (ours.over or theirs.is_terminal()):
        steps = pairing.steps(theirs)
        assert ours.player == ours.game.players[theirs.current_player()], ours.steps
        assert sorted(map(str, ours.moves())) == sorted(steps), ours.steps
        step = pairing.pick(chance, ours, sorted(steps))
        ours = ours.play(step)
        for action in steps[step]:
            theirs.apply_action(action)
    if not pairing.excused(ours, theirs):
        assert (ours.over, theirs.is_terminal()) == (True, True), ours.steps
        assert list(ours.results.values()) == results(theirs), ours.steps
    return ours


@pytest.mark.parametrize(
    "pairing",
    [pytest.param(each, id=each.theirs, marks=pytest.mark.slow if each.ours in SLOW else ()) for each in PAIRINGS],
)
def test_lockstep(pairing):
    for seed in range(pairing.games):
        play_in_lockstep(pairing, seed)


BAR = 25
# The number by which white counts each cell of our board, row by row. Black's are the same with the rows exchanged.
WHITE_POINTS = [[*range(13, 19), BAR, *range(19, 25), 0], [*range(12, 6, -1), BAR, *range(6, 0, -1), 0]]


def our_men(ours):
    """Each side's men that are not borne off, by its own count."""
    men = Counter()
    for row, text in enumerate(ours.text().split()[0].split("/")):
        stacks = [
            each
            for part in re.findall(r"\[\w+]|\d+|\w", text)
            for each in ([""] * int(part) if part.isdigit() else [part])
        ]
        for column, stack in enumerate(stacks):
            men[0, WHITE_POINTS[row][column]] += stack.count("x")
            men[1, WHITE_POINTS[1 - row][column]] += stack.count("o")
    return frozenset(((side, point), n) for (side, point), n in men.items() if n and point)


def their_men(theirs):
    bar = re.search(r"Bar:(.*)", str(theirs))[1]
    men = {(side, at + 1 if side else 24 - at): theirs.board(side, at) for side in (0, 1) for at in range(24)}
    men |= {(0, BAR): bar.count("x"), (1, BAR): bar.count("o")}
    return frozenset((place, n) for place, n in men.items() if n)


def our_turns(ours):
    """A state for each position that a whole turn can reach."""
    ended, pending = {}, [ours]
    while pending:
        onward = [state.play(step) for state in pending for step in state.moves()]
        ended |= {our_men(state): state for state in onward if state.turns > ours.turns}
        pending = list({state.text(): state for state in onward if state.turns == ours.turns}.values())
    return ended


def their_turns(theirs):
    """They play a double as two actions."""
    ended = {}
    for child in map(theirs.child, theirs.legal_actions()):
        ended |= their_turns(child) if child.current_player() == theirs.current_player() else {their_men(child): child}
    return ended


def play_backgammon(seed):
    chance, ours = random.Random(seed), load("backgammon").start(seed)
    theirs = pyspiel.load_game("backgammon").new_initial_state()
    while not ours.over:
        mover, dice = ours.game.players.index(ours.player), set(ours.variables["dice"])
        rolls = [(theirs.child(action), text) for action, text in texts(theirs).items()]
        theirs = next(it for it, text in rolls if {*map(int, text[-3:-1])} == dice and it.current_player() == mover)
        our_ends, their_ends = our_turns(ours), their_turns(theirs)
        assert our_ends.keys() == their_ends.keys(), ours.text()
        men = chance.choice(list(our_ends))
        ours, theirs = our_ends[men], their_ends[men]
    assert list(ours.results.values()) == results(theirs), ours.steps
    return ours


@pytest.mark.slow
def test_whole_turns_of_backgammon_reach_the_same_positions():
    play_backgammon(0)
