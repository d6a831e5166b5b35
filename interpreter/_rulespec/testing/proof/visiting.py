"""Settles invariants by visiting every state that play can reach, with every outcome of chance."""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from _rulespec.engines.symbolic import reading
from _rulespec.engines.symbolic.outcomes import EveryOutcome
from _rulespec.model import Position, Rules
from _rulespec.model.events import breach_of, with_turn_ends
from _rulespec.testing.proof.verdicts import PROVED, UNKNOWN, Replayer, Verdict
from _rulespec.testing.proof.walk import walk
from rulespec.diagnostics import counted
from rulespec.errors import RulesError
from rulespec.program.game import Invariant

# Memory bounds the walk: this many slots of states take about a gigabyte.
MOST_SLOTS = 30_000_000
SEEDS_TRIED = 2000
SEE_TEST = "; `rulespec test` shows how"


class Visit(NamedTuple):
    """A position, the one in which its turn `began` if it is within a turn, and the steps to it as nested pairs."""

    position: Position
    began: Position | None = None
    trail: tuple[object, ...] = ()


class _Stop(Exception):
    """The time is up, or no invariant is left to check."""


def visit(
    rules: Rules, invariants: Sequence[Invariant], deadline: float, is_wanted: Callable[[str], bool], foresight: int
) -> dict[str, Verdict]:
    """Gives a verdict on each invariant that it settles, or that it knows cannot be proved."""
    if not invariants:
        return {}
    visitor = _Visitor(rules, invariants, deadline, is_wanted)
    with contextlib.suppress(OverflowError, _Stop):
        if walk(visitor.starts(), visitor.following, visitor.key, visitor.most_states, foresight):
            reason = f"in all {visitor.visited:,} states" if visitor.visited > 1 else "in the only state"
            reason += f", but some games stop with an error{SEE_TEST}" * visitor.has_errors
            visitor.verdicts |= {each.name: Verdict(each.name, PROVED, reason) for each in visitor.open}
    return visitor.verdicts


class _Visitor:
    """Checks the invariants just where `rulespec test` does."""

    def __init__(
        self, rules: Rules, invariants: Sequence[Invariant], deadline: float, is_wanted: Callable[[str], bool]
    ) -> None:
        self.is_wanted, self.has_errors = is_wanted, False
        self.engine = EveryOutcome(rules.program)
        self.rules, self.replayer, self.deadline = rules.on(self.engine), Replayer(rules), deadline
        self.open, self.verdicts, self.visited = list(invariants), dict[str, Verdict](), 0
        self.most_states = MOST_SLOTS // (rules.components.size + 40)
        self.reads_turns = any(map(reading.reads_turns, invariants))
        self.looks_back = any(map(reading.looks_back, invariants))

    def key(self, visit: Visit) -> Hashable:
        positions = (visit.position, visit.began) if visit.began and self.looks_back else (visit.position,)
        return tuple((each.key(), self.reads_turns and each.turns) for each in positions)

    def starts(self) -> Iterator[Visit]:
        for start in self.engine.outcomes(lambda: Position.set_up(self.rules, 0), self.most_states):
            self.keep_time()
            if start:
                self.check_end(start, start, ())
                yield Visit(start)

    def following(self, visit: Visit) -> Iterator[Visit]:
        self.keep_time()
        self.visited += 1
        position, began = visit.position, visit.began or visit.position
        try:
            steps = self.rules.namer.legal(position.data)
        except RulesError:
            self.has_errors = True
            return
        for step in steps:
            for outcome in self.engine.outcomes(functools.partial(with_turn_ends, position, step), self.most_states):
                self.keep_time()
                self.has_errors |= not outcome
                if outcome:
                    (onward, turn_ends), trail = outcome, (visit.trail, step.text)
                    for end in turn_ends:
                        for invariant in [each for each in self.open if end.move in each.moves]:
                            self.check(invariant, [end.seat], end.position, began, trail)
                    self.check_end(onward, began, trail)
                    yield Visit(onward, began if onward.is_in_turn else None, trail)

    def keep_time(self) -> None:
        if time.monotonic() > self.deadline or not any(self.is_wanted(each.name) for each in self.open):
            raise _Stop

    def check_end(self, position: Position, began: Position, trail: tuple[object, ...]) -> None:
        for invariant in [each for each in self.open if each.at_end] if position.over else ():
            self.check(invariant, range(len(self.rules.players)), position, began, trail)

    def check(
        self, invariant: Invariant, seats: Sequence[int], now: Position, began: Position, trail: tuple[object, ...]
    ) -> None:
        name = invariant.name
        try:
            if not any(breach_of(invariant, seat, now, began) for seat in seats):
                return
            self.verdicts[name] = self.played(name, _steps(trail))
        except RulesError as error:
            reason = f"it cannot be worked out after {counted(len(_steps(trail)), 'step')}"
            self.verdicts[name] = Verdict(name, UNKNOWN, f"{reason}: {error.diagnostics[0].message}{SEE_TEST}")
        self.open.remove(invariant)

    def played(self, name: str, steps: tuple[str, ...]) -> Verdict:
        """Looks for a seed with which chance falls so that these steps break the invariant."""
        for seed in range(SEEDS_TRIED):
            if verdict := self.replayer.broken_by(seed, steps).get(name):
                return verdict
            if time.monotonic() > self.deadline:
                break
        reason = f"chance could break it within {counted(len(steps), 'step')}, but no seed that was tried does"
        return Verdict(name, UNKNOWN, reason)


def _steps(trail: object) -> tuple[str, ...]:
    steps = []
    while isinstance(trail, tuple) and trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))
