"""Keeps values in memory: in variables, in tables, and in the slots of the state.

A value is an Int, a tuple of values, a Members, a Counting or a Buffer. What always fails has the value 0. AnyOf and
Targets belong to `setwise_moves`, and are never stored.
"""

from collections.abc import Iterator

import attrs

from _rulespec.engines.native import bit_widths
from _rulespec.engines.native.bit_widths import NUMBER, Constant, Counting, Members, Shape, whole, words_of
from _rulespec.engines.native.layout import Home, to_words
from _rulespec.engines.native.llvm.builder import Function, Pointer
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, is_index, select


@attrs.frozen
class Buffer:
    """The elements from `start` to before `end`. `home` is the slot of the state that they lie in, if any."""

    items: Pointer
    start: Int
    end: Int
    element: Shape
    home: Home | None = None

    def place_of(self, index: Int) -> Pointer:
        return self.items + index * words_of(self.element)


@attrs.frozen
class AnyOf:
    """Stands for each of these cells at once."""

    cells: Int


@attrs.frozen
class Targets:
    """The cells reached from an AnyOf, as one set for each difference between a cell's number and its origin's."""

    by_offset: dict[int, Int]


Value = Int | tuple["Value", ...] | Members[Int] | Counting[Int] | Buffer | AnyOf | Targets


def as_int(value: Value) -> Int:
    assert isinstance(value, Int), value
    return value


def _parts(shape: Shape) -> tuple[Shape, ...] | None:
    match shape:
        case tuple():
            return shape
        case Members():
            return (shape.mask,)
        case Counting():
            return NUMBER, NUMBER
    return None


def widths_of(shape: Shape) -> list[int]:
    parts = _parts(shape)
    return [whole(shape).bits] if parts is None else [bits for part in parts for bits in widths_of(part)]


def flatten(value: Value, shape: Shape) -> list[Int]:
    """Lists the integers that a value is made of. `rebuild` does the reverse."""
    parts = _parts(shape)
    if parts is None:
        return [value if isinstance(value, Int) else 0]
    if isinstance(value, Int):
        return [0] * len(widths_of(shape))
    items = value if isinstance(value, tuple) else attrs.astuple(value, recurse=False)
    return [leaf for item, part in zip(items, parts, strict=True) for leaf in flatten(item, part)]


def rebuild(leaves: Iterator[Int], shape: Shape) -> Value:
    match shape:
        case tuple():
            return tuple([rebuild(leaves, part) for part in shape])
        case Members():
            return Members(next(leaves))
        case Counting():
            return Counting(next(leaves), next(leaves))
    return next(leaves)


def _places(place: Pointer, shape: Shape) -> Iterator[tuple[Pointer, int]]:
    offset = 0
    for bits in widths_of(shape):
        yield place + offset, bits
        offset += bits // WORD_BITS


def load(place: Pointer, shape: Shape) -> Value:
    return rebuild(iter([leaf.load(bits) for leaf, bits in _places(place, shape)]), shape)


def store(place: Pointer, shape: Shape, value: Value) -> None:
    for (leaf, bits), part in zip(_places(place, shape), flatten(value, shape), strict=True):
        leaf.store(part, bits)


def selected(condition: Int, then: Value, otherwise: Value, shape: Shape) -> Value:
    """Picks one value or the other, without branching."""
    pairs = zip(flatten(then, shape), flatten(otherwise, shape), strict=True)
    return rebuild(iter([select(condition, *pair) for pair in pairs]), shape)


class Variable:
    def __init__(self, function: Function, shape: Shape, value: Value = 0) -> None:
        self.shape, self.place = shape, function.reserve(words_of(shape))
        self.set(value)

    def get(self) -> Value:
        return load(self.place, self.shape)

    def set(self, value: Value) -> None:
        store(self.place, self.shape, value)


def is_known(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, tuple) and all(map(is_known, value)))


def as_buffer(function: Function, items: tuple[Value, ...], element: Shape) -> Buffer:
    if is_known(items):
        words = [word for item in items for word in to_words(item, element)]
        return Buffer(function.module.table(function, tuple(words)), 0, len(items), element)
    place = function.reserve(len(items) * words_of(element))
    store(place, (element,) * len(items), items)
    return Buffer(place, 0, len(items), element)


def _entry(function: Function, table: tuple[Constant, ...], index: Int) -> Value:
    if isinstance(index, int):
        return table[index if 0 <= index < len(table) else 0]
    buffer = as_buffer(function, table, bit_widths.element_of(bit_widths.shape_of_constant(table)))
    return load(buffer.place_of(select(is_index(index, len(table)), index, 0)), buffer.element)


def lookup(function: Function, table: tuple[int, ...], index: Int) -> Int:
    return as_int(_entry(function, table, index))


def lookup_row(function: Function, table: tuple[tuple[int, ...], ...], index: Int) -> list[Int]:
    return flatten(_entry(function, table, index), (NUMBER,) * len(table[0]))
