"""Watches random games, to find what there is to see in a game and on what scale."""

import random
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.engines.simulator import OVER, Simulator
from _rulespec.engines.sites import OUTLINES
from _rulespec.engines.symmetries import Symmetry, symmetries
from _rulespec.model import Position, Rules

GAMES, LONGEST_GAME, STEPS_FOR_A_SWING = 16, 300, 200
# The game rests here.
REAL = 2


class Survey(NamedTuple):
    """`variety` is how many different things a cell was seen to hold, and `live` are the sites that ever changed."""

    variety: int
    outlines: int
    loses_pieces: bool
    live: set[int]
    symmetries: list[Symmetry]
    middle: float
    spread: float


def _random_game(game: Simulator, rules: Rules, seed: int, length: int) -> Iterator[None]:
    """Pauses at each state of a game, the last too."""
    chance = random.Random(seed)
    game.begin(Position.start(rules, seed).data, seed)
    game.copy(REAL, 0)
    for _ in range(length):
        yield
        count = game.list_steps(REAL, 0) if game.asked(REAL) >= 0 else 0
        if count < 1 or game.play(REAL, REAL, game.steps[chance.randrange(count)]) not in (OVER, *range(len(rules.players))):
            return


def swing_of(game: Simulator, rules: Rules) -> float:
    """Measures how far a step moves the first player's lead on the hint, when it moves it."""
    rival = min(1, len(rules.players) - 1)
    leads = [game.hint(REAL, 0) - rival * game.hint(REAL, rival) for _ in _random_game(game, rules, 0, STEPS_FOR_A_SWING)]
    swings = [abs(after - before) for before, after in zip(leads, leads[1:], strict=False) if after != before]
    return statistics.median(swings or [1]) * 1.0


def survey(game: Simulator, rules: Rules) -> Survey:
    sites, seats = game.sites, range(len(rules.players))
    seen: list[set[int]] = [set() for _ in range(sites.count)]
    samples, payoffs, loses_pieces = [], list[int](), False
    for seed in range(GAMES):
        between_turns = []
        for _ in _random_game(game, rules, seed, LONGEST_GAME):
            for seat in seats:
                changed = game.changes[: max(0, game.read(REAL, seat))]
                for at in changed if between_turns else range(seat * sites.count, (seat + 1) * sites.count):
                    seen[at % sites.count].add(game.readings[at])
                loses_pieces |= bool(between_turns) and any(not game.readings[at] for at in changed if at < sites.cells)
            if game.asked(REAL) >= 0 and game.offers_moves(REAL):
                between_turns.append(game.data(REAL))
        payoffs += (game.score(REAL, seat) for seat in seats)
        # What wins shows only in the last.
        samples += between_turns[-1:] + between_turns[seed * len(between_turns) // GAMES :][:1]
    contents = set[int]().union(*seen[: sites.cells])
    live = {site for site, readings in enumerate(seen) if len(readings) > 1}
    spread = statistics.pstdev(payoffs) or 1.0
    return Survey(max(2, len(contents)), len({it % OUTLINES for it in contents}), loses_pieces, live, symmetries(game, samples), statistics.fmean(payoffs), spread)
