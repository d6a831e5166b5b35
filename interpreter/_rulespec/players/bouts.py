"""Short matches between two searches, to see which is the better."""

import itertools
import random
from collections.abc import Iterator

import attrs

from _rulespec.engines.simulator import LARGEST_WORTH, Stop
from _rulespec.model import Position
from _rulespec.players.search import is_open
from _rulespec.players.searcher import Searcher
from _rulespec.players.self_play import SelfPlay

MOST_TURNS, RANDOM_STEPS, TURNS_TO_TIME = 300, 2, 10
FIRST_EFFORT, MOST_ALLOWANCE = 1000, 8


@attrs.define
class Side:
    """A searcher and its effort for a step. With `seconds`, it keeps finding the effort that takes about that long.

    It then takes up to MOST_ALLOWANCE times as long, if it must to reach the effort that it `needs`.
    """

    searcher: Searcher
    effort: int = FIRST_EFFORT
    seconds: float = 0.0
    needs: int = 0

    def adjust(self) -> None:
        searcher = self.searcher
        if self.seconds and searcher.seconds_spent:
            timed = round(self.seconds * searcher.effort_spent / searcher.seconds_spent)
            self.effort = max(1, timed, min(self.needs, MOST_ALLOWANCE * timed))


def pairs_of_games(challenger: Side, holder: Side, seed: float, stop: Stop | None = None) -> Iterator[float]:
    """Plays each start twice, with every team changing sides. Yields the challenger's share of the points in each pair.

    Where the players do not win from each other, a seat's point goes to the side that made more of it.
    """
    rules, play = holder.searcher.rules, SelfPlay(holder.searcher).play
    teams = [sorted(set(rules.program.teams)).index(team) for team in rules.program.teams]
    # Chance makes each game another; and there a random opening might be the pick of a side.
    opening = RANDOM_STEPS if is_open(rules.program) else 0
    if holder.seconds:
        # A few steps of each show how fast it is.
        for side in (challenger, holder):
            play(random.Random(0), [side.effort] * len(teams), TURNS_TO_TIME, False, [side.searcher] * len(teams))
            side.adjust()
    for number in itertools.count():
        made = []
        for turn in range(2):
            sides = [holder if (team + turn) % 2 else challenger for team in teams]
            chance, seats = random.Random(f"{seed} {number}"), [side.searcher for side in sides]
            last = play(chance, [side.effort for side in sides], MOST_TURNS, False, seats, opening, stop).last
            if stop and stop():
                return
            made.append(_made_of(last))
            challenger.adjust()
            holder.adjust()
        gains = [made[team % 2][seat] - made[1 - team % 2][seat] for seat, team in enumerate(teams)]
        yield 0.5 + sum(max(-1, min(gain, 1)) for gain in gains) / len(gains) / 2


def _made_of(last: Position) -> list[float]:
    program = last.rules.program
    if program.has_payoff:
        return [last.payoffs.get(player, 0) for player in last.rules.players]
    points = [{"win": 1, "loss": 0}.get(last.results.get(player, ""), 0.5) for player in last.rules.players]
    if program.is_cooperative and program.has_hint and not any(points):
        # Of two losses, that with the higher hint came nearer to a win.
        return [last.hint(seat) - LARGEST_WORTH for seat in range(len(points))]
    return points
