"""The edges and corners of a board. Each can hold a piece, and so is a cell too, numbered after the grid's."""

import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from rulespec.program import offsets
from rulespec.program.grid import Grid
from rulespec.program.masks import members
from rulespec.program.offsets import Vector

# Places are measured in sixths of a cell, so that those of a hex board are whole numbers too.
SIXTHS = 6
BORDER_NAME = re.compile("[a-z][0-9]+[nesw]{1,3}")
CELL, EDGE, CORNER = "cell", "edge", "corner"
# Each is clockwise from the north, with the letters that follow a cell's name.
_SQUARE = {
    EDGE: {"n": (0, 3), "e": (3, 0), "s": (0, -3), "w": (-3, 0)},
    CORNER: {"ne": (3, 3), "se": (3, -3), "sw": (-3, -3), "nw": (-3, 3)},
}
_HEX = {
    EDGE: {"n": (0, 3), "e": (3, 0), "se": (3, -3), "s": (0, -3), "w": (-3, 0), "nw": (-3, 3)},
    CORNER: {"ne": (2, 2), "ese": (4, -2), "sse": (2, -4), "sw": (-2, -2), "wnw": (-4, 2), "nnw": (-2, 4)},
}


@attrs.frozen(eq=False, repr=False)
class Border:
    """An edge or a corner. It is written by its first name. The edge of a link has the name of its `links`.

    `sightings` say where it lies from the middle of each cell that it touches; for an edge, where its ends do.
    """

    sort: str
    names: tuple[str, ...]
    sightings: tuple[tuple[int, tuple[Vector, ...]], ...]
    links: str = ""


# A place, one that it touches, and the compass direction from the first to the second.
Contact = tuple[int, int, int]


def direction_of(east: int, north: int) -> int:
    return offsets.index_of(((east > 0) - (east < 0), (north > 0) - (north < 0)))


def contacts_of_link(grid: Grid, edge: int, *ends: int) -> Iterator[Contact]:
    for one, other in (ends, ends[::-1]):
        way = direction_of(other % grid.width - one % grid.width, other // grid.width - one // grid.width)
        yield from ((one, edge, way), (edge, other, way))


def lay_out(grid: Grid, sorts: tuple[str, ...]) -> tuple[list[Border], list[Contact]]:
    """Makes a grid's edges or corners, or both, and finds what touches what.

    All that lie one way from their cells are numbered together, so that one shift takes a set of cells to them.
    """
    ways = _HEX if grid.hex else _SQUARE
    ring = [*ways[CORNER].values()]
    ends_of = dict(zip(ways[EDGE].values(), pairwise([ring[-1], *ring]), strict=True))

    def point(cell: int, way: Vector) -> Vector:
        row, column = divmod(cell, grid.width)
        x, y = SIXTHS * column + way[0], SIXTHS * row + way[1]
        return x % (SIXTHS * grid.width) if grid.wraps[0] else x, y % (SIXTHS * grid.height) if grid.wraps[1] else y

    seen: dict[Vector, list[tuple[str, int, str, Vector]]] = {}
    for sort in sorts:
        for letters, way in ways[sort].items():
            for cell in members(grid.cells):
                seen.setdefault(point(cell, way), []).append((sort, cell, letters, way))
    numbers = {place: grid.size + index for index, place in enumerate(seen)}

    def contacts() -> Iterator[Contact]:
        for place, sightings in seen.items():
            for sort, cell, _, way in sightings:
                around = [(cell, (0, 0))]
                if sort == EDGE and CORNER in sorts:
                    around += [(numbers[point(cell, end)], end) for end in ends_of[way]]
                for other, (x, y) in around:
                    yield other, numbers[place], direction_of(way[0] - x, way[1] - y)
                    yield numbers[place], other, direction_of(x - way[0], y - way[1])

    borders = [
        Border(
            sightings[0][0],
            tuple(grid.name_of(cell) + letters for _, cell, letters, _ in sightings),
            tuple((cell, ends_of[way] if sort == EDGE else (way,)) for sort, cell, _, way in sightings),
        )
        for sightings in seen.values()
    ]
    return borders, list(dict.fromkeys(contacts()))
