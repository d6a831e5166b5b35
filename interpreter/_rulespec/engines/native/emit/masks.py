"""Counts, finds and makes the bits of a mask."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from _rulespec.engines.native.bit_widths import Whole
from _rulespec.engines.native.llvm.builder import MOST_WORDS_INLINED_FREELY, POINTER, Function, Pointer
from _rulespec.engines.native.llvm.integers import (
    WORD_BITS,
    Int,
    Register,
    bits_of,
    equal,
    is_index,
    less,
    operand,
    resized,
    select,
    truth,
    union,
)
from rulespec.program import masks

# An operation on a mask any wider is long enough to be worth a function of its own.
WIDEST_INLINE = 128


def helped(function: Function, key: object, bits: int, compute: Callable[..., Int], *arguments: Register) -> Int:
    """Gives the result of `compute`, through a function that is written once for all who use it."""

    def write(helper: Function, result: Pointer, *parameters: Register) -> None:
        result.store(compute(helper, *parameters), bits)

    widths = tuple(argument.bits for argument in arguments)
    result = function.reserve(bits // WORD_BITS)
    function.call(
        function.module.function((key, bits, widths), [POINTER, *widths], write, inline=False), result, *arguments
    )
    return result.load(bits)


def inline_if_narrow(key: object, width: int, bits: int, compute: Callable[..., Int], argument: Register) -> Int:
    function = argument.function
    return compute(function, argument) if width <= WIDEST_INLINE else helped(function, key, bits, compute, argument)


def _counted(name: str, mask: Register) -> Int:
    def compute(function: Function, value: Register) -> Int:
        bits = max(value.bits, WORD_BITS)
        return resized(function.intrinsic(f"{name}.i{bits}", bits, value, flag=name != "ctpop"), WORD_BITS)

    return inline_if_narrow(name, mask.bits, WORD_BITS, compute, mask)


def count(mask: Int) -> Int:
    return mask.bit_count() if isinstance(mask, int) else _counted("ctpop", mask)


def first(mask: Int) -> Int:
    """Finds the lowest bit of a mask that is not empty."""
    return masks.lowest(mask) if isinstance(mask, int) else _counted("cttz", mask)


def lowest(mask: Int) -> Int:
    return select(mask, first(mask), -1)


def highest(mask: Int) -> Int:
    return mask.bit_length() - 1 if isinstance(mask, int) else max(mask.bits, WORD_BITS) - 1 - _counted("ctlz", mask)


def bit(index: Int, bits: int, known: Whole | None = None) -> Int:
    """Makes the mask of one index, which is empty if that is outside the width. `known` may show that it is not."""
    if isinstance(index, int):
        return 1 << index if 0 <= index < bits else 0

    def compute(function: Function, place: Register) -> Int:
        if bits > WIDEST_INLINE:
            # LLVM would shift it in memory, and then wait to read it back.
            low, word = bit(place & WORD_BITS - 1, WORD_BITS, Whole(WORD_BITS - 1)), place >> 6
            return union(
                resized(select(equal(word, at), low, 0), bits) << at * WORD_BITS for at in range(bits // WORD_BITS)
            )
        single = function.compute(f"shl i{bits} 1, {operand(place, bits)}", bits)
        return single if is_inside else select(is_index(place, bits), single, 0)

    is_inside = known is not None and known.least == 0 and known.top < bits
    width = bits if bits > MOST_WORDS_INLINED_FREELY * WORD_BITS else 0
    mask = inline_if_narrow(("bit", is_inside), width, bits, compute, index)
    if isinstance(mask, Register):
        mask.cell = index
    return mask


def _word_at(mask: Int, shift: int) -> Int:
    return resized(mask >> shift & (1 << WORD_BITS) - 1, WORD_BITS)


def has(mask: Int, index: Int) -> Int:
    """Tests one bit by picking out its word, which for a wide mask is quicker than making the index's bit."""
    word: Int = 0
    for shift in range(0, bits_of(mask), WORD_BITS):
        word = select(is_index(index - shift, WORD_BITS), _word_at(mask, shift), word)
    return truth(word & bit(index & WORD_BITS - 1, WORD_BITS, Whole(WORD_BITS - 1)))


@contextmanager
def each_bit(function: Function, mask: Int) -> Iterator[Int]:
    left = function.mutable(mask, max(WORD_BITS, bits_of(mask)))
    with function.loop() as loop:
        rest = left.value
        loop.leave_unless(rest)
        left.set(rest & (rest - 1))
        yield first(rest)


def each(function: Function, mask: Int, body: Callable[[Int], object]) -> None:
    if (bits := bits_of(mask)) <= WIDEST_INLINE:
        with each_bit(function, mask) as place:
            body(place)
        return
    words = function.mutable(mask, bits).place
    with function.counting(0, bits // WORD_BITS) as word, each_bit(function, words[word]) as place:
        body(word * WORD_BITS + place)


def span(low: Int, high: Int, bits: int) -> Int:
    return select(less(high, low), 0, (bit(high, bits) * 2 - bit(low, bits)) & (1 << bits) - 1)


def nth(function: Function, mask: Int, index: Int) -> Int:
    """Finds the place of a member, counted from 0. There must be that many."""
    if isinstance(mask, int) and isinstance(index, int):
        return (*masks.members(mask), 0)[min(max(index, 0), mask.bit_count())]
    if index == 0:
        return first(mask)
    word, before = resized(mask, WORD_BITS), index
    bits = mask.bits if isinstance(mask, Register) else mask.bit_length()
    base: Int = 0
    passed: Int = 0
    for shift in range(WORD_BITS, bits, WORD_BITS):
        passed += count(_word_at(mask, shift - WORD_BITS))
        is_earlier = less(index, passed)
        word = select(is_earlier, word, _word_at(mask, shift))
        before, base = select(is_earlier, before, index - passed), select(is_earlier, base, shift)
    return base + _nth_in_word(function, word & (1 << WORD_BITS) - 1, before)


def _nth_in_word(function: Function, word: Int, index: Int) -> Int:
    if function.module.has_bit_deposit:
        single = bit(index & WORD_BITS - 1, WORD_BITS, Whole(WORD_BITS - 1))
        return first(function.intrinsic("x86.bmi.pdep.64", WORD_BITS, single, word))
    # The bits to shift out, so that only `index` members are left: those below the one that is wanted.
    word = function.mutable(word).value if isinstance(word, int) else word
    beyond: Int = WORD_BITS
    for half in (32, 16, 8, 4, 2, 1):
        beyond = select(less(index, count(word << beyond - half)), beyond, beyond - half)
    return WORD_BITS - beyond
