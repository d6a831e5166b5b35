"""Watches random games, to find what there is to see in a game and on what scale."""

import random
import statistics
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from _rulespec.engines.simulator import OVER, Simulator
from _rulespec.engines.sites import OUTLINES
from _rulespec.engines.symmetries import Symmetry, symmetries
from _rulespec.model import Position, Rules
from rulespec.errors import PlayError

GAMES, LONGEST_GAME, STEPS_FOR_A_SWING = 16, 300, 200
# The game rests here.
REAL = 2


class Survey(NamedTuple):
    """`contents` are the readings that cells were seen to have, and `live` the sites that ever changed.

    It `empties` if a cell was seen to lose its piece. `middle` and `spread` are those of the scores at the end.
    """

    contents: set[int]
    live: set[int]
    empties: bool
    symmetries: list[Symmetry]
    middle: float
    spread: float

    @property
    def has_details(self) -> bool:
        """Whether pieces differ in more than their outlines."""
        return len({reading % OUTLINES for reading in self.contents}) < len(self.contents)


def _random_game(game: Simulator, rules: Rules, seed: int, length: int) -> Iterator[int]:
    """Pauses at each state of a game, the last too, and yields how many steps came before it."""
    chance = random.Random(seed)
    game.begin(Position.start(rules, seed).data, seed)
    game.copy(REAL, 0)
    for ply in range(length):
        yield ply
        count = game.list_steps(REAL, 0) if game.asked(REAL) >= 0 else 0
        following = game.play(REAL, REAL, game.steps[chance.randrange(count)]) if count > 0 else -1
        if following < 0 and following != OVER:
            return


def swing_of(game: Simulator, rules: Rules) -> float:
    """Measures how far a step moves the first player's lead on the hint, when it moves it."""
    rival, leads = min(1, len(rules.players) - 1), list[int]()
    # If the set-up goes wrong, the real game will say so.
    with suppress(PlayError):
        for _ in _random_game(game, rules, 0, STEPS_FOR_A_SWING):
            leads.append(game.hint(REAL, 0) - rival * game.hint(REAL, rival))
    return float(
        statistics.median([abs(after - before) for before, after in pairwise(leads) if after != before] or [1])
    )


def loses_pieces(game: Simulator, rules: Rules) -> bool:
    """Tells whether a player's pieces are seen to grow fewer."""
    counts = list[list[int]]()
    with suppress(PlayError):
        for _ in _random_game(game, rules, 0, STEPS_FOR_A_SWING):
            counts.append([game.pieces(REAL, seat) for seat in range(len(rules.players))])
    return any(now < was for before, after in pairwise(counts) for was, now in zip(before, after, strict=True))


def survey(game: Simulator, rules: Rules) -> Survey:
    sites, seats = game.sites, range(len(rules.players))
    seen: list[set[int]] = [set() for _ in range(sites.count)]
    samples, scores, empties = [], list[int](), False
    for seed in range(GAMES):
        between_turns = []
        for ply in _random_game(game, rules, seed, LONGEST_GAME):
            for seat in seats:
                changed = game.changes[: max(0, game.read(REAL, seat))]
                for at in changed if ply else range(seat * sites.count, (seat + 1) * sites.count):
                    seen[at % sites.count].add(game.readings[at])
                    empties |= ply > 0 and at < sites.cells and not game.readings[at]
            if game.asked(REAL) >= 0 and game.offers_moves(REAL):
                between_turns.append(game.data(REAL))
        scores += (game.score(REAL, seat) for seat in seats)
        # What wins shows only in the last.
        samples += between_turns[-1:] + between_turns[seed * len(between_turns) // GAMES :][:1]
    contents = set[int]().union(*seen[: sites.cells])
    live = {site for site, readings in enumerate(seen) if len(readings) > 1}
    scale = statistics.fmean(scores), statistics.pstdev(scores) or 1.0
    return Survey(contents, live, empties, symmetries(game, samples), *scale)
