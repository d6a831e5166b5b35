"""The board's geometry. Cell `row * width + column` counts both from 0, and other places come after the cells."""

import functools
import math
import re
from string import ascii_lowercase

import attrs

from rulespec.diagnostics import listed
from rulespec.program import offsets
from rulespec.program.masks import mask_of, span

CELL_NAME = re.compile(r"([a-z])([0-9]+)")


@attrs.frozen(eq=False, repr=False)
class Grid:
    """`wraps` tells whether the east is joined to the west, and the north to the south. A map's cells have `names`."""

    width: int = 0
    height: int = 0
    hex: bool = False
    holes: int = 0
    wraps: tuple[bool, bool] = (False, False)
    is_endless: bool = False
    names: dict[int, str] = attrs.Factory(dict)
    size: int = attrs.field(init=False, default=attrs.Factory(lambda grid: grid.width * grid.height, takes_self=True))
    cells: int = attrs.field(
        init=False, default=attrs.Factory(lambda g: span(0, g.size - 1) & ~g.holes, takes_self=True)
    )
    _shifts: dict[int, list[tuple[int, int]]] = attrs.field(init=False, factory=dict)

    def name_of(self, cell: int) -> str:
        row, column = divmod(cell, self.width)
        return self.names.get(cell) or f"{ascii_lowercase[column]}{row + 1}"

    @property
    def extent(self) -> str:
        if self.names:
            return f"its places are {listed(self.names.values(), most=10)}"
        return f"its cells are a1 to {self.name_of(self.size - 1)}" if self.size else "this game declares no `board`"

    def find(self, name: str) -> int | None:
        """Finds the cell or hole of that name."""
        match = CELL_NAME.fullmatch(name)
        if not match:
            return next((cell for cell, own in self.names.items() if own == name), None)
        if len(match[2]) > 2 or match[2][0] == "0":
            return None
        column, row = ascii_lowercase.index(match[1]), int(match[2]) - 1
        return row * self.width + column if column < self.width and row < self.height else None

    def row(self, row: int) -> int:
        return span(row * self.width, (row + 1) * self.width - 1)

    def column(self, column: int) -> int:
        return mask_of(range(column, self.size, self.width))

    def staying_on(self, east: int) -> int:
        """Gives the cells that are still in the grid after moving that far east."""
        first_row = span(max(0, -east), self.width - 1 - max(0, east))
        return first_row * self.column(0) if self.size else 0

    @functools.cached_property
    def flat(self) -> "Grid":
        """The same grid with no seams."""
        return Grid(self.width, self.height, self.hex, self.holes) if any(self.wraps) else self

    def unrolled(self, pattern: int) -> int:
        """Gives the steps that go where the pattern's do without crossing a seam: on a torus, up to four for each."""
        if not any(self.wraps):
            return pattern

        def ways(move: int, side: int, wraps: bool) -> set[int]:
            return {move % side, move % -side} if wraps else {move}

        return offsets.pattern_of(
            (x, y)
            for east, north in offsets.vectors(pattern)
            for x in ways(east, self.width, self.wraps[0])
            for y in ways(north, self.height, self.wraps[1])
        )

    def period(self, step: offsets.Vector) -> int:
        """Counts how often the step is taken before it comes back round; if it never does, more than the cells."""
        sides = zip(step, (self.width, self.height), self.wraps, strict=True)
        rounds = [side // math.gcd(move, side) if wraps else 0 for move, side, wraps in sides if move]
        return math.lcm(*rounds) or self.size + 1

    def spread(self, pattern: int, cells: int) -> int:
        shifts = self._shifts.get(pattern)
        if shifts is None:
            steps = offsets.vectors(self.unrolled(pattern))
            shifts = [(self.staying_on(east), north * self.width + east) for east, north in steps]
            self._shifts[pattern] = shifts
        reached = 0
        for origins, shift in shifts:
            reached |= (cells & origins) << shift if shift >= 0 else (cells & origins) >> -shift
        return reached & self.cells

    def flood(self, pattern: int, start: int, through: int) -> int:
        reached = frontier = start & through & self.cells
        while frontier:
            frontier = self.spread(pattern, frontier) & through & ~reached
            reached |= frontier
        return reached

    def between(self, one: int, other: int) -> int:
        if max(one, other) >= self.size:
            return 0
        low, high = sorted((one, other))
        north, east = high // self.width - low // self.width, abs(high % self.width - low % self.width)
        if one == other or (north and east and north != east):
            return 0
        stride = (high - low) // max(north, east)
        return mask_of(range(low + stride, high, stride)) & self.cells
