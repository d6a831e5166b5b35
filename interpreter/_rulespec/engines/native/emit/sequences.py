"""Loops over and indexes whatever a loop or a choice goes through."""

from collections.abc import Callable, Sequence

from _rulespec.engines.native.bit_widths import Counting, Members, Queue, Shape, words_of
from _rulespec.engines.native.code_analysis import size_of, steers
from _rulespec.engines.native.emit import masks, storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import Buffer, Value, as_int
from _rulespec.engines.native.llvm.integers import Int, Register, bits_of, equal, is_index, less, select, truth
from rulespec import limits
from rulespec.program import offsets
from rulespec.program.masks import members

LONGEST_UNROLLED, LONGEST_SELECTED, LONGEST_STEERED = 8, 4, 24
# Counted in expressions: in one round of a loop, and in all rounds of one that steers patterns.
LARGEST_UNROLLED, LARGEST_STEERED = 400, 8000


def known_items(sequence: Value, most: int = LONGEST_UNROLLED) -> tuple[Value, ...] | None:
    """Gives the items of a sequence that is short and whose length is known now, or else None."""
    match sequence:
        case Members(mask=int() as mask):
            items: Sequence[Value] = members(mask)
        case Counting(low=int() as low, high=int() as high):
            items = range(low, high + 1)
        case tuple():
            items = sequence
        case _:
            return () if isinstance(sequence, Int) else None
    return None if items[most:] else tuple(items)


def unrolled(frame: Frame, sequence: Value, body: object) -> tuple[Value, ...] | None:
    """Gives the items of a loop that is best written out round by round, or else None."""
    job, size = frame.job, size_of(frame.job.sizes, body)
    if size <= LARGEST_UNROLLED and (items := known_items(sequence)) is not None:
        return items
    items = known_items(sequence, LONGEST_STEERED) if job.module.is_small else None
    return items if items and size * len(items) <= LARGEST_STEERED and steers(job.shapes, body) else None


def length(sequence: Value) -> Int:
    """Gives the length, or less than 0 if that does not fit a number."""
    match sequence:
        case Members():
            return masks.count(sequence.mask)
        case Counting(low=low, high=high):
            size = high - low + 1
            is_huge = size > limits.LARGEST_NUMBER if isinstance(size, int) else equal(size, 0)
            return select(less(high, low), 0, select(is_huge, -1, size))
        case Buffer():
            return sequence.end - sequence.start
    return len(sequence) if isinstance(sequence, tuple) else 0


def is_inhabited(value: Value) -> Int:
    if isinstance(value, Members):
        return truth(value.mask)
    return truth(value if isinstance(value, Int) else length(value))


def item(frame: Frame, sequence: Value, index: Int, element: Shape) -> Value:
    """Gives one item. An index outside the sequence gives nonsense, but reads no memory outside it."""
    match sequence:
        case Members():
            return masks.nth(frame.function, sequence.mask, index)
        case Counting():
            return sequence.low + index
        case Buffer():
            inside = select(is_index(index, length(sequence)), sequence.start + index, 0)
            return storage.load(sequence.place_of(inside), sequence.element)
        case tuple() if sequence and isinstance(index, int):
            return sequence[index if 0 <= index < len(sequence) else 0]
        case tuple() if 0 < len(sequence) <= LONGEST_SELECTED:
            found = sequence[0]
            for place, other in enumerate(sequence[1:], 1):
                found = storage.selected(equal(index, place), other, found, element)
            return found
        case tuple() if sequence:
            return item(frame, storage.as_buffer(frame.function, sequence, element), index, element)
    return 0


def rest(sequence: Value) -> Value:
    match sequence:
        case Members(mask=mask):
            return Members(mask & (mask - 1))
        case Counting(low=low, high=high):
            is_last = equal(low, high)
            return Counting(select(is_last, 1, low + 1), select(is_last, 0, high))
        case Buffer():
            return Buffer(sequence.items, sequence.start + 1, sequence.end, sequence.element, sequence.home)
    return 0


def each(frame: Frame, sequence: Value, element: Shape, body: Callable[[Value], object]) -> None:
    function = frame.function
    if isinstance(sequence, Members):

        def one_round(member: Value) -> None:
            with frame.repeated(bits_of(sequence.mask)):
                body(member)

        if isinstance(sequence.mask, Register) and sequence.mask.cell is not None:
            with function.when(sequence.mask):
                body(sequence.mask.cell)
        else:
            masks.each(function, sequence.mask, one_round)
    else:
        items = storage.as_buffer(function, sequence, element) if isinstance(sequence, tuple) else sequence
        size, following = length(items), function.mutable()
        with function.loop() as loop, frame.repeated(size if isinstance(size, int) and size >= 0 else limits.ROUNDS):
            index = following.value
            function.jump_if(equal(index, size), loop.done)
            following.set(index + 1)
            body(item(frame, items, index, element))


def each_round(frame: Frame, sequence: Value, element: Shape, body: Callable[[Value], object]) -> None:
    """Loops as `each` does, and counts the rounds toward their limit.

    A range is counted round by round, since a loop may leave it long before its end.
    """
    if not isinstance(sequence, Counting):
        frame.spend(amount=length(sequence))

    def one_round(member: Value) -> None:
        if isinstance(sequence, Counting):
            frame.spend()
        body(member)

    each(frame, sequence, element, one_round)


def in_compass_order(frame: Frame, pattern: Int, shape: Queue) -> Value:
    if isinstance(pattern, int):
        return offsets.in_order(pattern)
    if shape.capacity <= len(offsets.COMPASS):
        return Members(pattern)
    found, end = frame.space + frame.job.buffer(shape.capacity), frame.function.mutable()

    def keep(member: Value) -> None:
        index = as_int(member)
        with frame.function.when(masks.bit(index, bits_of(pattern)) & pattern):
            found[end.value] = index
            end.add(1)

    each(frame, offsets.in_order((1 << shape.capacity) - 1), shape.element, keep)
    return Buffer(found, 0, end.value, shape.element)


def ranked(frame: Frame, sequence: Value, shape: Queue, key_of: Callable[[Value], Int]) -> Buffer:
    """Sorts by insertion, highest key first."""
    function, words = frame.function, words_of(shape.element)
    keys, end = frame.space + frame.job.buffer(shape.capacity), function.mutable()
    order = Buffer(frame.space + frame.job.buffer(max(1, shape.capacity) * words), 0, 0, shape.element)

    def insert(member: Value) -> None:
        frame.spend()
        key, place = key_of(member), function.mutable(end.value)
        function.stop_unless(less(end.value, shape.capacity))
        with function.loop() as loop:
            here = place.value
            loop.leave_unless(here)
            loop.leave_unless(less(keys[here - 1], key))
            keys[here] = keys[here - 1]
            order.place_of(here).copy_from(order.place_of(here - 1), words)
            place.set(here - 1)
        keys[place.value] = key
        storage.store(order.place_of(place.value), shape.element, member)
        end.add(1)

    each(frame, sequence, shape.element, insert)
    return Buffer(order.items, 0, end.value, shape.element)
