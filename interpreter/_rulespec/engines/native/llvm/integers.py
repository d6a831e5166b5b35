"""Integers that are either known now, as Python's own, or held in a register. Operators work on any mixture.

A register is 1 bit (a condition), 64 bits (a number or a small mask) or a multiple of 64 (a wide mask).
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _rulespec.engines.native.llvm.builder import Function

WORD_BITS = 64


class Register:
    """A value that is not known yet. With a `cell`, it is a mask that has that bit or none."""

    __slots__ = ("bits", "cell", "function", "name")

    def __init__(self, function: Function, name: str, bits: int) -> None:
        self.function, self.name, self.bits = function, name, bits
        self.cell: Int | None = None

    def binary(self, operation: str, left: Int, right: Int, bits: int = 0) -> Register:
        bits = bits or max(WORD_BITS, bits_of(left), bits_of(right))
        return self.function.compute(f"{operation} i{bits} {operand(left, bits)}, {operand(right, bits)}", bits)

    def __and__(self, other: Int) -> Int:
        if other == 0:
            return 0
        is_signed = isinstance(other, int) and other < 0
        common = self.binary("and", self, other, 0 if is_signed else min(self.bits, bits_of(other)))
        common.cell = other.cell if self.cell is None and isinstance(other, Register) else self.cell
        return common

    def __or__(self, other: Int) -> Int:
        return self if other == 0 else self.binary("or", self, other, max(self.bits, bits_of(other)))

    def __xor__(self, other: Int) -> Int:
        return self if other == 0 else self.binary("xor", self, other)

    def __add__(self, other: Int) -> Int:
        return self if other == 0 else self.binary("add", self, other)

    def __sub__(self, other: Int) -> Int:
        return self if other == 0 else self.binary("sub", self, other)

    def __rsub__(self, other: Int) -> Int:
        return self.binary("sub", other, self)

    def __mul__(self, other: Int) -> Int:
        return self if other == 1 else self.binary("mul", self, other)

    def __lshift__(self, distance: Int) -> Int:
        return self._shift("shl", distance)

    def __rshift__(self, distance: Int) -> Int:
        return self._shift("lshr", distance)

    def _shift(self, operation: str, distance: Int) -> Int:
        """Shifts the bits. A distance in a register must be less than the width."""
        if isinstance(distance, int) and not 0 < distance < max(self.bits, WORD_BITS):
            return 0 if distance else self
        return self.binary(operation, self, distance)

    __rand__, __ror__, __rxor__, __radd__, __rmul__ = __and__, __or__, __xor__, __add__, __mul__


Int = int | Register


def bits_for(largest: int) -> int:
    return max(1, -(-largest.bit_length() // WORD_BITS)) * WORD_BITS


def bits_of(value: Int) -> int:
    return value.bits if isinstance(value, Register) else bits_for(value)


def resized(value: Int, bits: int) -> Int:
    if isinstance(value, int) or value.bits == bits:
        return value
    change = "zext" if bits > value.bits else "trunc"
    return value.function.compute(f"{change} i{value.bits} {value.name} to i{bits}", bits)


def operand(value: Int, bits: int) -> str:
    value = resized(value, bits)
    if isinstance(value, Register):
        return value.name
    value &= (1 << bits) - 1
    return str(value - (1 << bits) if bits > 1 and value >> bits - 1 else value)


def _compare(relation: str, left: Int, right: Int) -> Register:
    register = left if isinstance(left, Register) else right
    assert isinstance(register, Register)
    bits = max(WORD_BITS, bits_of(left), bits_of(right))
    return register.function.compute(f"icmp {relation} i{bits} {operand(left, bits)}, {operand(right, bits)}", 1)


def equal(left: Int, right: Int) -> Int:
    return left == right if isinstance(left, int) and isinstance(right, int) else _compare("eq", left, right)


def less(left: Int, right: Int) -> Int:
    return left < right if isinstance(left, int) and isinstance(right, int) else _compare("slt", left, right)


def is_index(value: Int, length: Int) -> Int:
    """Tells whether the value is from 0 to one less than the length."""
    return 0 <= value < length if isinstance(value, int) and isinstance(length, int) else _compare("ult", value, length)


def truth(value: Int) -> Int:
    return bool(value) if isinstance(value, int) else value if value.bits == 1 else _compare("ne", value, 0)


def negation(value: Int) -> Int:
    return equal(value, 0)


def union(masks: Iterable[Int]) -> Int:
    return reduce(or_, masks, 0)


def without(mask: Int, other: Int) -> Int:
    if isinstance(other, int):
        return mask & ~other if isinstance(mask, int) else mask & (~other & (1 << mask.bits) - 1)
    bits = max(WORD_BITS, bits_of(mask))
    return 0 if mask == 0 else mask & other.binary("xor", other, -1, bits)


def select(condition: Int, then: Int, otherwise: Int) -> Int:
    condition = truth(condition)
    if isinstance(condition, int) or then is otherwise:
        return then if condition else otherwise
    bits = max(bits_of(then), bits_of(otherwise))
    sides = f"i{bits} {operand(then, bits)}, i{bits} {operand(otherwise, bits)}"
    return condition.function.compute(f"select i1 {condition.name}, {sides}", bits)


def shifted(mask: Int, distance: int) -> Int:
    return mask << distance if distance >= 0 else mask >> -distance
