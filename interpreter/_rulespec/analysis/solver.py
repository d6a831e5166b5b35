"""Proves the result of best play, in an open game with no chance."""

import time
from collections.abc import Callable

import attrs

from _rulespec.engines.choice import PLAIN, STEPS_WORTH_COMPILING_FOR, EngineChoice
from _rulespec.engines.simulator import LOST, OVER, WON, Simulator, Stop
from _rulespec.model import Position
from _rulespec.players.kernels.prover import BYTES_AN_ENTRY, DEEPEST, NEVER, NOT_YET, Prover
from _rulespec.players.search import is_open
from _rulespec.players.searcher import follow, simulator_for
from rulespec.errors import RulespecError

MEGABYTE, USUAL_MEGABYTES = 1 << 20, 1024
SECONDS_FOR_THE_BEST_LINE = 5
FULL, STOPPED, INTERRUPTED, TOO_DEEP = "memory", "time", "interrupted", "depth"
_NO_ROOM = "room"


class _NoRoomError(Exception):
    """The simulator gave up, though the rules are sound."""


@attrs.frozen
class Solution:
    """What was proved. `result` is for the player who is asked: "win", "loss", "draw", or "unknown" for a `reason`.

    Nobody can force a win within `safe_for` steps. A line that is `endless` comes back to a position it has been in.
    """

    result: str
    line: tuple[str, ...] = ()
    shortest: bool = False
    endless: bool = False
    reason: str | None = None
    safe_for: int = 0
    positions: int = 0
    engine: str = "core"


