"""Searches from what a player sees, and turns the numbers that it finds back into steps."""

import math
import random
import time
from collections.abc import Iterable
from itertools import islice

import attrs

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.plain.simulator import PlainSimulator
from _rulespec.engines.simulator import Simulator, Stop
from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.players.appraisal import Analysis, Appraisal, Budget
from _rulespec.players.game_tree import key_of
from _rulespec.players.kernels.playouts import FIRST_WORLD
from _rulespec.players.kernels.race import Race
from _rulespec.players.learning.weights import Weights
from _rulespec.players.methods import DEALING, OPEN, Method
from _rulespec.players.search import Found, Search
from rulespec.program.game import Program

# What is left of a step's time for stopping and answering.
SHARE_TO_THINK, SECONDS_TO_ANSWER = 0.97, 0.002
# Where it infers: how many states it makes up, and for how much of its time, or how much work for each of its effort.
FEWEST_WORLDS, MOST_WORLDS, SHARE_TO_INFER, WORK_FOR_EFFORT, WORK_IN_A_SECOND = 6, 400, 0.4, 0.1, 8000
LEAST_WORK_FOR_A_WORLD, SLOTS_FOR_WORK = 40, 100


def simulator_for(program: Program, choice: EngineChoice, is_awaited: bool = False) -> Simulator:
    def compile() -> Simulator:
        from _rulespec.engines.native.simulator import NativeSimulator

        return NativeSimulator(program, is_awaited)

    return choice.compiled(compile) or PlainSimulator(program)


def is_compiled(program: Program) -> bool:
    """Tells whether a searcher would find its machine code in the cache."""
    from _rulespec.engines.native.improving import is_ready

    return is_ready(program, "simulator")


def follow(simulator: Simulator, position: Position, steps: Iterable[int]) -> Position:
    """Plays steps that a simulator has numbered."""
    for number in steps:
        simulator.begin(position.data, 0)
        position = position.after(simulator.find(number, {step.candidate: step for step in position.legal_steps()}))
    return position


class Searcher:
    """Searches one game, for one thread at a time. It adds up the effort and the time that it has spent."""

    def __init__(self, rules: Rules, simulator: Simulator, method: Method, weights: Weights) -> None:
        self.rules, self.simulator, self.engine, self.method = rules, simulator, simulator.engine, method
        self.weights, self._search = weights, Search(simulator, weights)
        self.kernel, self.effort_spent, self.seconds_spent = self._search.kernel, 0, 0.0

    def with_weights(self, weights: Weights) -> "Searcher":
        """Gives a searcher that takes turns with this one on its simulator."""
        return Searcher(self.rules, self.simulator, self.method, weights)

    def prepare_for(self, budget: Budget) -> None:
        self._search.prepare_for(1 if budget.effort or self.method.name not in (OPEN, DEALING) else budget.cores)

    def analyse(
        self, observation: Observation, budget: Budget, seed: int = 0, best: int = 1, stop: Stop | None = None
    ) -> Analysis:
        """Appraises at most the `best` few steps. `stop` is asked often whether to answer at once."""
        started, budget = time.monotonic(), attrs.evolve(budget, whim=0.0)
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
        if isinstance(kernel, Race):
            kernel.worlds = 0
        if observation.is_whole or not isinstance(kernel, Race):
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
        started, found = time.perf_counter(), self._search(budget, best, stop)
        self.effort_spent += self.kernel.effort
        self.seconds_spent += time.perf_counter() - started
        return found


def _with_deadline(stop: Stop | None, started: float, seconds: float | None) -> Stop | None:
    if seconds is None:
        return stop
    deadline = started + max(seconds * SHARE_TO_THINK - SECONDS_TO_ANSWER, seconds / 2)
    return lambda: time.monotonic() > deadline or (stop is not None and stop())
