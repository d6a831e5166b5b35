"""Runs the guided search on one choice of options, and turns what it finds into games that the plain engine can judge."""

from collections.abc import Hashable, Iterator, Sequence

from _rulespec.engines.native.gauges import AMOUNT, CONDITION, PLACE
from _rulespec.engines.native.kernels import Linked
from _rulespec.engines.native.probe import GAUGES, Probe, ProbedRules
from _rulespec.model import Options
from _rulespec.testing.search.kernel.explorer import Explorer
from _rulespec.testing.search.kernel.walker import ANYBODY, EVENT, MOBILITY, NO_NODE, RIVALS, Column, Costs
from _rulespec.testing.search.tree import TreeNode

MOST_COLUMNS = 600


def _columns(probes: Sequence[Probe]) -> list[Column]:
    """Lists the columns as the kernel wants them: each player's mobility, then the conditions, then the rest."""
    seats = range(len(probes[0].program.components.players))
    columns = [Column(MOBILITY) for _ in seats]
    for sort in (CONDITION, AMOUNT, PLACE, EVENT):
        # The two games agree in their amounts for as long as they are searched.
        for probe, first in zip(probes if sort in (CONDITION, EVENT) else probes[:1], (GAUGES, GAUGES + RIVALS), strict=False):
            instruments = probe.instruments
            sorts = [*(gauge.sort for gauge in instruments.gauges), *[EVENT] * len(instruments.events)]
            for index in (index for index, own in enumerate(sorts) if own == sort):
                is_of_mover = sort != EVENT and instruments.is_of_mover(index)
                claim = instruments.gauges[index][2:] if sort == CONDITION else ()
                columns += [Column(sort, first + index, seat, *claim) for seat in (seats if is_of_mover else [ANYBODY])]
    return columns[:MOST_COLUMNS]


class Hunter:
    """One kernel, with its own archive and its own chance. It serves one thread at a time."""

    def __init__(self, options: Options, sides: Sequence[ProbedRules], has_chance: bool, seed: int) -> None:
        self.options = options
        self.probes = game, *rivals = [Probe(rules, seed) for rules in sides]
        self.columns = _columns(self.probes)
        costs = Costs(400, 200, 20)
        self.kernel = kernel = Explorer(game, next(iter(rivals), None), self.columns, costs)
        kernel.invariants = len(game.instruments.invariants)
        kernel.has_chance = int(has_chance)
        self.call = Linked(kernel).call
        self.call("add_node", NO_NODE, 0, 0)

    def line_to(self, node: int) -> tuple[int, list[int]]:
        """Gives the seed and the steps of a node."""
        steps = []
        while node != NO_NODE:
            steps.append(self.kernel.step[node])
            node = self.kernel.parent[node]
        return steps.pop(), steps[::-1]
