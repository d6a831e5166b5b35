"""Counts the ways that a number of whole turns can be played."""

import functools
import itertools
import time
from collections.abc import Generator
from contextlib import closing, suppress
from typing import NamedTuple

from _rulespec.engines.choice import PLAIN, EngineChoice, all_cores
from _rulespec.engines.plain.perft import PlainCounter, StuckError, TooLongError
from _rulespec.model import Position
from _rulespec.model.playouts import failure_after
from rulespec.errors import PlayError, RulesError

# With fewer pieces of work than this for each core, one of them would be left waiting.
PIECES_A_CORE = 16
# On `auto`: how long it counts in Python at least, and how long the rest must look, to compile or to use cached code.
SECONDS_TO_JUDGE_BY, SECONDS_WORTH_COMPILING_FOR = 0.1, 1.0
SECONDS_BEFORE_LOADING, SECONDS_WORTH_LOADING_FOR = 0.005, 0.05


class _Start(NamedTuple):
    """A position to count from, which is so many steps into its turn."""

    position: Position
    in_turn: int = 0

    def following(self) -> list["_Start"]:
        later = map(self.position.after, self.position.legal_steps())
        return [_Start(each, self.in_turn + 1 if each.turns == self.position.turns else 0) for each in later]


def divide(position: Position, depth: int, choice: EngineChoice = PLAIN) -> Generator[tuple[str, int], None, None]:
    """Yields the count behind each legal step. A game that ends on the last turn counts; an earlier end does not."""
    if not depth:
        return
    texts, starts = [step.text for step in position.legal_steps()], _Start(position).following()
    counter, started, done = _Counter(position.rules.plain_engine, position.turns + depth), time.thread_time(), 0
    is_compiled = functools.cache(counter.is_compiled)

    def is_too_long() -> bool:
        """Judges by the clock, since both engines count alike."""
        spent = time.thread_time() - started
        left = spent * (len(starts) - done) / (done + 1)
        if spent > SECONDS_TO_JUDGE_BY and left > SECONDS_WORTH_COMPILING_FOR:
            return True
        return spent > SECONDS_BEFORE_LOADING and left > SECONDS_WORTH_LOADING_FOR and is_compiled()

    counter.is_too_long = {"auto": is_too_long, "native": lambda: True}.get(choice.engine)
    while done < len(starts):
        try:
            yield texts[done], counter.below(starts[done])
            done += 1
        except TooLongError:
            counter.is_too_long = None
            if natively := choice.compiled(functools.partial(counter.natively, starts[done:], choice.jobs)):
                with closing(natively):
                    yield from zip(texts[done:], natively, strict=True)
                return


class _Counter(PlainCounter):
    """Counts from positions, so that an error can tell the steps that led to it."""

    def is_open(self, start: _Start) -> bool:
        return start.position.turns < self.last_turn and not start.position.over

    def pieces(self, start: _Start) -> list[_Start]:
        # An error is left for counting to meet, so that it is the same one however the work is shared out.
        with suppress(PlayError):
            if self.is_open(start) and start.position.turns + 1 < self.last_turn:
                return start.following()
        return [start]

    def is_compiled(self) -> bool:
        from _rulespec.engines.native.compiled import is_cached

        return is_cached(self.engine.program, "perft")

    def natively(self, starts: list[_Start], jobs: int) -> Generator[int, None, None]:
        from _rulespec.engines.native.perft import NativeCounter

        counter = NativeCounter(self.engine.program)
        is_few = len(starts) < PIECES_A_CORE * min(jobs, all_cores())
        parts = [self.pieces(start) if is_few else [start] for start in starts]
        open_states = (start.position.data for start in itertools.chain(*parts) if self.is_open(start))
        counts = counter.counts(open_states, self.last_turn, jobs)

        def count(start: _Start) -> int:
            leaves = next(counts) if self.is_open(start) else None
            return self.below(start) if leaves is None else leaves

        def totals() -> Generator[int, None, None]:
            with closing(counts):
                yield from (sum(map(count, pieces)) for pieces in parts)

        return totals()

    def below(self, start: _Start) -> int:
        try:
            return self.count(start.position.data, start.in_turn)
        except (RulesError, StuckError) as error:
            raise failure_after(start.position, self.line, error if isinstance(error, RulesError) else None) from None
