"""Sets of small numbers, held as the bits of an integer."""

import functools
from collections.abc import Iterable


def mask_of(indices: Iterable[int]) -> int:
    mask = 0
    for index in indices:
        mask |= 1 << index
    return mask


@functools.lru_cache(maxsize=1 << 14)
def members(mask: int) -> tuple[int, ...]:
    found = []
    while mask:
        rest = mask & (mask - 1)
        found.append((mask ^ rest).bit_length() - 1)
        mask = rest
    return tuple(found)


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def span(low: int, high: int) -> int:
    return (2 << high) - (1 << low) if low <= high else 0
