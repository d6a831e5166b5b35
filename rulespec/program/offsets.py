"""Step patterns as masks over one numbering of all offsets, whatever the board.

Bits 0 to 7 are the compass, clockwise from north, so that a stored pattern fits a byte. Bit 8 is no step at all.
Then come the square rings around those, outward.
"""

import functools
import math
from collections.abc import Iterable

from rulespec import limits
from rulespec.program.masks import mask_of, members

Vector = tuple[int, int]

REACH = limits.BOARD_SIDE - 1
COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
ORTHOGONAL, DIAGONAL, ALL_DIRECTIONS = 0b01010101, 0b10101010, 0b11111111
_NEAR = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 0))


@functools.cache
def _ring(radius: int) -> tuple[Vector, ...]:
    side = range(-radius, radius + 1)
    return tuple((east, north) for east in side for north in side if radius in (abs(east), abs(north)))


def index_of(step: Vector) -> int:
    radius = max(map(abs, step))
    return _NEAR.index(step) if radius < 2 else (2 * radius - 1) ** 2 + _ring(radius).index(step)


def vector_of(index: int) -> Vector:
    radius = (math.isqrt(index) + 1) // 2
    return _NEAR[index] if radius < 2 else _ring(radius)[index - (2 * radius - 1) ** 2]


def pattern_of(steps: Iterable[Vector]) -> int:
    """Steps too long for any board are left out."""
    return mask_of(index_of(step) for step in steps if max(map(abs, step)) <= REACH)


def vectors(pattern: int) -> list[Vector]:
    return [vector_of(index) for index in members(pattern)]


def columns_by_rows(pattern: int) -> dict[tuple[int, ...], list[int]]:
    """Groups the pattern's columns by the rows that they have. A group can be shifted up and down together."""
    rows_of: dict[int, list[int]] = {}
    for east, north in sorted(vectors(pattern)):
        rows_of.setdefault(east, []).append(north)
    columns: dict[tuple[int, ...], list[int]] = {}
    for east, rows in rows_of.items():
        columns.setdefault(tuple(rows), []).append(east)
    return columns


def order(index: int) -> tuple[float, int]:
    """Gives the key that sorts offsets by direction clockwise from north, then by distance."""
    east, north = vector_of(index)
    distance = math.gcd(east, north)
    return (math.atan2(east // distance, north // distance) % math.tau if distance else 0.0), distance


@functools.lru_cache(maxsize=4096)
def in_order(pattern: int) -> tuple[int, ...]:
    return tuple(sorted(members(pattern), key=order))


@functools.lru_cache(maxsize=4096)
def turned(pattern: int, quarters: int) -> int:
    steps = vectors(pattern)
    for _ in range(quarters % 4):
        steps = [(north, -east) for east, north in steps]
    return pattern_of(steps)


@functools.lru_cache(maxsize=4096)
def scaled(pattern: int, factor: int) -> int:
    return pattern_of((east * factor, north * factor) for east, north in vectors(pattern))


@functools.lru_cache(maxsize=4096)
def orientations(shape: int, is_hex: bool) -> tuple[tuple[Vector, ...], ...]:
    """Lists each different way that a shape can be turned and mirrored, as offsets from its first cell."""
    found, steps = dict[tuple[Vector, ...], None](), vectors(shape)
    for _ in range(2 if steps else 0):
        for _ in range(6 if is_hex else 4):
            y, x = min((north, east) for east, north in steps)
            found[tuple(sorted((east - x, north - y) for east, north in steps))] = None
            steps = [(east + north, -east) if is_hex else (north, -east) for east, north in steps]
        steps = [(north, east) for east, north in steps]
    return tuple(found)


def name_of(index: int) -> str:
    return COMPASS[index] if index < len(COMPASS) else "{},{}".format(*vector_of(index))
