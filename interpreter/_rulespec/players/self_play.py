"""Whole games between searches of a fixed effort, with what happened on the way."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.native.playouts import DisagreementError
from _rulespec.engines.simulator import OVER
from _rulespec.model.history import Chapter
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.players.appraisal import Budget
from _rulespec.players.searcher import Searcher
from rulespec import limits
from rulespec.program import code
from rulespec.program.components import CURRENT_MOVE, RESTING_AT, TURNS

# The game itself rests here while a search works on what one player sees of it.
REAL = 1000


class Decision(NamedTuple):
    """One step. `move` is the index of the move that it begins, or -1 if it begins none.

    `leader` is the seat that is alone ahead after it, on the first term of the score or else on the hint; or -1.
    """

    seat: int
    move: int
    offered: int
    leader: int


@attrs.frozen
class Played:
    """`last` has no history. It is not over if the game was cut off. Like games have the same `course`."""

    last: State
    decisions: list[Decision]
    course: tuple[object, ...]


class SelfPlay:
    """Making it may compile the rules. It serves one thread."""

    def __init__(self, game: Game, choice: EngineChoice) -> None:
        self._game, self._searcher = game, Searcher(game, choice)
        self._simulator = self._searcher.simulator
        self._turns = {i for i, node in enumerate(game._program.graph.nodes) if isinstance(node.action, code.Turn)}

    def play(
        self, chance: random.Random, efforts: Sequence[int], max_turns: int = limits.TURNS, explore: bool = False
    ) -> Played:
        """The same arguments give the same game. Each step's effort varies, or a search by depth would repeat itself.

        With `explore`, steps outside a turn are random. Raises PlayError if the rules fail.
        """
        game = self._simulator
        start = self._game.start(chance.getrandbits(32))
        game.begin(start._data, chance.getrandbits(64))
        game.copy(REAL, 0)
        seat, steps, decisions = game.asked(REAL), list[int](), list[Decision]()
        while seat >= 0 and game.component(REAL, TURNS) < max_turns and len(steps) < limits.TURNS + 10 * max_turns:
            offered = game.list_steps(REAL, 0)
            if offered < 1:
                break
            begins = game.component(REAL, RESTING_AT) in self._turns
            is_explored = explore and not begins and game.component(REAL, CURRENT_MOVE) < 0
            step = game.steps[chance.randrange(offered)]
            if offered > 1 and not is_explored:
                game.copy(0, REAL)
                game.imagine(0, seat)
                budget = Budget(effort=1 + efforts[seat] // 2 + chance.randrange(efforts[seat]))
                step = next((found.step for found in self._searcher.search(budget)), step)
            move = game.candidate(REAL, step)[1] if begins else -1
            following = game.play(REAL, REAL, step)
            steps.append(step)
            decisions.append(
                Decision(seat, move, offered, self._leader() if following >= 0 or following == OVER else -1)
            )
            seat = following
        else:
            if seat >= 0 or seat == OVER:
                course = game.key(REAL), steps
                return Played(State(self._game, game.data(REAL), Chapter(), None), decisions, course)
        return self._fail(start, steps)

    def _leader(self) -> int:
        worth = self._simulator.score if self._game._program.score else self._simulator.hint
        scores = [worth(REAL, seat) for seat in range(len(self._game.players))]
        return scores.index(max(scores)) if len(scores) > 1 and scores.count(max(scores)) == 1 else -1

    def _fail(self, state: State, steps: list[int]) -> Played:
        """The same steps on the plain engine, which can say what went wrong."""
        for step in steps:
            self._simulator.begin(state._data, 0)
            state = state.play(self._simulator.move(step, state.moves()))
        state.moves()
        raise DisagreementError("a game fails in machine code only")
