"""Counts the subsets of a mask that have some size, and finds one by its rank in a dictionary's order."""

import functools
import math

from rulespec import limits
from rulespec.program.masks import members

# Counting stops here, where any engine refuses the step for its candidates.
TOO_MANY = 2 * limits.CANDIDATES + 1
# Taking so many, and leaving as many, can be done in too many ways.
FEWEST_TOO_MANY = 12


def ways(among: int, size: int) -> int:
    fewer = min(size, among - size, FEWEST_TOO_MANY)
    return min(math.comb(among, fewer), TOO_MANY) if fewer >= 0 else 0


def count(mask: int, size: int) -> int:
    return ways(mask.bit_count(), size)


@functools.lru_cache(maxsize=1 << 12)
def nth(mask: int, size: int, rank: int) -> int:
    """Gives the subset of that rank, from 1."""
    found, among = 0, mask.bit_count()
    for member in members(mask):
        if size <= 0:
            break
        among -= 1
        if rank <= (with_it := ways(among, size - 1)):
            found, size = found | 1 << member, size - 1
        else:
            rank -= with_it
    return found
