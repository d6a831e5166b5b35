"""Counts the ways that a number of whole turns can be played."""

import itertools
from collections.abc import Generator, Iterator
from contextlib import closing

from _rulespec.engines.choice import PLAIN, STEPS_WORTH_COMPILING_FOR, EngineChoice
from _rulespec.engines.plain.runtime import Data
from _rulespec.model.position import State
from rulespec.errors import RulesError
from rulespec.lowering.flow import is_one_step
from rulespec.program import code
from rulespec.program.components import RESTING_AT, TURNS

# With fewer pieces of work than this for each core, one of them would be left waiting.
PIECES_A_CORE = 16


def perft(state: State, depth: int, choice: EngineChoice = PLAIN) -> int:
    """A game that ends on the last turn counts once; one that ended earlier, not at all."""
    return sum(count for _, count in divide(state, depth, choice)) if depth else 1


def divide(state: State, depth: int, choice: EngineChoice = PLAIN) -> Generator[tuple[str, int], None, None]:
    """The count behind each legal step."""
    waiting = [(str(move), state._after(move)) for move in (state.moves() if depth else ())]
    counter = _Counter(state, state.turns + depth)
    counter.steps_left = {"auto": STEPS_WORTH_COMPILING_FOR, "native": 0}.get(choice.engine, -1)
    while waiting:
        step, after = waiting[0]
        try:
            yield step, counter.below(after)
            del waiting[0]
        except _TooLong:
            counter.steps_left = -1
            if natively := choice.compiled(lambda: counter.natively(waiting, choice.jobs)):
                yield from natively
                return


class _Counter:
    """With `steps_left` below 0, it counts for as long as it takes."""

    def __init__(self, root: State, last_turn: int) -> None:
        self.engine, self.last_turn, self.steps_left = root.game._plain_engine, last_turn, -1
        self.is_whole_turn = [is_one_step(move.procedure) for move in self.engine.program.moves]

    def is_open(self, state: State) -> bool:
        return state.turns < self.last_turn and not state.over

    def following(self, state: State) -> list[State]:
        return [state._after(move) for move in state.moves()] if self.is_open(state) else []

    def natively(self, steps: list[tuple[str, State]], jobs: int) -> Iterator[tuple[str, int]]:
        from _rulespec.engines.native.perft import Counter

        counter = Counter(self.engine.program)
        parts = [[state] for _, state in steps]
        if len(steps) < PIECES_A_CORE * jobs:
            parts = [(state.turns + 1 < self.last_turn and self.following(state)) or [state] for _, state in steps]
        open_states = (state._data for state in itertools.chain(*parts) if self.is_open(state))
        counts = counter.counts(open_states, self.last_turn, jobs)

        def count(state: State) -> int:
            leaves = next(counts) if self.is_open(state) else None
            return self.below(state) if leaves is None else leaves

        def totals() -> Iterator[tuple[str, int]]:
            with closing(counts):
                for (step, _), states in zip(steps, parts, strict=True):
                    yield step, sum(map(count, states))

        return totals()

    def below(self, state: State) -> int:
        try:
            return self.count(state._data)
        except (RulesError, _Stuck):
            # Slowly this time, with states that know the steps that led to them.
            pending = [state]
            while pending:
                pending += self.following(pending.pop())
            raise

    def count(self, start: Data) -> int:
        """Like machine code, it counts a last turn of one step without playing it, so both meet the same errors."""
        engine, leaves, pending = self.engine, 0, [start]
        while pending:
            if self.steps_left == 0:
                raise _TooLong
            self.steps_left -= 1
            data = pending.pop()
            if data[TURNS] >= self.last_turn:
                leaves += 1
            elif action := engine.nodes[data[RESTING_AT]].action:
                candidates = engine.candidates(data)
                if not candidates:
                    raise _Stuck
                if data[TURNS] + 1 == self.last_turn and isinstance(action, code.Turn):
                    longer = [candidate for candidate in candidates if not self.is_whole_turn[candidate[1]]]
                    leaves, candidates = leaves + len(candidates) - len(longer), longer
                pending += [engine.play(data, candidate) for candidate in candidates]
        return leaves


class _Stuck(Exception):
    pass


class _TooLong(Exception):
    pass
