"""Runs a program on bare tuples of integers. Knows no names and no text."""

from collections.abc import Iterable
from typing import Any

from _rulespec.engines.plain import advance, expressions, move_generation, statements
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.runtime import Candidate, Data, Log, Refused, Runner, Settled, follow, too_many_candidates
from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.errors import RulesError, mistake
from rulespec.program import code, offsets
from rulespec.program.chance import WORD
from rulespec.program.components import (
    ASKED,
    CURRENT_MOVE,
    DRAWN,
    ENDING,
    GENERATOR,
    NEXT_MOVER,
    POSITIONS,
    PREFERENCE,
    REPETITIONS,
    RESTING_AT,
    WINNERS,
)
from rulespec.program.game import Program
from rulespec.program.graph import PASSED_OVER, SKIPPED
from rulespec.program.types import NOWHERE, OFFSET

# Every level of a step's choices is counted as it is tried, so there are more tries than candidates.
MOST_TRIES = 2 * limits.CANDIDATES


class Engine:
    """Its methods raise RulesError when the rules go wrong."""

    def __init__(self, program: Program, covered: set[tuple[Span, bool]] | None = None) -> None:
        self.program = program
        self.nodes = program.graph.nodes
        self._module = Module(program, covered)
        self._globals = self._module.globals
        self._runners: dict[int, Runner] = {}
        self._turn_listers: dict[tuple[int, bool], list[list[tuple[Candidate, Any]]]] = {}
        self.has_witnesses = any(self.is_given(i) and not node.shortcut for i, node in enumerate(self.nodes))

    def is_given(self, index: int) -> bool:
        action = self.nodes[index].action
        return isinstance(action, code.Choose) and action.given

    def start(self, seed: int, log: Log = None) -> Data:
        state = [0] * self._module.size
        state[NEXT_MOVER] = state[CURRENT_MOVE] = state[ENDING] = NOWHERE
        state[GENERATOR] = seed & WORD
        return self._go_from(self.program.graph.start, state, log)

    def resume(self, state: list[Any], log: Log = None) -> Data:
        """From a position, which has no past: tries the ends, and begins a turn."""
        state[ENDING] = NOWHERE
        state[WINNERS] = state[DRAWN] = state[POSITIONS] = state[REPETITIONS] = 0
        return self._go_from(self.program.graph.resume, state, log)

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        return self._run(data[RESTING_AT], list(data), list(candidate[::-2]), log)

    def _go_from(self, index: int, state: list[Any], log: Log) -> Data:
        return self._run(index, state, [], log)

    def _runner(self, index: int) -> Runner | None:
        if index not in self._runners:
            self._runners[index] = self._module.compiled(advance.runner(self._module, index))
        return self._runners[index]

    def _run(self, index: int, state: list[Any], answers: list[Any], log: Log) -> Data:
        runner = self._runner(index)
        self._refuel()
        try:
            while runner:
                runner = runner(state, answers, log)
        except (Refused, RecursionError) as error:
            raise self._explained(error) from None
        return tuple(state)

    def candidates(self, data: Data) -> list[Candidate]:
        """The legal steps, in order. Where a `given` is still read, each holds the first member that allows it."""
        found = self.every_way(data, every_given=False)
        if self.has_witnesses:
            ways: dict[Candidate, Candidate] = {}
            for candidate in found:
                step = self.without_givens(candidate)
                first = ways.setdefault(step, candidate)
                if candidate[-1] == SKIPPED and self._is_may(candidate[-2]):
                    ways[step] = (*first[:-1], SKIPPED)
            found = [ways[step] for step in sorted(ways, key=self._order)]
        return self._preferred(data, found) if self.program.prefers and len(found) > 1 else found

    def _preferred(self, data: Data, found: list[Candidate]) -> list[Candidate]:
        """Of the steps of planned moves, those on the way to a turn whose `prefer`s add up to the most."""
        node, moves = self.nodes[data[RESTING_AT]], self.program.moves
        is_first = isinstance(node.action, code.Turn)
        planned = [c for c in found if (moves[c[1]].procedure.is_planned if is_first else node.is_planned)]
        try:
            worths = {candidate: self._best_worth(data, candidate) for candidate in planned}
        except RecursionError as error:
            raise self._explained(error) from None
        best = max(worths.values(), default=0)
        return [candidate for candidate in found if worths.get(candidate, best) == best]

    def _best_worth(self, data: Data, candidate: Candidate) -> int:
        state, answers = list(data), list(candidate[::-2])
        runner = self._runner(data[RESTING_AT])
        try:
            while runner:
                runner = runner(state, answers, False)
        except Settled:
            return int(state[PREFERENCE])
        later = tuple(state)
        return max(self._best_worth(later, step) for step in self._listed(later, every_given=False))

    def every_way(self, data: Data, every_given: bool = True) -> list[Candidate]:
        """A step once for each value of its `given`s."""
        self._refuel()
        return self._listed(data, every_given)

    def _listed(self, data: Data, every_given: bool) -> list[Candidate]:
        index, me = data[RESTING_AT], data[ASKED]
        action = self.nodes[index].action
        found: list[Candidate] = []
        try:
            if isinstance(action, code.Turn):
                for group in self._turn_listers.get((index, every_given)) or self._listers(index, action, every_given):
                    for path, lister in group:
                        found += lister(data, path, me)
                    if found:
                        break
            elif action:
                name = move_generation.continuation(
                    self._module, index, move_generation.Progress(every_given=every_given)
                )
                found += follow(self._globals[name], data, ())
        except RecursionError as error:
            raise self._explained(error) from None
        if len(found) > limits.CANDIDATES:
            too_many_candidates(self.program.span_of(found[-1][-2]))
        return found

    def _listers(self, index: int, turn: code.Turn, every_given: bool) -> list[list[tuple[Candidate, Any]]]:
        def lister(move: int) -> Any:
            return self._module.compiled(move_generation.move_lister(self._module, move, every_given))

        groups = [[((index, move), lister(move)) for move in group] for group in self.program.by_priority(turn)]
        self._turn_listers[index, every_given] = groups
        return groups

    def without_givens(self, candidate: Candidate) -> Candidate:
        """What tells one step from another. Declining a `may` is one step, even if some `given` leaves it empty."""
        step = tuple(part for pair in pairs(candidate) if not self.is_given(pair[0]) for part in pair)
        return (*step[:-1], SKIPPED) if step[-1:] == (PASSED_OVER,) and self._is_may(step[-2]) else step

    def _is_may(self, index: int) -> bool:
        return isinstance(self.nodes[index].action, code.May)

    def _order(self, step: Candidate) -> list[Any]:
        def rank(index: int, answer: Any) -> Any:
            action = self.nodes[index].action
            if isinstance(action, code.Label):
                return (0,)
            return offsets.order(answer) if isinstance(action, code.Choose) and action.type == OFFSET else (answer,)

        return [rank(index, answer) for index, answer in pairs(step)]

    def evaluate(self, function: code.Function, data: Data, *arguments: int) -> Any:
        return self._call(expressions.function(self._module, function), data, *arguments)

    def perform(self, procedure: code.Procedure, state: list[Any], log: Log, *arguments: int) -> None:
        self._call(statements.procedure(self._module, procedure), state, log, *arguments)

    def _call(self, name: str, *arguments: Any) -> Any:
        self._refuel()
        try:
            return self._globals[name](*arguments)
        except (Refused, RecursionError) as error:
            raise self._explained(error) from None

    def _refuel(self) -> None:
        self._globals["fuel"], self._globals["tries"] = limits.ROUNDS, MOST_TRIES

    def _explained(self, error: Exception) -> RulesError:
        if isinstance(error, Refused):
            hint = "it comes after chance or outside a step, so it cannot make a step illegal"
            return mistake(error.args[0], "this `require` fails, and no step can answer for it", hint)
        for move in (move for move in self.program.moves if move.procedure.is_planned):
            return mistake(move.span, "looking ahead, a planned turn goes on for too many steps", "does it ever stop?")
        return mistake(self.program.header, "the rules and definitions of this game call each other too deeply")


def pairs(candidate: Candidate) -> Iterable[tuple[int, Any]]:
    return zip(candidate[::2], candidate[1::2], strict=True)
