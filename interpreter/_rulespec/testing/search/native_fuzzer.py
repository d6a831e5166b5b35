"""Plays random games in machine code, to reach what a few hundred games in Python never would.

Machine code checks the invariants, but explains nothing. Say that of a million games, numbers 70,112 and 803,590
break one. It gives up on those and reports only their numbers. A game's course follows from its number, so the plain
engine plays the same steps again, and the fuzzer judges and shrinks them like its own.
"""

import itertools
import time
from collections.abc import Iterator
from contextlib import closing, suppress

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.playouts import Batch, Playouts
from _rulespec.engines.protocol import DisagreementError
from _rulespec.model import Rules
from _rulespec.model.playouts import retraced
from _rulespec.testing.search.fuzzer import MOST_GAMES, Fuzzer
from _rulespec.testing.search.tree import Case, Fault
from rulespec import limits
from rulespec.diagnostics import Diagnostic
from rulespec.errors import PlayError, RulesError

AGREEMENT = "engines"
# Turns played, times the size of the code. For most games this much takes a second or two of one core.
WORK = 250_000_000_000
MOST_SECONDS = 4
FIRST_GAMES, ENOUGH_GAMES = 32, 5_000_000
STEPS_COMPARED, FAILURES_REPLAYED = 600, 6


def is_worth_compiling(choice: EngineChoice, games: int | None) -> bool:
    return choice.engine == "native" or (choice.engine == "auto" and (games is None or games > MOST_GAMES))


def batches(playouts: Playouts, games: int | None, jobs: int, enough: int) -> Iterator[Batch]:
    """Plays that many games, or else as many as WORK allows. Rules with long loops are stopped by the clock."""
    deadline = time.process_time() + MOST_SECONDS
    first = playouts.batch(range(min(games or FIRST_GAMES, FIRST_GAMES)))
    yield first
    affordable = WORK * first.games // (playouts.code_size * max(first.turns, first.games, 1))
    total = games or min(affordable, enough)
    with closing(playouts.batches(range(FIRST_GAMES, total), jobs)) as later:
        for batch in later:
            yield batch
            if not games and time.process_time() > deadline:
                return


class NativeFuzzer:
    """Hands the first games that fail to the fuzzer."""

    def __init__(self, fuzzer: Fuzzer, rules: Rules) -> None:
        self.fuzzer, self.rules = fuzzer, rules
        self.games = 0
        self.disagreement: Fault | None = None

    def run(self, choice: EngineChoice, games: int | None) -> bool:
        """Plays the games, and tells whether machine code was to be had."""
        playouts = choice.compiled(lambda: Playouts(self.rules.program, self.fuzzer.seed, limits.TURNS, checking=True))
        if playouts is None:
            return False
        try:
            self._compare(playouts)
            self._search(playouts, games, choice.jobs)
        except DisagreementError as error:
            self.disagreement = Fault("law", Diagnostic(str(error)), AGREEMENT)
        return True

    def _compare(self, playouts: Playouts) -> None:
        positions = (each for number in range(FIRST_GAMES) for each in retraced(self.rules, playouts, number))
        with suppress(RulesError):
            for _ in itertools.islice(positions, STEPS_COMPARED):
                pass

    def _search(self, playouts: Playouts, games: int | None, jobs: int) -> None:
        """Replays the first failures by number, which do not depend on how the work was shared out."""
        left: list[int] = []
        for batch in batches(playouts, games, jobs, ENOUGH_GAMES):
            self.games += batch.games + len(batch.left)
            left += batch.left
            if len(left) >= FAILURES_REPLAYED:
                self.games = left[FAILURES_REPLAYED - 1] + 1
                break
        for number in left[:FAILURES_REPLAYED]:
            try:
                *_, last = retraced(self.rules, playouts, number)
                steps = last.history
            except PlayError as error:
                steps = error.steps
            self.fuzzer.try_case(Case(self.fuzzer.arena.space.fixed, playouts.seed_of(number), steps))
