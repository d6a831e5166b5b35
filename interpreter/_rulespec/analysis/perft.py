"""Counts the ways that a number of whole turns can be played."""

import itertools
from collections.abc import Generator, Iterator
from contextlib import closing

from _rulespec.engines.choice import PLAIN, STEPS_WORTH_COMPILING_FOR, EngineChoice
from _rulespec.engines.plain.perft import PlainCounter, StuckError, TooLongError
from _rulespec.model import Position
from rulespec.errors import RulesError

# With fewer pieces of work than this for each core, one of them would be left waiting.
PIECES_A_CORE = 16


def divide(position: Position, depth: int, choice: EngineChoice = PLAIN) -> Generator[tuple[str, int], None, None]:
    """Yields the count behind each legal step. A game that ends on the last turn counts; an earlier end does not."""
    waiting = [(step.text, position.after(step)) for step in (position.legal_steps() if depth else ())]
    counter = _Counter(
        position.rules.plain_engine,
        position.turns + depth,
        {"auto": STEPS_WORTH_COMPILING_FOR, "native": 0}.get(choice.engine, -1),
    )
    while waiting:
        step, after = waiting[0]
        try:
            yield step, counter.below(after)
            del waiting[0]
        except TooLongError:
            counter.steps_left = -1
            if natively := choice.compiled(lambda: counter.natively(waiting, choice.jobs)):
                yield from natively
                return


class _Counter(PlainCounter):
    """Counts from positions, so that an error can tell the steps that led to it."""

    def is_open(self, position: Position) -> bool:
        return position.turns < self.last_turn and not position.over

    def following(self, position: Position) -> list[Position]:
        return [position.after(step) for step in position.legal_steps()] if self.is_open(position) else []

    def natively(self, steps: list[tuple[str, Position]], jobs: int) -> Iterator[tuple[str, int]]:
        from _rulespec.engines.native.perft import NativeCounter

        counter = NativeCounter(self.engine.program)
        parts = [[position] for _, position in steps]
        if len(steps) < PIECES_A_CORE * jobs:
            parts = [(each.turns + 1 < self.last_turn and self.following(each)) or [each] for _, each in steps]
        open_states = (position.data for position in itertools.chain(*parts) if self.is_open(position))
        counts = counter.counts(open_states, self.last_turn, jobs)

        def count(position: Position) -> int:
            leaves = next(counts) if self.is_open(position) else None
            return self.below(position) if leaves is None else leaves

        def totals() -> Iterator[tuple[str, int]]:
            with closing(counts):
                for (step, _), positions in zip(steps, parts, strict=True):
                    yield step, sum(map(count, positions))

        return totals()

    def below(self, position: Position) -> int:
        try:
            return self.count(position.data)
        except (RulesError, StuckError):
            # Slowly this time, with positions that know the steps that led to them.
            pending = [position]
            while pending:
                pending += self.following(pending.pop())
            raise
