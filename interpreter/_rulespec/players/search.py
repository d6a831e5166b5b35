"""Runs one search on a simulator, on one core or several, and reads what it found."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from _rulespec.engines.simulator import Simulator, Stop
from _rulespec.players.appraisal import Budget
from _rulespec.players.kernels import alpha_beta
from _rulespec.players.kernels.alpha_beta import PER_WORTH, AlphaBeta
from _rulespec.players.kernels.race import Race
from _rulespec.players.kernels.tree_search import TreeSearch
from _rulespec.players.learning.weights import Weights
from rulespec import limits
from rulespec.program.game import Program

# A lead on the hint of this many typical swings makes the odds e to 1.
SWINGS_TO_THE_ODDS = 1.5
# A search of no more effort is over before anybody could want to stop it.
BRIEF_EFFORT = 20_000
# Among secrets, it mixes the steps whose merit is this near to the best.
AS_GOOD, LEAST_MERIT = 0.97, 1e-3
MOST_CORES = 4


def is_open(program: Program) -> bool:
    """Tells whether a game has no secrets, and no chance once it is set up."""
    return not program.has_secrets and not program.chance_in_play


def suits_alpha_beta(program: Program) -> bool:
    return is_open(program) and len(program.teams) > 1 and not (program.has_payoff or program.components.has_teams)


class Found(NamedTuple):
    step: int
    chance: float
    proven: bool
    payoff: float | None = None
    is_as_good: bool = False


class Search:
    """Searches from the simulator's slot 0.

    Only a search by the clock goes on from the last one, or uses further cores, since an effort must give the same
    answer each time. Further cores share alpha-beta's table, or grow trees of their own whose roots are then added up.
    """

    def __init__(self, simulator: Simulator, weights: Weights, table: memoryview | None = None) -> None:
        self.simulator, self.weights, program = simulator, weights, simulator.program
        self.kernel: AlphaBeta | TreeSearch
        if weights.goes_by_depth:
            self.kernel = AlphaBeta(simulator, weights)
            self.kernel.transpositions = table or self.kernel.transpositions
        elif is_open(program):
            self.kernel = TreeSearch(simulator, weights, not program.has_payoff)
        else:
            self.kernel = Race(simulator, weights)
        self._helpers = list[Search]()
        simulator.prepare(self.kernel)

    def __call__(self, budget: Budget, best: int = 1, stop: Stop | None = None) -> list[Found]:
        """Finds the best few steps, or none if the rules fail there."""
        kernel, helpers = self.kernel, self._helpers_for(budget)
        found = self._with_help(helpers, budget, best, stop) if helpers else self._run(budget, best, stop)
        if isinstance(kernel, AlphaBeta):
            return [self._by_value(kernel, index) for index in range(max(found, min(1, kernel.count)))]
        if not found:
            return []
        for helper in helpers:
            assert isinstance(helper.kernel, TreeSearch)
            _add_root(kernel, helper.kernel)
        first = self.simulator.run(kernel.conclude)
        others = [edge for edge in _root_edges(kernel) if edge != first] if best > 1 else []
        others = [edge for edge in others if kernel.visits[edge] or kernel.proof[edge]]
        edges = [first, *sorted(others, key=kernel.merit, reverse=True)][:best]
        return [self._by_mean(kernel, edge, kernel.merit(first)) for edge in edges]

    def prepare_for(self, cores: int) -> None:
        """Gets further cores ready, unless machine code is not there, or not yet good."""
        table = self.kernel.transpositions if isinstance(self.kernel, AlphaBeta) else None
        while len(self._helpers) + 1 < min(cores, MOST_CORES) and (twin := self.simulator.twin()):
            self._helpers.append(Search(twin, self.weights, table))

    def _helpers_for(self, budget: Budget) -> list["Search"]:
        if budget.is_counted or (isinstance(self.kernel, Race) and self.kernel.worlds):
            return []
        self.prepare_for(budget.cores)
        return self._helpers[: budget.cores - 1]

    def _run(self, budget: Budget, best: int, stop: Stop | None) -> int:
        kernel, effort = self.kernel, min(budget.effort or limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)
        # With something to ask, the simulator comes up for air, and so Ctrl-C is heard.
        stop = stop or ((lambda: False) if effort > BRIEF_EFFORT else None)
        # What one player's search made of its secrets must not reach the next; and with chance, an old tree misleads.
        keeps = is_open(self.simulator.program) and not budget.is_counted
        kernel.oversight = -1 if budget.oversight is None else round(budget.oversight * 1000)
        # Luck varies a race's games well enough.
        kernel.whim = 0.0 if isinstance(kernel, Race) else float(budget.whim)
        if isinstance(kernel, TreeSearch):
            return self.simulator.run(kernel.search, effort, keeps, stop=stop)
        depth = min(budget.depth or alpha_beta.DEEPEST, alpha_beta.DEEPEST)
        return self.simulator.run(kernel.search, effort, depth, best, keeps, stop=stop)

    def _with_help(self, helpers: list["Search"], budget: Budget, best: int, stop: Stop | None) -> int:
        is_done, data = threading.Event(), self.simulator.data(0)
        for helper in helpers:
            helper.simulator.begin(data, self.simulator.below(1 << 30))
            if isinstance(self.kernel, AlphaBeta) and isinstance(helper.kernel, AlphaBeta):
                helper.kernel.salt, helper.kernel.me = self.kernel.salt, self.kernel.me
        with ThreadPoolExecutor(len(helpers)) as pool:
            try:
                helping = [pool.submit(Search._run, helper, budget, best, is_done.is_set) for helper in helpers]
                found = self._run(budget, best, stop)
            finally:
                is_done.set()
        for helper, future in zip(helpers, helping, strict=True):
            future.result()
            self.kernel.effort += helper.kernel.effort
        return found

    def _by_mean(self, kernel: TreeSearch, edge: int, best: float) -> Found:
        mean, is_proven = kernel.mean[edge], kernel.proof[edge] != 0 and kernel.seats <= 2
        chance = min(1.0, max(0.0, (mean - kernel.low) / kernel.span()))
        is_as_good = best > LEAST_MERIT and kernel.merit(edge) >= AS_GOOD * best
        return Found(kernel.step[edge], chance, is_proven, mean if kernel.has_payoff else None, is_as_good)

    def _by_value(self, kernel: AlphaBeta, index: int) -> Found:
        value, step = kernel.values[index], self.simulator.steps[index]
        if abs(value) > alpha_beta.SURE:
            return Found(step, float(value > 0), value > 0 or kernel.seats == 2)
        # A draw by repetition depends on the way to it, which the search's table forgets.
        is_drawn = kernel.is_exact and not kernel.guesses and kernel.seats == 2 and not self.simulator.history(0)
        worth = value / PER_WORTH / (1 if kernel.knows_positions else SWINGS_TO_THE_ODDS)
        return Found(step, 0.5 + 0.49 * math.tanh(worth / 2), bool(is_drawn))


def _root_edges(tree: TreeSearch) -> range:
    first = tree.first_edge[tree.root]
    return range(first, first + tree.edge_count[tree.root])


def _add_root(tree: TreeSearch, other: TreeSearch) -> None:
    edges = {tree.step[edge]: edge for edge in _root_edges(tree)}
    for theirs in _root_edges(other):
        ours = edges.get(other.step[theirs])
        if ours is None or tree.proof[ours] or not (other.visits[theirs] or other.proof[theirs]):
            continue
        tree.visits[ours] += other.visits[theirs]
        share = 1 if other.proof[theirs] else other.visits[theirs] / tree.visits[ours]
        tree.mean[ours] += share * (other.mean[theirs] - tree.mean[ours])
        tree.guess[ours] += share * (other.guess[theirs] - tree.guess[ours])
        tree.proof[ours] = other.proof[theirs]
