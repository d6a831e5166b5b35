"""Picks a search for a game, and turns its numbers back into steps."""

import math
import random
import time
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from _rulespec.engines.cache import cached
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.digest import digest_of
from _rulespec.engines.plain.simulator import PlainSimulator
from _rulespec.engines.simulator import Simulator, Stop
from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.players.appraisal import Analysis, Appraisal, Budget
from _rulespec.players.game_tree import key_of
from _rulespec.players.kernels import alpha_beta
from _rulespec.players.kernels.alpha_beta import AlphaBeta
from _rulespec.players.kernels.hint_trial import HintTrial
from _rulespec.players.kernels.tree_search import FIRST_WORLD, TreeSearch
from _rulespec.players.methods import DEALING, OPEN, method_for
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
# Where it infers: how many states it makes up, and for how much of its time, or how much work for each of its effort.
FEWEST_WORLDS, MOST_WORLDS, SHARE_TO_INFER, WORK_FOR_EFFORT, WORK_IN_A_SECOND = 6, 400, 0.4, 0.1, 8000
LEAST_WORK_FOR_A_WORLD, SLOTS_FOR_WORK = 40, 100
# Among secrets, it mixes the steps whose merit is this near to the best.
AS_GOOD, LEAST_MERIT = 0.97, 1e-3


def simulator_for(program: Program, choice: EngineChoice, is_awaited: bool = False) -> Simulator:
    def compile() -> Simulator:
        from _rulespec.engines.native.simulator import NativeSimulator

        return NativeSimulator(program, is_awaited)

    return choice.compiled(compile) or PlainSimulator(program)


def is_compiled(program: Program) -> bool:
    """Tells whether a searcher would find its machine code in the cache."""
    from _rulespec.engines.native.improving import is_ready

    return is_ready(program, "simulator")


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
    payoff: float | None = None
    is_as_good: bool = False


