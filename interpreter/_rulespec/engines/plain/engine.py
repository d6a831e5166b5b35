"""The engine that runs a program as generated Python."""

import functools
from collections.abc import Callable
from typing import Any

from _rulespec.engines.candidates import Candidate, move_of, rank, without_givens
from _rulespec.engines.plain import advance, expressions, move_generation, statements
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.runtime import Refused, Runner, Settled, follow, too_many_candidates
from _rulespec.engines.protocol import Engine, Log
from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.errors import RulesError, mistake
from rulespec.program import code, slots
from rulespec.program.chance import WORD
from rulespec.program.game import Program
from rulespec.program.graph import SKIPPED
from rulespec.program.schema import Data, Draft
from rulespec.program.types import NOWHERE

# Every level of a step's choices is counted as it is tried, so there are more tries than candidates.
MOST_TRIES = 2 * limits.CANDIDATES
# The moves of a turn by priority: for each, how its steps begin, and what lists the rest.
Listers = list[list[tuple[Candidate, Callable[[Data, Candidate, int], list[Candidate]]]]]


class PlainEngine(Engine):
    """Runs a program as Python. `covered`, if given, collects each branch that runs."""

    def __init__(self, program: Program, covered: set[tuple[Span, bool]] | None = None) -> None:
        self.program = program
        self.nodes = program.graph.nodes
        self._module = Module(program, covered)
        self._globals = self._module.globals
        self._runners: dict[int, Runner] = {}
        self._turn_listers: dict[tuple[int, bool], Listers] = {}
        # Such a `given` lists its step once for each member, and the copies must be merged.
        givens = (node for node in self.nodes if isinstance(node.action, code.Choose) and node.action.given)
        self._repeats_steps = not all(node.shortcut for node in givens)
        self._without_givens = functools.lru_cache(1 << 16)(functools.partial(without_givens, program))
        self._rank = functools.lru_cache(1 << 16)(functools.partial(rank, program))

    def start(self, seed: int, log: Log = None) -> Data:
        state = [0] * self._module.size
        state[slots.NEXT_MOVER] = state[slots.CURRENT_MOVE] = state[slots.ENDING] = NOWHERE
        state[slots.GENERATOR] = seed & WORD
        return self.run_from(self.program.graph.start, state, log)

    def resume(self, state: Draft, log: Log = None) -> Data:
        state[slots.ENDING] = NOWHERE
        state[slots.WINNERS] = state[slots.DRAWN] = state[slots.POSITIONS] = state[slots.REPETITIONS] = 0
        return self.run_from(self.program.graph.resume, state, log)

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        # A runner pops the answers, so the first goes last.
        return self._run(data[slots.RESTING_AT], list(data), list(candidate[::-2]), log)

    def run_from(self, index: int, state: Draft, log: Log) -> Data:
        return self._run(index, state, [], log)

    def _runner(self, index: int) -> Runner | None:
        if index not in self._runners:
            self._runners[index] = self._module.compiled(advance.runner(self._module, index))
        return self._runners[index]

    def _run(self, index: int, state: Draft, answers: Draft, log: Log) -> Data:
        runner = self._runners.get(index) or self._runner(index)
        self._refuel()
        try:
            while runner:
                runner = runner(state, answers, log)
        except (Refused, RecursionError) as error:
            raise self._explained(error) from None
        return tuple(state)

    def candidates(self, data: Data) -> list[Candidate]:
        self._refuel()
        found = self._listed(data, False)
        if self._repeats_steps:
            ways: dict[Candidate, Candidate] = {}
            for candidate in found:
                step = self._without_givens(candidate)
                first = ways.setdefault(step, candidate)
                if candidate[-1] == SKIPPED and isinstance(self.nodes[candidate[-2]].action, code.May):
                    ways[step] = (*first[:-1], SKIPPED)
            found = [ways[step] for step in sorted(ways, key=self._rank)]
        return self._preferred(data, found) if self.program.prefers and len(found) > 1 else found

    def _preferred(self, data: Data, found: list[Candidate]) -> list[Candidate]:
        """Keeps, of the steps of planned moves, those on the way to a turn whose `prefer`s add up to the most."""
        node, moves = self.nodes[data[slots.RESTING_AT]], self.program.moves
        begun = {candidate: move_of(self.program, candidate) for candidate in found}
        planned = [c for c, move in begun.items() if (node if move is None else moves[move].procedure).is_planned]
        try:
            worths = {candidate: self._best_worth(data, candidate) for candidate in planned}
        except RecursionError as error:
            raise self._explained(error) from None
        best = max(worths.values(), default=0)
        return [candidate for candidate in found if worths.get(candidate, best) == best]

    def _best_worth(self, data: Data, candidate: Candidate) -> int:
        state, answers = list(data), list(candidate[::-2])
        runner = self._runner(data[slots.RESTING_AT])
        try:
            while runner:
                runner = runner(state, answers, False)
        except Settled:
            return int(state[slots.PREFERENCE])
        later = tuple(state)
        return max(self._best_worth(later, step) for step in self._listed(later, every_given=False))

    def every_way(self, data: Data) -> list[Candidate]:
        self._refuel()
        return self._listed(data, every_given=True)

    def _listed(self, data: Data, every_given: bool) -> list[Candidate]:
        index, me = data[slots.RESTING_AT], data[slots.ASKED]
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
                progress = move_generation.Progress(every_given=every_given)
                name = move_generation.continuation(self._module, index, progress)
                found += follow(self._globals[name], data, ())
        except RecursionError as error:
            raise self._explained(error) from None
        if len(found) > limits.CANDIDATES:
            too_many_candidates(self.program.span_of(found[-1][-2]))
        return found

    def _listers(self, index: int, turn: code.Turn, every_given: bool) -> Listers:
        def lister(move: int) -> str:
            return move_generation.move_lister(self._module, move, every_given)

        priorities = self.program.by_priority(turn)
        groups = [[((index, move), self._module.compiled(lister(move))) for move in group] for group in priorities]
        self._turn_listers[index, every_given] = groups
        return groups

    def evaluate(self, function: code.Function, data: Data, *arguments: int) -> Any:
        return self._call(expressions.function(self._module, function), data, *arguments)

    def perform(self, procedure: code.Procedure, state: Draft, log: Log, *arguments: int) -> None:
        self._call(statements.procedure(self._module, procedure), state, log, *arguments)

    def try_out(self, procedure: code.Procedure, state: Draft) -> None:
        """Runs statements as a trial, which ends early by raising Refused or Settled."""
        name = statements.procedure(self._module, procedure)
        self._refuel()
        self._globals[name](state, False)

    def _call(self, name: str, *arguments: object) -> Any:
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
