"""Picks a search for a game, and turns its numbers back into steps."""

import math
import time
from collections.abc import Iterable
from typing import NamedTuple

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.plain.simulator import PlainSimulator
from _rulespec.engines.simulator import Simulator, Stop
from _rulespec.model import Observation, Position, Rules
from _rulespec.players.appraisal import Analysis, Appraisal, Budget
from _rulespec.players.kernels import alpha_beta
from _rulespec.players.kernels.alpha_beta import AlphaBeta
from _rulespec.players.kernels.hint_trial import HintTrial
from _rulespec.players.kernels.tree_search import TreeSearch
from rulespec import limits
from rulespec.errors import PlayError
from rulespec.program.game import Program

TRIAL_GAMES, TRIAL_EFFORT = 60, {"native": 1_000_000, "core": 3_000}
# Of the trial games that somebody won, the follower of a useful hint wins at least this share.
SHARE_FOR_A_USEFUL_HINT = 0.8
# A lead of this many typical swings makes the odds e to 1.
SWINGS_TO_THE_ODDS = 1.5
# A search of no more effort is over before anybody could want to stop it.
BRIEF_EFFORT = 20_000
# What is left of a step's time for stopping and answering.
SHARE_TO_THINK, SECONDS_TO_ANSWER = 0.97, 0.002


def simulator_for(program: Program, choice: EngineChoice) -> Simulator:
    def compile() -> Simulator:
        from _rulespec.engines.native.simulator import NativeSimulator

        return NativeSimulator(program)

    return choice.compiled(compile) or PlainSimulator(program)


def is_open(program: Program) -> bool:
    """Tells whether a game has no secrets, and no chance once it is set up."""
    return not program.has_secrets and not program.chance_in_play


def follow(simulator: Simulator, position: Position, steps: Iterable[int]) -> Position:
    """Plays steps that a simulator has numbered."""
    for number in steps:
        simulator.begin(position.data, 0)
        position = position.after(simulator.find(number, {step.candidate: step for step in position.legal_steps()}))
    return position


class Found(NamedTuple):
    step: int
    chance: float
    proven: bool


class Searcher:
    """Searches one game. Making it may compile the rules. It serves one thread at a time."""

    def __init__(self, rules: Rules, choice: EngineChoice) -> None:
        self.rules, self.simulator = rules, simulator_for(rules.program, choice)
        self.engine, self._seats = self.simulator.engine, len(rules.players)
        self._swing = self._swing_of_a_useful_hint()
        self.kernel: AlphaBeta | TreeSearch
        if self._swing:
            self.kernel = AlphaBeta(self.simulator, self._seats)
        else:
            self.kernel = TreeSearch(self.simulator, self._seats, is_open(rules.program))
        self.simulator.prepare(self.kernel)

    def _swing_of_a_useful_hint(self) -> float:
        """Measures how far a step moves the lead, when it moves it. Gives 0 if the hint is of no use."""
        program = self.rules.program
        if not is_open(program) or self._seats == 1 or not program.has_hint:
            return 0
        trial = HintTrial(self.simulator, self._seats)
        try:
            self.simulator.begin(Position.start(self.rules).data, 0)
        except PlayError:
            return 0
        self.simulator.run(trial.play, TRIAL_GAMES, TRIAL_EFFORT[self.engine])
        # The plain engine plays too few games for a tree search to beat even a poor hint.
        if self.engine != "core" and trial.wins < SHARE_FOR_A_USEFUL_HINT * (trial.wins + trial.losses):
            return 0
        return trial.swing / trial.swings if trial.swings else 1

    def analyse(
        self, observation: Observation, budget: Budget, seed: int = 0, best: int = 1, stop: Stop | None = None
    ) -> Analysis:
        """Appraises at most the `best` few steps. `stop` is asked often whether to answer at once."""
        started, legal = time.monotonic(), observation.legal_steps()
        if not legal:
            raise ValueError(f"{observation.viewer} is not asked for a step")
        self.simulator.begin(observation.arranged().data, seed)
        found = self.search(budget, best, _with_deadline(stop, started, budget.seconds))
        by_candidate = {step.candidate: step for step in legal}
        steps = [Appraisal(self.simulator.find(step, by_candidate), chance, proven) for step, chance, proven in found]
        seconds = time.monotonic() - started
        return Analysis(tuple(steps or [Appraisal(legal[0], 0.5)]), self.kernel.effort, self.kernel.depth, seconds)

    def search(self, budget: Budget, best: int = 1, stop: Stop | None = None) -> list[Found]:
        """Searches from the simulator's slot 0. Finds nothing if the rules fail there."""
        effort = min(budget.effort or limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)
        # With something to ask, the simulator comes up for air, and so Ctrl-C is heard.
        stop = stop or ((lambda: False) if effort > BRIEF_EFFORT else None)
        if isinstance(kernel := self.kernel, AlphaBeta):
            depth = min(budget.depth or alpha_beta.DEEPEST, alpha_beta.DEEPEST)
            trusted = self.simulator.run(kernel.search, effort, depth, best, stop=stop)
            return [self._by_value(kernel, index) for index in range(max(trusted, min(1, kernel.count)))]
        first = self.simulator.run(kernel.search, effort, stop=stop)
        if first < 0:
            return []
        others = [edge for edge in range(kernel.edge_count[1]) if edge != first] if best > 1 else []
        others = [edge for edge in others if kernel.visits[edge] or kernel.proof[edge]]
        edges = [first, *sorted(others, key=kernel.merit, reverse=True)][:best]
        return [Found(kernel.step[e], kernel.mean[e], kernel.proof[e] != 0 and self._seats <= 2) for e in edges]

    def _by_value(self, kernel: AlphaBeta, index: int) -> Found:
        value, step = kernel.values[index], self.simulator.steps[index]
        if abs(value) > alpha_beta.SURE:
            return Found(step, float(value > 0), value > 0 or self._seats == 2)
        # A draw by repetition depends on the way to it, which the search's table forgets.
        is_drawn = kernel.is_exact and not kernel.guesses and self._seats == 2 and not self.simulator.history(0)
        return Found(step, 0.5 + 0.49 * math.tanh(value / (2 * SWINGS_TO_THE_ODDS * self._swing)), bool(is_drawn))


def _with_deadline(stop: Stop | None, started: float, seconds: float | None) -> Stop | None:
    if seconds is None:
        return stop
    deadline = started + max(seconds * SHARE_TO_THINK - SECONDS_TO_ANSWER, seconds / 2)
    return lambda: time.monotonic() > deadline or (stop is not None and stop())
