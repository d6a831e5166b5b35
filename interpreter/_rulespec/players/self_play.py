"""Whole games between searches of a fixed effort, with what happened on the way."""

import random
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import attrs

from _rulespec.engines.choice import PLAIN
from _rulespec.engines.plain.runtime import endless_turn
from _rulespec.engines.protocol import DisagreementError
from _rulespec.engines.simulator import OVER, Stop
from _rulespec.model import Observation, Position
from _rulespec.players.appraisal import Budget
from _rulespec.players.methods import DEALING, OPEN
from _rulespec.players.searcher import Searcher, follow, simulator_for
from rulespec import limits

# The game itself rests here while a search works on what one player sees of it.
REAL = 1000
# After so many steps of one turn, it looks whether the turn has an end to search for.
LONG_TURN = 20


class Decision(NamedTuple):
    """One step. `move` is the index of the move that it begins, if it begins one.

    `leader` is the seat that is alone ahead after it, on the first term of the score or else on the hint; or -1.
    """

    move: int | None
    offered: int
    leader: int


@attrs.frozen
class Played:
    """One game. `last` has no history, and is not over if it was cut off.

    Like games have the same `course`. It is None where chance has a hand, which makes each game a trial of its own.
    `replayed` gives the last position with its history.
    """

    last: Position
    decisions: list[Decision]
    course: list[int] | None
    replayed: Callable[[], Position]


class SelfPlay:
    """Plays games against itself. It serves one thread."""

    def __init__(self, searcher: Searcher, whim: float = 0.0) -> None:
        self._rules, self._searcher, self._whim = searcher.rules, searcher, whim
        self._simulator, self.method = self._searcher.simulator, self._searcher.method.name

    def play(
        self,
        chance: random.Random,
        efforts: Sequence[int],
        max_turns: int = limits.TURNS,
        explore: bool = False,
        seats: Sequence[Searcher] = (),
        opening: int = 0,
        stop: Stop | None = None,
    ) -> Played:
        """Plays one game, which is the same for the same arguments.

        Each step's effort varies, or a search by depth would repeat itself.
        With `explore`, steps outside a turn are random, as are so many at the `opening`. `seats` may give each player
        another searcher on the same simulator. Raises PlayError if the rules fail, or a turn has no end.
        """
        seats = seats or [self._searcher] * len(efforts)
        if self.method not in (OPEN, DEALING):
            return self._play_by_views(chance, efforts, max_turns, explore, seats, opening, stop)
        simulator, luck = self._simulator, chance.getstate()
        start = Position.start(self._rules, chance.getrandbits(32))
        simulator.begin(start.data, chance.getrandbits(64))
        simulator.copy(REAL, 0)
        seat, steps, decisions = simulator.asked(REAL), list[int](), list[Decision]()
        turn, turn_began, seems_endless = start.turns, 0, False
        while seat >= 0 and turn < max_turns and len(steps) - turn_began < limits.STEPS_IN_A_TURN:
            offered = simulator.list_steps(REAL, 0)
            if offered < 1:
                break
            is_explored = explore and not simulator.offers_moves(REAL) and not simulator.is_in_turn(REAL)
            step = simulator.steps[chance.randrange(offered)]
            if len(steps) - turn_began == LONG_TURN:
                simulator.copy(0, REAL)
                seems_endless = simulator.play_out(0, 1) >= limits.STEPS_IN_A_TURN
            if offered > 1 and not is_explored and not seems_endless and len(steps) >= opening:
                simulator.copy(0, REAL)
                simulator.imagine(0, seat)
                budget = self._about(efforts[seat], chance)
                step = next((found.step for found in seats[seat].search(budget)), step)
            move = simulator.move_begun(REAL, step)
            following = simulator.play(REAL, REAL, step)
            steps.append(step)
            leader = self._leader() if following >= 0 or following == OVER else -1
            decisions.append(Decision(move, offered, leader))
            seat = following
            max_turns = 0 if stop and stop() else max_turns
            if simulator.turns(REAL) != turn:
                turn, turn_began, seems_endless = simulator.turns(REAL), len(steps), False
        else:
            if seat >= 0 and turn < max_turns:
                last = follow(simulator, start, steps)
                raise last.failure(endless_turn(last.asking_at).diagnostics[0])
            if seat >= 0 or seat == OVER:
                course = None if start.uses_chance else steps
                last = Position(self._rules, simulator.data(REAL))
                return Played(last, decisions, course, partial(follow, simulator, start, steps))
        # The plain engine can say what went wrong.
        follow(simulator, start, steps).legal_steps()
        if simulator.engine == "core":
            raise DisagreementError("a game fails only in a search")
        # Nothing did, so machine code ran out of room.
        chance.setstate(luck)
        plain = [self._plain.with_weights(each.weights) for each in seats]
        return SelfPlay(self._plain, self._whim).play(chance, efforts, max_turns, explore, plain, opening, stop)

    def _play_by_views(
        self,
        chance: random.Random,
        efforts: Sequence[int],
        max_turns: int,
        explore: bool,
        seats: Sequence[Searcher],
        opening: int,
        stop: Stop | None,
    ) -> Played:
        """Plays a game in which it matters what each player has seen, so that its history must be kept."""
        position, decisions = Position.start(self._rules, chance.getrandbits(32)), list[Decision]()
        moves, steps_in_turn = [move.name for move in self._rules.program.moves], 0
        while not position.over and position.turns < max_turns and not (stop and stop()):
            if steps_in_turn == limits.STEPS_IN_A_TURN:
                raise position.failure(endless_turn(position.asking_at).diagnostics[0])
            step = chance.choice(legal := position.legal_steps())
            is_explored = explore and not position.offers_moves and not position.is_in_turn
            if legal[1:] and not is_explored and steps_in_turn < LONG_TURN * len(efforts) and len(decisions) >= opening:
                budget = self._about(efforts[position.asked], chance)
                step = seats[position.asked].step(Observation.of(position), budget, chance)
            move, turns = moves.index(step.name) if position.offers_moves else None, position.turns
            position = position.after(step)
            self._simulator.begin(position.data, 0)
            self._simulator.copy(REAL, 0)
            decisions.append(Decision(move, len(legal), self._leader()))
            steps_in_turn = steps_in_turn + 1 if position.turns == turns else 0
        return Played(position, decisions, None, lambda: position)

    def _about(self, effort: int, chance: random.Random) -> Budget:
        return Budget(effort=1 + effort // 2 + chance.randrange(effort), whim=self._whim)

    @cached_property
    def _plain(self) -> Searcher:
        return Searcher(
            self._rules, simulator_for(self._rules.program, PLAIN), self._searcher.method, self._searcher.weights
        )

    def _leader(self) -> int:
        worth = self._simulator.score if self._rules.program.score else self._simulator.hint
        scores = [worth(REAL, seat) for seat in range(len(self._rules.players))]
        return scores.index(max(scores)) if len(scores) > 1 and scores.count(max(scores)) == 1 else -1
