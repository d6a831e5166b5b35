"""Patterns and floods over masks whose bits are literals."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import product

from _rulespec.engines.symbolic.circuit import FALSE
from _rulespec.engines.symbolic.values import Values
from rulespec.program import offsets
from rulespec.program.grid import Grid
from rulespec.program.masks import members

Mask = Mapping[int, int]


class Geometry:
    """Each pattern is a mask too: a literal for each offset that it may have."""

    def __init__(self, values: Values) -> None:
        self.values, self.circuit = values, values.circuit
        self._floods: dict[Hashable, Mask] = {}

    def _steps(self, grid: Grid, pattern: Mask, cells: Mask) -> Iterator[tuple[int, int]]:
        self.circuit.keep_time()
        for offset, has_offset in pattern.items():
            for (east, north), (cell, has_cell) in product(offsets.vectors(grid.unrolled(1 << offset)), cells.items()):
                target = cell + north * grid.width + east
                is_inside = cell < grid.size and target >= 0 and 0 <= cell % grid.width + east < grid.width
                if is_inside and grid.cells >> target & 1:
                    yield target, self.circuit.both(has_offset, has_cell)

    def spread(self, grid: Grid, pattern: Mask, cells: Mask) -> Mask:
        return self.values.gathered(self._steps(grid, pattern, cells))

    def flood(self, grid: Grid, pattern: Mask, start: Mask, through: Mask) -> Mask:
        through = {cell: literal for cell, literal in through.items() if grid.cells >> cell & 1}
        start = self._within(start, through)
        if len(pattern) == 1 and not any(grid.wraps):
            return self._along_a_line(grid, pattern, start, through)
        key = (grid, *(frozenset(mask.items()) for mask in (pattern, start, through)))
        if key not in self._floods:
            self._floods[key] = self._described(grid, pattern, start, through)
        return self._floods[key]

    def _within(self, cells: Mask, through: Mask) -> dict[int, int]:
        both = self.circuit.both
        return self.values.gathered((cell, both(it, through.get(cell, FALSE))) for cell, it in cells.items())

    def _along_a_line(self, grid: Grid, pattern: Mask, start: Mask, through: Mask) -> Mask:
        """Takes the cells in the direction of the step, so that one pass is enough."""
        east, north = offsets.vector_of(*pattern)
        reached, done = dict(start), set()
        for cell in sorted(start, reverse=north * grid.width + east < 0):
            while cell not in done and cell in reached:
                done.add(cell)
                for cell, literal in self._steps(grid, pattern, {cell: reached[cell]}):  # noqa: B020
                    if cell in through and (east or north):
                        literal = self.circuit.both(literal, through[cell])
                        reached[cell] = self.circuit.either(reached.get(cell, FALSE), literal)
        return reached

    def _described(self, grid: Grid, pattern: Mask, start: Mask, through: Mask) -> Mask:
        """Gives any set that one more round would leave as it is. The flood is the smallest of those."""
        circuit = self.circuit
        reached = {cell: circuit.free() for cell in through}
        onward = self._within(self.spread(grid, pattern, reached), through)
        grown = self.values.gathered([*start.items(), *onward.items()])
        is_stable = circuit.all(circuit.same(it, grown.get(cell, FALSE)) for cell, it in reached.items())
        circuit.state_fact(reached.values(), is_stable)
        return reached

    def between(self, grid: Grid, ones: Mask, others: Mask) -> Mask:
        """Takes two cells, each as the literal for each cell that it may be."""
        pairs = ((one, other) for one in ones for other in others if min(one, other) >= 0)
        both = self.circuit.both
        return self.values.gathered(
            (c, both(ones[a], others[b])) for a, b in pairs for c in members(grid.between(a, b))
        )
