"""SplitMix64, which gives the same chance in every release and every engine."""

import bisect
from collections.abc import Iterable
from typing import Literal

WORD = (1 << 64) - 1
INCREMENT = 0x9E3779B97F4A7C15
# Each round is `(value ^ value >> shift) * factor`.
ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def mixed(value: int) -> int:
    for shift, factor in ROUNDS:
        value = (value ^ value >> shift) * factor & WORD
    return value


def salt(place: int, word: int) -> int:
    return (64 * place + word + 1) * INCREMENT & WORD


def digest(values: Iterable[int]) -> int:
    """Gives 64 bits that stand for a position.

    Words of zeros add nothing, so it does not matter how wide a mask is kept.
    """
    total = 0
    for place, value in enumerate(values):
        rest, word = value & WORD if value < 0 else value, 0
        while rest:
            total += mixed((rest + salt(place, word)) & WORD) if rest & WORD else 0
            rest, word = rest >> 64, word + 1
    return total & WORD


def occurrences(earlier: tuple[int, ...] | Literal[0], *values: int) -> int:
    """Counts the digest of these values among the earlier ones, which are in order of size."""
    wanted = digest(values)
    return bisect.bisect_right(earlier, wanted) - bisect.bisect_left(earlier, wanted) if earlier else 0
