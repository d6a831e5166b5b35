"""Writes arithmetic, with its checks for overflow and division by zero, and SplitMix64 as in `program.chance`."""

from _rulespec.engines.native.llvm.builder import Function, Pointer
from _rulespec.engines.native.llvm.integers import (
    WORD_BITS,
    Int,
    Register,
    equal,
    is_index,
    less,
    operand,
    resized,
    select,
    truth,
)
from rulespec import limits
from rulespec.program import chance
from rulespec.program.operations import Op

_WITH_OVERFLOW = {Op.ADD: "sadd", Op.SUBTRACT: "ssub", Op.MULTIPLY: "smul"}


def calculate(function: Function, op: Op, left: Int, right: Int, checked: bool) -> Int:
    if isinstance(left, int) and isinstance(right, int):
        divides_by_zero = right == 0 and op not in _WITH_OVERFLOW
        known = 0 if divides_by_zero else int(op.value(left, right))
        fails = divides_by_zero or not limits.SMALLEST_NUMBER <= known <= limits.LARGEST_NUMBER
        function.stop_if(fails and checked)
        return 0 if fails else known
    if op not in _WITH_OVERFLOW:
        return _divide(function, op, left, right)
    if not checked:
        return left + right if op is Op.ADD else left - right if op is Op.SUBTRACT else left * right
    if function.module.is_for_lanes:
        # Vectors have no flag for overflow, so a lane gives up on any number that could cause one.
        bound = 1 << (31 if op is Op.MULTIPLY else 61)
        function.stop_unless(is_index(left + bound, 2 * bound) & is_index(right + bound, 2 * bound))
        return calculate(function, op, left, right, checked=False)
    name = f"@llvm.{_WITH_OVERFLOW[op]}.with.overflow.i64"
    function.module.declare(f"{{i64, i1}} {name}(i64, i64)")
    pair = function.compute(f"call {{i64, i1}} {name}(i64 {operand(left, 64)}, i64 {operand(right, 64)})", 0)
    function.stop_if(function.compute(f"extractvalue {{i64, i1}} {pair.name}, 1", 1))
    return function.compute(f"extractvalue {{i64, i1}} {pair.name}, 0", WORD_BITS)


def _divide(function: Function, op: Op, left: Int, right: Int) -> Int:
    """Divides, rounding down. The processor would trap on the two cases that are refused first."""
    function.stop_if(equal(right, 0) | (equal(right, -1) & equal(left, limits.SMALLEST_NUMBER)))
    operands = f"i64 {operand(left, 64)}, {operand(right, 64)}"
    remainder = function.compute(f"srem {operands}", WORD_BITS)
    is_off = truth(remainder) & less(remainder ^ right, 0)
    if op is Op.REMAINDER:
        return remainder + select(is_off, right, 0)
    return function.compute(f"sdiv {operands}", WORD_BITS) - is_off


def mixed(value: Int) -> Int:
    if isinstance(value, int):
        return chance.mixed(value & chance.WORD)
    for shift, factor in chance.ROUNDS:
        value = (value ^ value >> shift) * factor
    return value


def draw(generator: Pointer) -> Int:
    """Moves on the generator that lies there, and gives its next 64 bits."""
    generator.store(generator.load() + chance.INCREMENT)
    return mixed(generator.load())


def below(drawn: Int, count: Int) -> Int:
    """Scales 64 random bits to a number from 0 to one less than `count`."""
    if isinstance(drawn, Register) and drawn.function.module.is_for_lanes:
        # Vectors multiply only half words at full speed.
        drawn.function.stop_unless(is_index(count - 1, 1 << 32))
        return (drawn >> 32) * count + ((drawn & (1 << 32) - 1) * count >> 32) >> 32
    return resized(resized(drawn, 2 * WORD_BITS) * count >> WORD_BITS, WORD_BITS)
