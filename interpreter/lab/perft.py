"""Counts the ways that a number of whole turns can be played."""

from collections.abc import Iterator

from interpreter.core.python.runtime import Data
from interpreter.core.state import State
from rulespec.errors import RulesError
from rulespec.lowering.flow import is_one_step
from rulespec.program import code
from rulespec.program.components import RESTING_AT, TURNS


def perft(state: State, depth: int) -> int:
    """A game that ends on the last turn counts once; one that ended earlier, not at all."""
    return sum(count for _, count in divide(state, depth)) if depth else 1


def divide(state: State, depth: int) -> Iterator[tuple[str, int]]:
    """The count behind each legal step."""
    for move in state.moves() if depth else ():
        yield str(move), _Counter(state, state.turns + depth).below(state._after(move))


class _Counter:
    def __init__(self, root: State, last_turn: int) -> None:
        self.engine, self.last_turn = root.game._engine, last_turn
        self.whole_turns = {
            index
            for index, node in enumerate(self.engine.nodes)
            if isinstance(node.action, code.Turn)
            and all(is_one_step(self.engine.program.moves[m].procedure) for m in node.action.moves)
        }

    def below(self, state: State) -> int:
        try:
            return self.count(state._data)
        except (RulesError, _Stuck):
            # Slowly this time, with states that know the steps that led to them.
            pending = [state]
            while pending:
                state = pending.pop()
                pending += [state._after(move) for move in state.moves()] if state.turns < self.last_turn else []
            raise

    def count(self, start: Data) -> int:
        engine, leaves, pending = self.engine, 0, [start]
        while pending:
            data = pending.pop()
            if data[TURNS] >= self.last_turn:
                leaves += 1
            elif engine.nodes[data[RESTING_AT]].action:
                candidates = engine.candidates(data)
                if not candidates:
                    raise _Stuck
                if data[TURNS] + 1 == self.last_turn and data[RESTING_AT] in self.whole_turns:
                    leaves += len(candidates)
                else:
                    pending += [engine.play(data, candidate) for candidate in candidates]
        return leaves


class _Stuck(Exception):
    pass