class Searcher:
    """Searches one game. Making it may compile the rules. It serves one thread at a time.

    `solving` is the engine for an equilibrium, if that is another. One that `is_awaited` may begin with rough code.
    """

    def __init__(
        self, rules: Rules, choice: EngineChoice, solving: EngineChoice | None = None, is_awaited: bool = False
    ) -> None:
        program = rules.program
        self.rules, self.simulator = rules, simulator_for(program, choice, is_awaited)
        self.engine, self._seats = self.simulator.engine, len(rules.players)
        self.method = method_for(rules, solving or choice)
        self._swing = self._swing_of_a_useful_hint()
        self.kernel: AlphaBeta | TreeSearch
        if self._swing:
            self.kernel = AlphaBeta(self.simulator, self._seats)
        else:
            self.kernel = TreeSearch(self.simulator, self._seats, is_open(program) and not program.has_payoff)
        self.simulator.prepare(self.kernel)

    def _swing_of_a_useful_hint(self) -> float:
        """Measures how far a step moves the lead, when it moves it. Gives 0 if the hint is of no use."""
        program = self.rules.program
        if not is_open(program) or self._seats == 1 or not program.has_hint:
            return 0
        if program.has_payoff or program.components.has_teams:
            return 0
        if self.engine == "core":
            return self._swing_in_a_trial()
        return float(cached("methods", ("swing", digest_of(program)), lambda: b"%a" % self._swing_in_a_trial()))

    def _swing_in_a_trial(self) -> float:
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
        started = time.monotonic()
        if known := self._in_equilibrium(observation):
            return Analysis(tuple(known[:best]), 0, 0, time.monotonic() - started)
        steps = [Appraisal(step, *found[1:4]) for step, found in self._searched(observation, budget, seed, best, stop)]
        return Analysis(tuple(steps), self.kernel.effort, self.kernel.depth, time.monotonic() - started)

    def policy(
        self, observation: Observation, budget: Budget, seed: int, stop: Stop | None = None
    ) -> dict[Step, float]:
        """Gives the steps to play, each with its probability. It mixes them only where its play could be read."""
        if known := self._in_equilibrium(observation):
            return {each.step: each.probability for each in known if each.probability}
        mixes = self.method.name not in (OPEN, DEALING)
        searched = self._searched(observation, budget, seed, len(observation.legal_steps()) if mixes else 1, stop, True)
        return {step: 1 / len(searched) for step, _ in searched}

    def step(self, observation: Observation, budget: Budget, chance: random.Random, stop: Stop | None = None) -> Step:
        policy = self.policy(observation, budget, chance.getrandbits(64), stop)
        return chance.choices([*policy], [*policy.values()])[0] if len(policy) > 1 else next(iter(policy))

    def _in_equilibrium(self, observation: Observation) -> list[Appraisal]:
        """Appraises every step, the likeliest first. Gives none for a game that did not begin as usual."""
        solved = self.method.equilibrium
        if not (solved and (steps := solved.steps.get(key_of(observation)))):
            return []
        has_payoff, found = self.rules.program.has_payoff, []
        low, high = solved.payoff_range if has_payoff else (-1, 1)
        for step in observation.legal_steps():
            probability, worth = steps[step.text]
            chance = min(1.0, max(0.0, (worth - low) / (high - low or 1)))
            found.append(Appraisal(step, chance, False, worth if has_payoff else None, probability))
        return sorted(found, key=lambda each: each.probability or 0, reverse=True)

    def _searched(
        self, observation: Observation, budget: Budget, seed: int, best: int, stop: Stop | None, as_good: bool = False
    ) -> list[tuple[Step, Found]]:
        """Finds the best few steps, or of those only the ones that are `as_good` as the first."""
        started, legal = time.monotonic(), observation.legal_steps()
        if not legal:
            raise ValueError(f"{observation.viewer} is not asked for a step")
        stop = _with_deadline(stop, started, budget.seconds)
        self._imagine(observation, budget, seed, stop)
        found, by_candidate = self.search(budget, best, stop), {step.candidate: step for step in legal}
        found = [each for at, each in enumerate(found) if not (at and as_good) or each.is_as_good]
        return [(self.simulator.find(each.step, by_candidate), each) for each in found] or [
            (legal[0], Found(0, 0.5, False))
        ]

    def _imagine(self, observation: Observation, budget: Budget, seed: int, stop: Stop | None) -> None:
        """Gives the simulator a state that fits the observation; or where that takes inference, many."""
        simulator, kernel = self.simulator, self.kernel
        if isinstance(kernel, TreeSearch):
            kernel.worlds = 0
        if observation.is_whole or isinstance(kernel, AlphaBeta):
            simulator.begin(observation.data, seed)
            return
        sampler = observation.sampler
        if self.method.name == DEALING:
            simulator.begin(sampler.one_state(), seed)
            return
        seconds = SHARE_TO_INFER * (budget.seconds or (math.inf if budget.effort else 1))
        work = min(WORK_FOR_EFFORT * (budget.effort or math.inf), WORK_IN_A_SECOND * seconds)
        deadline, last = time.monotonic() + seconds, sampler.work + work
        states = sampler.states(random.Random(seed), max(LEAST_WORK_FOR_A_WORLD, int(work) // (4 * FEWEST_WORLDS)))
        for data in islice(states, MOST_WORLDS):
            simulator.begin(data, seed)
            simulator.copy(FIRST_WORLD + kernel.worlds, 0)
            kernel.worlds, last = kernel.worlds + 1, last - len(data) // SLOTS_FOR_WORK
            is_spent = bool(budget.effort) and sampler.work >= last and kernel.worlds >= FEWEST_WORLDS
            if is_spent or time.monotonic() > deadline or (stop and stop()):
                break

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
        return [self._by_mean(kernel, edge, kernel.merit(first)) for edge in edges]

    def _by_mean(self, kernel: TreeSearch, edge: int, best: float) -> Found:
        mean, is_proven = kernel.mean[edge], kernel.proof[edge] != 0 and self._seats <= 2
        chance = min(1.0, max(0.0, (mean - kernel.low) / kernel.span()))
        is_as_good = best > LEAST_MERIT and kernel.merit(edge) >= AS_GOOD * best
        return Found(kernel.step[edge], chance, is_proven, mean if kernel.has_payoff else None, is_as_good)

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
