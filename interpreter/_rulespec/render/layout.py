"""What of a board is drawn, and what lies next to what. Every renderer turns this into its own measures."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from _rulespec.model.scene import Mark, Scene
from rulespec.program.borders import SIXTHS
from rulespec.program.offsets import Vector

Point = tuple[int, int]
# How far an endless table is widened where one may play anywhere on it.
SPARE_LINES = 2


class Link(NamedTuple):
    """A line between two cells. One of several between the same two has a `bow`: how many lanes it bends aside."""

    start: int
    end: int
    edge: int | None
    is_one_way: bool
    bow: float


class Sighting(NamedTuple):
    """An edge or a corner as seen from a cell: the way to its one or two ends, in sixths of a cell."""

    place: int
    cell: int
    ends: tuple[Vector, ...]


class Layout:
    """`spots` give the column and the row at which each cell or hole is drawn, from the south-west."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.grid, topology = scene, scene.topology.grid, scene.topology
        columns, rows = _window(scene)
        self.width, self.height = len(columns), len(rows)
        self.rows = [[row * self.grid.width + column for column in columns] for row in rows]
        self.spots = {cell: (x, y) for y, row in enumerate(self.rows) for x, cell in enumerate(row)}
        self.cells = [cell for cell in self.spots if self.grid.cells >> cell & 1]
        self.column_labels = [topology.column_labels[column] for column in columns]
        self.row_labels = [topology.row_labels[row] for row in rows]
        self.sightings = [
            Sighting(place, cell, ends)
            for place, border in topology.borders.items()
            for cell, ends in border.sightings
            if ends and cell in self.spots
        ]
        self.links = [link for link in _links(scene) if link.start in self.spots and link.end in self.spots]

    @functools.cached_property
    def nearest(self) -> float:
        """How far apart the nearest two cells are."""
        return min(
            (math.dist(self.spots[one], self.spots[other]) for one, other in combinations(self.cells, 2)), default=1
        )

    def beside(self, cell: int, east: int, north: int) -> int | None:
        """Gives the cell that is drawn that way from this one."""
        x, y = self.spots[cell][0] + east, self.spots[cell][1] + north
        is_drawn = 0 <= x < self.width and 0 <= y < self.height and self.grid.cells >> self.rows[y][x] & 1
        return self.rows[y][x] if is_drawn else None

    def neighbours(self) -> Iterator[tuple[int, int]]:
        """Yields each cell with the one to its east, and with those that it touches in the row below."""
        for cell in self.cells:
            for way in ((1, 0), (0, -1), (1, -1))[: 3 if self.grid.hex else 2]:
                if (other := self.beside(cell, *way)) is not None:
                    yield cell, other

    def parted(self) -> Iterator[tuple[int, int]]:
        """Yields the neighbours of which only one is within some fence."""
        for cell, other in self.neighbours() if self.scene.fences else ():
            if any((cell in fence) != (other in fence) for fence in self.scene.fences):
                yield cell, other

    def joints(self) -> set[int]:
        """Finds the corners whose piece is like one on an edge that ends there. With it, they make one wall."""
        figures = self.scene.figures
        held = [(it, figures[it.place]) for it in self.sightings if it.place in figures]
        ends = {(it.cell, end, figure) for it, figure in held if it.ends[1:] for end in it.ends}
        return {it.place for it, figure in held if not it.ends[1:] and (it.cell, it.ends[0], figure) in ends}

    def in_characters(self, sighting: Sighting, across: int, down: int) -> tuple[list[Point], list[Point], str]:
        """Finds an edge or a corner among characters, counted from the top left of its cell's outline.

        Gives its ends, the points that it covers, and its slant: one of `-|/\\`, or `+` for a corner.
        """
        ends = sorted(
            (across * (SIXTHS + 2 * east + north * self.grid.hex) // (2 * SIXTHS), down * (north < 0))
            for east, north in sighting.ends
        )
        if len(ends) == 1:
            return ends, ends, "+"
        (x, y), (end_x, end_y) = ends
        if x == end_x:
            return ends, [(x, row) for row in range(y + 1, end_y)], "|"
        slant = "-" if not self.grid.hex else "/" if (x == 0) == (y == 0) else "\\"
        return ends, [(column, y) for column in range(x + 1, end_x)], slant


def _window(scene: Scene) -> tuple[list[int], list[int]]:
    """Lists the columns and the rows to draw. An endless table is widened to what can be picked, or is marked."""
    grid, borders = scene.topology.grid, scene.topology.borders
    if not scene.window:
        return [*range(grid.width)], [*range(grid.height)]
    places = [*scene.open_slots, *(cell for cell, mark in scene.marks.items() if mark in (Mark.LIT, Mark.DIFFERENT))]
    cells = [borders[place].sightings[0][0] if place in borders else place for place in places]
    spots = [divmod(cell, grid.width) for cell in cells if cell < grid.size]
    return (
        _widened(scene.window[0], {column for _, column in spots}, grid.width),
        _widened(scene.window[1], {row for row, _ in spots}, grid.height),
    )


def _widened(lines: tuple[int, ...], wanted: set[int], side: int) -> list[int]:
    gaps = [((lines[0] - line) % side, (line - lines[-1]) % side) for line in wanted.difference(lines)]
    before = max((back for back, on in gaps if back < on), default=0)
    after = max((on for back, on in gaps if back >= on), default=0)
    if len(wanted) == side:
        before, after = min(before, SPARE_LINES), min(after, SPARE_LINES)
    return [(lines[0] + step) % side for step in range(-before, len(lines) + after)]


def _links(scene: Scene) -> Iterator[Link]:
    arcs, edges = set(scene.topology.links), defaultdict[tuple[int, ...], list[int | None]](list)
    for place, border in scene.topology.borders.items():
        if border.links:
            edges[tuple(sorted(cell for cell, _ in border.sightings))].append(place)
    for start, end in scene.topology.links:
        is_one_way, lanes = (end, start) not in arcs, edges.get((min(start, end), max(start, end)), [None])
        for lane, edge in enumerate(lanes if is_one_way or start < end else ()):
            yield Link(start, end, edge, is_one_way, lane - (len(lanes) - 1) / 2)


def typed_captions(scene: Scene) -> dict[int, str]:
    """Gives the captions for a board that is read beside step text.

    A map's places are named as they are typed. A cell that steps name by its column and row needs no caption.
    """
    topology, grid, captions = scene.topology, scene.topology.grid, dict(scene.captions)
    for cell in (cell for cell in scene.captions if cell < grid.size):
        if grid.names:
            captions[cell] = topology.name_of(cell, scene.viewer)
        elif any(topology.column_labels) and topology.names[cell] == grid.name_of(cell):
            del captions[cell]
    return captions


def wrapping(scene: Scene) -> str:
    """Says which sides of the board are joined, if any are. An endless table has none to speak of."""
    grid = scene.topology.grid
    seams = [words for words, wraps in zip(("east to west", "north to south"), grid.wraps, strict=True) if wraps]
    return f"The board wraps {' and '.join(seams)}." if seams and not grid.is_endless else ""
