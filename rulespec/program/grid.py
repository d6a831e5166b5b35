"""The board's geometry. Cell `row * width + column` counts both from 0, and a zone's slots come after the cells."""

import re
from string import ascii_lowercase

import attrs

from rulespec.program import offsets
from rulespec.program.masks import mask_of, span

CELL_NAME = re.compile(r"([a-z])([0-9]+)")


@attrs.frozen(eq=False, repr=False)
class Grid:
    width: int = 0
    height: int = 0
    hex: bool = False
    holes: int = 0
    size: int = attrs.field(init=False, default=attrs.Factory(lambda grid: grid.width * grid.height, takes_self=True))
    cells: int = attrs.field(
        init=False, default=attrs.Factory(lambda g: span(0, g.size - 1) & ~g.holes, takes_self=True)
    )
    _shifts: dict[int, list[tuple[int, int]]] = attrs.field(init=False, factory=dict)

    def name_of(self, cell: int) -> str:
        row, column = divmod(cell, self.width)
        return f"{ascii_lowercase[column]}{row + 1}"

    @property
    def extent(self) -> str:
        return f"its cells are a1 to {self.name_of(self.size - 1)}" if self.size else "this game declares no `board`"

    def find(self, name: str) -> int | None:
        """Finds the cell or hole of that name."""
        match = CELL_NAME.fullmatch(name)
        if not match or len(match[2]) > 2 or match[2][0] == "0":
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

    def spread(self, pattern: int, cells: int) -> int:
        shifts = self._shifts.get(pattern)
        if shifts is None:
            shifts = [(self.staying_on(east), north * self.width + east) for east, north in offsets.vectors(pattern)]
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
