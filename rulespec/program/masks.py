"""Sets of small numbers, held as the bits of an integer."""

import functools
import operator
from collections.abc import Iterable


def mask_of(indices: Iterable[int]) -> int:
    mask = 0
    for index in indices:
        mask |= 1 << index
    return mask


class _Bytes(dict[int, tuple[int, ...]]):
    """The members that each value of one byte of a mask stands for."""

    def __init__(self, place: int) -> None:
        self.first = 8 * place

    def __missing__(self, byte: int) -> tuple[int, ...]:
        return self.setdefault(byte, tuple(self.first + bit for bit in range(8) if byte >> bit & 1))


_LOW_BYTES = [_Bytes(place) for place in range(16)]


@functools.lru_cache(maxsize=1 << 14)
def members(mask: int) -> tuple[int, ...]:
    size = (mask.bit_length() + 7) // 8
    if size <= len(_LOW_BYTES):
        return sum(map(operator.getitem, _LOW_BYTES, mask.to_bytes(size, "little")), ())
    found = []
    while mask:
        rest = mask & (mask - 1)
        found.append((mask ^ rest).bit_length() - 1)
        mask = rest
    return tuple(found)


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def shifted(mask: int, distance: int) -> int:
    return mask << distance if distance >= 0 else mask >> -distance


def span(low: int, high: int) -> int:
    return (2 << high) - (1 << low) if low <= high else 0
