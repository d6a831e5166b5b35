"""Whole games between searches of a fixed effort, with what happened on the way."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from interpreter.core.game import Game
from interpreter.core.state import State
from interpreter.native.choice import EngineChoice
from interpreter.players.analysis import Budget
from interpreter.players.thinker import Thinker
from rulespec import limits
from rulespec.program.components import ASKED


class Decision(NamedTuple):
    """One step. `move` is the index of the move that it begins, or -1 if it begins none.

    `leader` is the seat that is alone ahead on the first term of the score after it, or -1.
    """

    seat: int
    move: int
    offered: int
    leader: int


@attrs.frozen
class Played:
    """`last` has no history. It is not over if the game was cut off."""

    last: State
    decisions: list[Decision]


class SelfPlay:
    """Making it may compile the rules. It serves one thread; `engine` says which one it runs on."""

    def __init__(self, game: Game, choice: EngineChoice) -> None:
        self._game, self._thinker = game, Thinker(game, choice)
        self.engine = self._thinker.engine

    def play(self, seed: int, efforts: Sequence[int], max_turns: int = limits.TURNS, explore: bool = False) -> Played:
        """The same arguments give the same game. A seat of effort 0 plays at random.

        With `explore`, so does everybody outside a turn. Raises PlayError if the rules fail.
        """
        from rulespec.program import code
        from rulespec.program.components import CURRENT_MOVE, RESTING_AT

        chance, game = random.Random(seed), self._game
        state, decisions = game.start(chance.getrandbits(32)), []
        while not state.over and state.turns < max_turns and len(decisions) < 10 * max_turns:
            seat, moves = state._data[ASKED], state.moves()
            begins = isinstance(game._program.graph.nodes[state._data[RESTING_AT]].action, code.Turn)
            move = chance.choice(moves)
            if efforts[seat] and not (explore and not begins and state._data[CURRENT_MOVE] < 0):
                view = state.view(game.players[seat])
                move = self._thinker.analyse(view, Budget(effort=efforts[seat]), chance.getrandbits(64)).steps[0].move
            state = state.play(move)
            scores = [terms[:1] for terms in state.scores.values()]
            leader = scores.index(max(scores)) if scores[0] and scores.count(max(scores)) == 1 else -1
            decisions.append(Decision(seat, move._spelling.candidate[1] if begins else -1, len(moves), leader))
        return Played(state, decisions)
