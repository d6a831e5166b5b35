"""Counts subsets and picks one, with a table of binomials. `length` is how many of the mask's bits can be set."""

from _rulespec.engines.native.emit import masks
from _rulespec.engines.native.emit.storage import lookup
from _rulespec.engines.native.llvm.builder import Function
from _rulespec.engines.native.llvm.integers import Int, bits_for, less, select
from rulespec.program.subsets import FEWEST_TOO_MANY, ways


def _ways(function: Function, among: Int, size: Int, length: int) -> Int:
    columns = min(length // 2, FEWEST_TOO_MANY) + 1
    table = tuple(ways(row, column) for row in range(length + 1) for column in range(columns))
    fewer = select(less(size, among - size), size, among - size)
    return select(
        less(fewer, 0), 0, lookup(function, table, among * columns + select(less(fewer, columns), fewer, columns - 1))
    )


def count(function: Function, mask: Int, length: int, size: Int) -> Int:
    return _ways(function, masks.count(mask), size, length)


def nth(function: Function, mask: Int, length: int, size: Int, rank: Int) -> Int:
    bits = bits_for((1 << length) - 1)
    found, among, wanted, place = function.mutable(0, bits), *map(function.mutable, (masks.count(mask), size, rank))
    with function.when(size), masks.each_bit(function, mask) as member:
        among.add(-1)
        with_it = _ways(function, among.value, wanted.value - 1, length)
        is_left = less(with_it, place.value)
        found.set(found.value | select(is_left, 0, masks.bit(member, bits)))
        wanted.add(select(is_left, 0, -1))
        place.set(place.value - select(is_left, with_it, 0))
    return found.value