def solve(
    position: Position, choice: EngineChoice, megabytes: int = USUAL_MEGABYTES, seconds: float | None = None
) -> Solution:
    """Solves a position for whoever is asked and their team, against all the rest. Ctrl-C gives "unknown".

    Raises PlayError if the rules fail in a line that it tries.
    """
    program = position.rules.program
    if not is_open(program):
        raise RulespecError(f"only an open game with no chance can be solved, and {program.title} has chance")
    if not position.legal_steps():
        raise RulespecError("the game is over already in that position")

    def attempt(choice: EngineChoice, most_effort: int | None = None) -> Solution:
        found = _Solver(position, simulator_for(program, choice), megabytes, seconds, most_effort).solve()
        if found.reason == _NO_ROOM and found.engine == "native":
            return attempt(PLAIN)
        return attrs.evolve(found, reason=TOO_DEEP) if found.reason == _NO_ROOM else found

    if choice.engine == "auto":
        quickly = attempt(PLAIN, STEPS_WORTH_COMPILING_FOR // 4)
        if quickly.reason == INTERRUPTED or quickly.shortest or quickly.result == "draw":
            return quickly
    return attempt(choice)


class _Solver:
    """Asks two questions, to twice the depth each time: can the player force a win, and can the others force a loss?

    Say that neither can within 1, 2 or 4 steps, and the first can within 8. That is a win, and the line is then cut to
    the fewest steps. If instead both are shown never to be possible, it is a draw. A line lies in the slots from 0 up.
    """

    def __init__(
        self, position: Position, simulator: Simulator, megabytes: int, seconds: float | None, most_effort: int | None
    ) -> None:
        self._position, self._simulator, self._seats = position, simulator, len(position.rules.players)
        try:
            self._prover = prover = Prover(simulator, megabytes * MEGABYTE // BYTES_AN_ENTRY)
        except (OSError, OverflowError):
            raise RulespecError(f"this machine will not give {megabytes:,} MB; ask for less with --memory") from None
        simulator.prepare(prover)
        simulator.begin(position.data, 0)
        prover.seat, self._safe_for, self._started = simulator.asked(0), 0, time.process_time()
        deadline = time.monotonic() + (seconds or float("inf"))
        self._stop: Stop = lambda: time.monotonic() > deadline or prover.effort > (most_effort or prover.effort)

    def solve(self) -> Solution:
        try:
            found = self._proof()
        except KeyboardInterrupt:
            found = Solution("unknown", reason=INTERRUPTED)
        except _NoRoomError:
            found = Solution("unknown", reason=_NO_ROOM)
        return attrs.evolve(found, safe_for=self._safe_for, positions=self._prover.used, engine=self._simulator.engine)

    def _run(self, search: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        prover, found = self._prover, self._simulator.run(search, *arguments, stop=stop)
        if prover.rules_failed:
            follow(self._simulator, self._position, prover.line[: prover.failed_after]).legal_steps()
            raise _NoRoomError
        return found

    def _play(self, slot: int, step: int) -> None:
        self._run(self._prover.played, slot, step)

    def _ask(self, result: int) -> None:
        """Sets the prover one of the two questions."""
        prover = self._prover
        prover.result = result
        team = self._position.rules.program.teams[prover.seat]
        prover.attackers = team if result == WON else (1 << self._seats) - 1 - team

    def _proof(self) -> Solution:
        prover, open_questions, steps = self._prover, [WON, LOST], 0
        while open_questions and steps < DEEPEST:
            steps = min(max(1, 2 * steps), DEEPEST)
            for result in list(open_questions):
                self._ask(result)
                found = self._run(prover.forces, 0, steps, 0, stop=self._stop)
                if found > 0:
                    return self._forced("win" if result == WON else "loss")
                if found == NEVER or self._run(prover.holds_out, 0, steps // 2, stop=self._stop):
                    open_questions.remove(result)
                elif prover.gave_up:
                    return Solution("unknown", reason=STOPPED if self._stop() else FULL)
            self._safe_for = steps
        return Solution("unknown", reason=TOO_DEEP) if open_questions else self._drawn()

    def _forced(self, result: str) -> Solution:
        """Finds a line in which the winner hurries and the loser holds out, as far as time and room allow."""
        # In processor time, so that a busy machine gives the same line.
        now, line, stop = time.process_time(), list[int](), self._stop
        deadline = now + max(SECONDS_FOR_THE_BEST_LINE, now - self._started)
        self._stop = lambda: time.process_time() > deadline or stop()
        prover, simulator, steps = self._prover, self._simulator, DEEPEST
        while simulator.asked(slot := len(line)) != OVER:
            while steps > 1 and (fewer := self._search(slot, None, steps - 1)) > 0:
                steps = fewer
            choices = self._steps(slot)
            known = {step: self._run(prover.after, slot, step, DEEPEST + 1, False, 0) for step in choices}
            if prover.attackers >> simulator.asked(slot) & 1:
                best = min((step for step in choices if known[step] > 0), key=known.__getitem__)
            else:
                choices.sort(key=known.__getitem__, reverse=True)
                lasting = (step for step in choices if steps == 1 or self._search(slot, step, steps - 1) == NOT_YET)
                best = next(lasting, choices[0])
            line.append(best)
            self._play(slot, best)
            steps = known[best] - 1
        return Solution(result, self._as_text(line), shortest=not prover.gave_up)

    def _search(self, slot: int, step: int | None, steps: int) -> int:
        if self._prover.gave_up:
            return NOT_YET
        if step is None:
            return self._run(self._prover.forces, slot, steps, 0, stop=self._stop)
        return self._run(self._prover.after, slot, step, steps, True, 0, stop=self._stop)

    def _drawn(self) -> Solution:
        """Finds a line in which each side plays the steps by which it was shown not to lose."""
        prover, simulator, line, met = self._prover, self._simulator, list[int](), set[int]()
        while simulator.asked(slot := len(line)) != OVER and slot < DEEPEST:
            if (key := simulator.key(slot) ^ simulator.history(slot)) in met:
                return Solution("draw", self._as_text(line), endless=True)
            met.add(key)
            self._ask(LOST if simulator.asked(slot) == prover.seat else WON)
            line.append(self._run(prover.safest, slot, 0, simulator.list_steps(slot, 0)))
            self._play(slot, line[-1])
        return Solution("draw", self._as_text(line))

    def _steps(self, slot: int) -> list[int]:
        return list(self._simulator.steps[: self._simulator.list_steps(slot, 0)])

    def _as_text(self, line: list[int]) -> tuple[str, ...]:
        return follow(self._simulator, self._position, line).history[len(self._position.history) :]
