"""Measures random play under one set of rules: who wins, with what score, and after how long."""

import contextlib
import random
import time
from collections.abc import Iterable, Iterator

import attrs

from _rulespec.analysis.estimates import Estimate, share, signed_mean
from _rulespec.analysis.tallies import Tally
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.playouts import Batch, Playouts
from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Position, Rules
from _rulespec.model.state_diff import first_terms
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.options import Editions
from _rulespec.testing.search.searching import is_worth_compiling
from rulespec import limits
from rulespec.errors import RulesError

PLAIN_EFFORT, PLAIN_GAMES = 4 * SECOND, 2000
# Turns played, times the size of the code. For most games this much takes a second or two of one core.
NATIVE_WORK, MOST_SECONDS = 250_000_000_000, 4
FIRST_GAMES, NATIVE_GAMES = 32, 50_000
# Machine code adds up no scores, so the last positions of some of its games are fetched and scored in Python.
SCORED_GAMES, SCORED_TURNS = 2000, 50_000


@attrs.frozen
class Sample:
    """The share of each outcome, in which a shared win counts for each winner; and the mean length and scores."""

    games: int
    shares: dict[str, Estimate]
    means: dict[str, Estimate]

    @property
    def measures(self) -> dict[str, Estimate]:
        return self.shares | self.means


def sample(rules: Rules, games: int | None, seed: int, choice: EngineChoice) -> Sample:
    """Plays that many random games, or else as many as a fixed amount of work allows."""
    native = _native_sample(rules, games, seed, choice) if is_worth_compiling(choice, games) else None
    return native or _plain_sample(rules, games, seed)


def _measured(tally: Tally, scores: Iterable[dict[str, int] | None]) -> Sample:
    outcomes = {f"{player} wins": wins for player, wins in tally.wins.items()}
    outcomes |= {"draws": tally.draws, "unfinished": tally.unfinished}
    shares = {label: share(count, tally.games) for label, count in outcomes.items()}
    scored = list(filter(None, scores))
    means = {f"{player} score": _mean([each[player] for each in scored]) for player in tally.wins if scored}
    return Sample(tally.games, shares, means | {"turns": tally.length})


def _mean(values: list[int]) -> Estimate:
    return signed_mean(sum(values), sum(value * value for value in values), len(values))


def _native_sample(rules: Rules, games: int | None, seed: int, choice: EngineChoice) -> Sample | None:
    """Gives None if any game breaks down, as only the plain engine can say how far it came."""
    has_score, tally = bool(rules.program.score), Tally.of(rules)
    playouts = choice.compiled(lambda: Playouts(rules.program, seed, limits.TURNS, traced=has_score, is_hasty=True))
    if not playouts:
        return None
    for batch in _batches(playouts, games, choice.jobs):
        if batch.left:
            return None
        tally.add_batch(batch)
    scored = min(tally.games, SCORED_GAMES, 1 + SCORED_TURNS * tally.games // (tally.turns + 1))
    lasts = (playouts.trace(number).last for number in range(scored if has_score else 0))
    positions = (Position(rules, last) for last in lasts if last)
    return _measured(tally, (first_terms(position) for position in positions if position.over))


def _batches(playouts: Playouts, games: int | None, jobs: int) -> Iterator[Batch]:
    """Plays that many games, or else as many as the work allows. Rules with long loops are stopped by the clock."""
    deadline = time.process_time() + MOST_SECONDS
    first = playouts.batch(range(min(games or FIRST_GAMES, FIRST_GAMES)))
    yield first
    affordable = NATIVE_WORK * first.games // (playouts.code_size * max(first.turns, first.games, 1))
    total = games or min(affordable, NATIVE_GAMES)
    with contextlib.closing(playouts.batches(range(FIRST_GAMES, total), jobs)) as later:
        for batch in later:
            yield batch
            if not games and time.process_time() > deadline:
                return


def _plain_sample(rules: Rules, games: int | None, seed: int) -> Sample:
    meter, tally, scores = Meter(), Tally.of(rules), []
    watched, allowance = Editions(rules, meter).get(rules.chosen), Allowance(meter, PLAIN_EFFORT)
    while tally.games < (games or PLAIN_GAMES) and (games or allowance):
        if last := _random_game(watched, random.Random(f"{seed} {tally.games}"), Allowance(meter, PLAIN_EFFORT)):
            tally.add(last)
            scores.append(first_terms(last) if last.over else None)
        else:
            tally.games, tally.unfinished = tally.games + 1, tally.unfinished + 1
    return _measured(tally, scores)


def _random_game(rules: Rules, chance: random.Random, allowance: Allowance) -> Position | None:
    """Plays at random, and gives the last good position. A game that breaks down is unfinished."""
    position = None
    with contextlib.suppress(RulesError):
        position = Position.set_up(rules, chance.getrandbits(32))
        while not position.over and position.turns < limits.TURNS and allowance and (ways := position.candidates()):
            position = position.successor(chance.choice(ways))
    return position
