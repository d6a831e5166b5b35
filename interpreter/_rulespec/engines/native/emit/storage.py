"""Values in memory: in variables, in tables, and in the slots of the state.

A value is an Int, a tuple of values, a Members, a Counting or a Buffer. What always fails has the value 0.
"""

from collections.abc import Callable, Iterator
from typing import Any

import attrs

from _rulespec.engines.native.bit_widths import (
    NUMBER,
    Counting,
    Members,
    Queue,
    Shape,
    shape_of_constant,
    whole,
    words_of,
)
from _rulespec.engines.native.bit_widths import element_of as shape_of_element
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.layout import Home, to_words
from _rulespec.engines.native.llvm.builder import Function, Pointer
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int, equal, is_index, less, select
from rulespec.program import code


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


def flatten(value: Any, shape: Shape) -> list[Int]:
    parts = _parts(shape)
    if parts is None:
        return [value if isinstance(value, Int) else 0]
    if isinstance(value, Int):
        return [0] * len(widths_of(shape))
    items = value if isinstance(value, tuple) else attrs.astuple(value, recurse=False)
    return [leaf for item, part in zip(items, parts, strict=True) for leaf in flatten(item, part)]


def rebuild(leaves: Iterator[Int], shape: Shape) -> Any:
    parts = _parts(shape)
    if parts is None:
        return next(leaves)
    items = [rebuild(leaves, part) for part in parts]
    return (
        Members(*items)
        if isinstance(shape, Members)
        else Counting(*items)
        if isinstance(shape, Counting)
        else tuple(items)
    )


def _places(place: Pointer, shape: Shape) -> Iterator[tuple[Pointer, int]]:
    offset = 0
    for bits in widths_of(shape):
        yield place + offset, bits
        offset += bits // WORD_BITS


def load(place: Pointer, shape: Shape) -> Any:
    return rebuild(iter([leaf.load(bits) for leaf, bits in _places(place, shape)]), shape)


def store(place: Pointer, shape: Shape, value: Any) -> None:
    for (leaf, bits), part in zip(_places(place, shape), flatten(value, shape), strict=True):
        leaf.store(part, bits)


def selected(condition: Int, then: Any, otherwise: Any, shape: Shape) -> Any:
    """One or the other, without branching."""
    pairs = zip(flatten(then, shape), flatten(otherwise, shape), strict=True)
    return rebuild(iter([select(condition, *pair) for pair in pairs]), shape)


class Variable:
    def __init__(self, function: Function, shape: Shape, value: Any = 0) -> None:
        self.shape, self.place = shape, function.reserve(words_of(shape))
        self.set(value)

    def get(self) -> Any:
        return load(self.place, self.shape)

    def set(self, value: Any) -> None:
        store(self.place, self.shape, value)


def is_known(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, tuple) and all(map(is_known, value)))


def as_buffer(function: Function, items: tuple[Any, ...], element: Shape) -> Buffer:
    if is_known(items):
        words = [word for item in items for word in to_words(item, element)]
        return Buffer(function.module.table(function, tuple(words), lambda: words), 0, len(items), element)
    place = function.reserve(len(items) * words_of(element))
    store(place, (element,) * len(items), items)
    return Buffer(place, 0, len(items), element)


def lookup(function: Function, table: tuple[Any, ...], index: Int) -> Any:
    """In a table of constants. An index outside it reads the first entry."""
    if isinstance(index, int):
        return table[index if 0 <= index < len(table) else 0]
    buffer = as_buffer(function, table, shape_of_element(shape_of_constant(table)))
    return load(buffer.place_of(select(is_index(index, len(table)), index, 0)), buffer.element)


def _place_of(frame: Frame, home: Home) -> Pointer:
    return (frame.arrays if home.in_arrays else frame.scalars) + home.offset


def _array_entry(frame: Frame, base: int, index: Int) -> tuple[Pointer, Shape]:
    home, size = frame.job.layout.homes[base], frame.job.layout.family_size(base)
    return _place_of(frame, home) + select(is_index(index, size), index, 0) * words_of(home.shape), home.shape


def read_slot(frame: Frame, base: int, index: Int = 0) -> Any:
    layout = frame.job.layout
    if base >= len(layout.homes):
        return 0
    home = layout.homes[base]
    if isinstance(home.shape, Queue):
        place = _place_of(frame, home)
        return Buffer(place + 2, place[0], place[1], home.shape.element, home)
    if home.in_arrays:
        return load(*_array_entry(frame, base, index))
    if isinstance(index, int):
        home = layout.homes[base + index if 0 <= index < layout.family_size(base) else base]
        return load(_place_of(frame, home), home.shape)
    found = read_slot(frame, base)
    for other in range(1, layout.family_size(base)):
        found = select(equal(index, other), read_slot(frame, base, other), found)
    return found


def write_slot(frame: Frame, base: int, index: Int, value: Any) -> None:
    layout = frame.job.layout
    if layout.homes[base].in_arrays:
        if not frame.drops_arrays:
            store(*_array_entry(frame, base, index), value)
        return
    for other in range(1 if index == 0 else layout.family_size(base)):
        is_meant, home = equal(index, other), layout.homes[base + other]
        if is_meant != 0:
            new = value if isinstance(is_meant, int) else select(is_meant, value, read_slot(frame, base, other))
            store(_place_of(frame, home), home.shape, new)


def read_local(frame: Frame, var: code.Var) -> Any:
    if var not in frame.locals:
        return read_slot(frame, frame.job.program.graph.slots[var])
    held = frame.locals[var]
    return held.get() if isinstance(held, Variable) else held


def write_local(frame: Frame, var: code.Var, value: Any, each: Callable[..., None]) -> None:
    """Into its slot of the state. `each` walks a sequence."""
    home = frame.job.layout.homes[frame.job.program.graph.slots[var]]
    place = _place_of(frame, home)
    if home.is_flagged:
        place[-1] = 1
    if not isinstance(queue := home.shape, Queue):
        store(place, home.shape, value)
    elif isinstance(value, Buffer) and value.home is home:
        place[0], place[1] = value.start, value.end
    else:
        filled, end = Buffer(place + 2, 0, 0, queue.element), frame.function.mutable()

        def append(item: Any) -> None:
            frame.function.stop_if(less(queue.capacity - 1, end.value))
            store(filled.place_of(end.value), queue.element, item)
            end.add(1)

        each(frame, value, queue.element, append)
        place[0], place[1] = 0, end.value


def forget(frame: Frame, variables: tuple[code.Var, ...]) -> None:
    for var in variables if frame.job.is_exact else ():
        home = frame.job.layout.homes[frame.job.program.graph.slots[var]]
        (_place_of(frame, home) + -home.is_flagged).clear(1 if home.is_flagged else words_of(home.shape))
