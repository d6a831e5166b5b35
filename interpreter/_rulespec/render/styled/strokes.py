"""Lines on a canvas, joined where they meet."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from _rulespec.render.faces import ARROWS
from _rulespec.render.layout import Point
from rulespec.program import offsets

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
# Each is indexed by the sum of the directions in which lines leave a point.
LIGHT, HEAVY = " │─└││┌├─┘─┴┐┤┬┼", " ┃━┗┃┃┏┣━┛━┻┓┫┳╋"
_ARROWS = {offsets.vector_of(index): arrow for index, arrow in enumerate(ARROWS.values())}
# A Braille character is two dots wide and four high, each with a bit of its own, and the dots are about square.
_BRAILLE, _DOTS = 0x2800, ((1, 2, 4, 64), (8, 16, 32, 128))
# How many dots lie between the middles of two links that join the same places.
LANE = 8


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


def arrow(start: Point, end: Point) -> str:
    east, south = end[0] - start[0], end[1] - start[1]
    return _ARROWS[(east > 0) - (east < 0), (south < 0) - (south > 0)]


@functools.lru_cache(maxsize=2048)
def curve(start: Point, end: Point, bow: float, is_heavy: bool) -> dict[Point, str]:
    """Gives the characters of a line at any angle, in order. It bends aside by `bow` lanes."""
    east, south = 2 * (end[0] - start[0]), 4 * (end[1] - start[1])
    size, dots = math.hypot(east, south) or 1, defaultdict[Point, int](int)
    steps = round(2 * size)
    for along in (step / steps for step in range(steps + 1)):
        aside = 4 * along * (1 - along) * bow * LANE / size
        x = max(0, int(2 * start[0] + 1 + east * along - south * aside))
        y = max(0, int(4 * start[1] + 2 + south * along + east * aside))
        for column, row in [(x, y), (x ^ 1, y), (x, y ^ 1), (x ^ 1, y ^ 1)] if is_heavy else [(x, y)]:
            dots[column // 2, row // 4] |= _DOTS[column % 2][row % 4]
    if not bow and not (east and south):
        return dict.fromkeys(dots, (HEAVY if is_heavy else LIGHT)[EAST if east else SOUTH])
    return {point: chr(_BRAILLE + bits) for point, bits in dots.items()}


def crossed(under: str, over: str) -> str:
    """Draws one character of a curve over another."""
    are_dots = under and ord(under) >> 8 == ord(over) >> 8 == _BRAILLE >> 8
    return chr(ord(under) | ord(over)) if are_dots else over
