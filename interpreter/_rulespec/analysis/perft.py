"""Counts the ways that a number of whole turns can be played."""

import itertools
from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from _rulespec.engines.choice import PLAIN, STEPS_WORTH_COMPILING_FOR, EngineChoice, all_cores
from _rulespec.engines.plain.perft import PlainCounter, StuckError, TooLongError
from _rulespec.model import Position
from _rulespec.model.playouts import failure_after
from rulespec.errors import PlayError, RulesError

# With fewer pieces of work than this for each core, one of them would be left waiting.
PIECES_A_CORE = 16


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
    counter = _Counter(
        position.rules.plain_engine,
        position.turns + depth,
        {"auto": STEPS_WORTH_COMPILING_FOR, "native": 0}.get(choice.engine, -1),
    )
    done = 0
    while done < len(starts):
        try:
            yield texts[done], counter.below(starts[done])
            done += 1
        except TooLongError:
            counter.steps_left = -1
            if natively := choice.compiled(partial(counter.natively, starts[done:], choice.jobs)):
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
