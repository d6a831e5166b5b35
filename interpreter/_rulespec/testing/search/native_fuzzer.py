"""Floods a game with random playouts in machine code, to reach what a few hundred games in Python never would."""

import itertools
import time
from collections.abc import Iterator
from contextlib import closing, suppress

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.playouts import Batch, DisagreementError, Playouts
from _rulespec.model.rules import Game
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
    """That many games, or else as many as WORK allows. Rules with long loops are stopped by the clock."""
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
    """Hands the first games that fail to the hunt, which judges and shrinks them like its own."""

    def __init__(self, fuzzer: Fuzzer, game: Game) -> None:
        self.fuzzer, self.game = fuzzer, game
        self.games = 0
        self.disagreement: Fault | None = None

    def run(self, choice: EngineChoice, games: int | None) -> bool:
        """False if machine code is not to be had."""
        playouts = choice.compiled(lambda: Playouts(self.game, self.fuzzer.seed, limits.TURNS, checking=True))
        if playouts is None:
            return False
        try:
            self._compare(playouts)
            self._search(playouts, games, choice.jobs)
        except DisagreementError as error:
            self.disagreement = Fault("law", Diagnostic(str(error)), AGREEMENT)
        return True

    def _compare(self, playouts: Playouts) -> None:
        states = itertools.chain.from_iterable(map(playouts.replay, range(FIRST_GAMES)))
        with suppress(RulesError):
            for _ in itertools.islice(states, STEPS_COMPARED):
                pass

    def _search(self, playouts: Playouts, games: int | None, jobs: int) -> None:
        """The failures are the first by number, so they do not depend on how the work was shared out."""
        left: list[int] = []
        for batch in batches(playouts, games, jobs, ENOUGH_GAMES):
            self.games += batch.games + len(batch.left)
            left += batch.left
            if len(left) >= FAILURES_REPLAYED:
                self.games = left[FAILURES_REPLAYED - 1] + 1
                break
        for number in left[:FAILURES_REPLAYED]:
            try:
                *_, last = playouts.replay(number)
                steps = last.steps
            except PlayError as error:
                steps = error.steps
            self.fuzzer.try_case(Case(self.fuzzer.arena.space.fixed, playouts.seed_of(number), steps))
