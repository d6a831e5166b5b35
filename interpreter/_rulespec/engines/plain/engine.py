"""The engine that runs a program as generated Python."""

import functools
from collections.abc import Callable
from typing import Any

from _rulespec.engines.candidates import Candidate, move_of, rank, without_givens
from _rulespec.engines.plain import advance, expressions, move_generation, statements
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.runtime import Refused, Runner, Settled, follow, too_many_candidates
from _rulespec.engines.protocol import Engine, Log
from _rulespec.engines.step_text import may_read_alike, name_of, read_alike, text_of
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
        self._text = functools.lru_cache(1 << 16)(functools.partial(text_of, program))
        self._doubts = functools.cache(self._may_read_alike)
        self._look_ahead = self._module.look_ahead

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
        except Refused as error:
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
        if self.program.prefers and len(found) > 1:
            found = self._preferred(data, found)
        if doubts := self._doubts(data[slots.RESTING_AT]):
            self._compare_texts(data, found, doubts)
        return found

    def _may_read_alike(self, index: int) -> set[int | None]:
        """Finds the moves whose steps from that node must be compared. None is for steps that begin no turn."""
        action, entries = self.nodes[index].action, self.program.graph.move_entries
        starts: dict[int | None, int] = {None: index}
        if isinstance(action, code.Turn):
            starts = {move: entries[move] for move in action.moves}
        return {move for move, start in starts.items() if may_read_alike(self.program, start)}

    def _compare_texts(self, data: Data, found: list[Candidate], doubts: set[int | None]) -> None:
        seen = set()
        for candidate in found if len(found) > 1 else ():
            if (move := None if None in doubts else candidate[1]) in doubts:
                if (move, text := self._text(candidate, data[slots.ASKED])) in seen:
                    name = name_of(self.program, candidate, data[slots.CURRENT_MOVE])
                    raise read_alike(self.program, candidate, name, text)
                seen.add((move, text))

    def _preferred(self, data: Data, found: list[Candidate]) -> list[Candidate]:
        """Keeps, of the steps of planned moves, those on the way to a turn whose `prefer`s add up to the most."""
        node, moves = self.nodes[data[slots.RESTING_AT]], self.program.moves
        begun = {candidate: move_of(self.program, candidate) for candidate in found}
        planned = [c for c, move in begun.items() if (node if move is None else moves[move].procedure).is_planned]
        worths = {candidate: self._best_worth(data, candidate) for candidate in planned}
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

        def search() -> int:
            return max(self._best_worth(later, step) for step in self._listed(later, every_given=False))

        return self._look_ahead.find("worth", later[slots.RESTING_AT], later, search)

    def every_way(self, data: Data) -> list[Candidate]:
        self._refuel()
        return self._listed(data, every_given=True)

    def _listed(self, data: Data, every_given: bool) -> list[Candidate]:
        index, me = data[slots.RESTING_AT], data[slots.ASKED]
        action = self.nodes[index].action
        found: list[Candidate] = []
        if isinstance(action, code.Turn):
            self._look_ahead.known.clear()
            for group in self._turn_listers.get((index, every_given)) or self._listers(index, action, every_given):
                for path, lister in group:
                    found += lister(data, path, me)
                if found:
                    break
        elif action:
            progress = move_generation.Progress(every_given=every_given)
            name = move_generation.continuation(self._module, index, progress)
            found += follow(self._globals[name], data, ())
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
        except Refused as error:
            raise self._explained(error) from None

    @property
    def met_a_limit(self) -> bool:
        """Whether the last call failed only after much work."""
        return bool(min(self._globals["fuel"], self._globals["tries"]) < 0)

    def _refuel(self) -> None:
        counters = self._globals
        counters["fuel"], counters["tries"], counters["says"] = limits.ROUNDS, MOST_TRIES, limits.SAYS

    def _explained(self, error: Refused) -> RulesError:
        hint = "it comes after chance or outside a step, so it cannot make a step illegal"
        return mistake(error.args[0], "this `require` fails, and no step can answer for it", hint)
