"""Plays and scores games between two players, each a function from a state to a step or its text."""

import math
import time
from collections import Counter
from typing import NamedTuple

from _rulespec.analysis.estimates import share


class Played(NamedTuple):
    """A game as we saw it. The seconds are those of each step that had a choice."""

    result: str
    steps: tuple[str, ...]
    our_seconds: list[float]
    their_seconds: list[float]


def by_view(player):
    """Seats a player that may see only its view."""
    return lambda state: player(state.view(state.player))


def duel(state, seat, ours, theirs, max_turns=math.inf):
    """Plays on from a state, with us in the seat of that number. A game that is cut off is a draw."""
    us, our_seconds, their_seconds = state.game.players[seat], [], []
    while not state.over and state.turns < max_turns:
        step, *others = state.moves()
        if others:
            player, seconds = (ours, our_seconds) if state.player == us else (theirs, their_seconds)
            started = time.perf_counter()
            step = player(state)
            seconds.append(time.perf_counter() - started)
        state = state.play(step)
    return Played(state.results.get(us, "draw"), state.steps, our_seconds, their_seconds)


def points(played):
    """Estimates our share of the points."""
    results = Counter(game.result for game in played)
    return share(results["win"], len(played), results["draw"])


def score(played):
    """Writes our share of the points, the results, and how many of the games differed."""
    results, different = Counter(game.result for game in played), len({game.steps for game in played})
    return f"{points(played).as_share()} +{results['win']} ={results['draw']} -{results['loss']}; {different} different"
