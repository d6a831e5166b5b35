"""Straight lines on a canvas, joined where they meet."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

Point = tuple[int, int]

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
# Each is indexed by the sum of the directions in which lines leave a point.
LIGHT, HEAVY = " │─└││┌├─┘─┴┐┤┬┼", " ┃━┗┃┃┏┣━┛━┻┓┫┳╋"


def joined(strokes: Iterable[tuple[Point, Point]], characters: str) -> dict[Point, str]:
    """Gives the character for each point of those strokes, which run eastward or southward."""
    ways = defaultdict[Point, int](int)
    for (x, y), (end_x, end_y) in strokes:
        onward, back = (EAST, WEST) if y == end_y else (SOUTH, NORTH)
        points = [(column, row) for column in range(x, end_x + 1) for row in range(y, end_y + 1)]
        for here, there in pairwise(points):
            ways[here] |= onward
            ways[there] |= back
    return {point: characters[directions] for point, directions in ways.items()}
