"""Finds how many bits each value of a program needs, which narrows masks to the board.

A value's *shape* is its structure, with a range for each integer in it. On a board of 3 by 3:

    empty                Whole(511)    nine bits, so one word
    choose to in empty   Whole(8)      the place of one of those bits

On a board of 19 by 19, `empty` has 361 bits and takes six words. A local's shape must cover everything that is ever put
in it, so the pass goes over the program again and again, widening shapes, until none changes.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from typing import Generic, TypeVar

import attrs

from _rulespec.engines.native.llvm.integers import WORD_BITS, bits_for
from rulespec import limits
from rulespec.program import code, offsets, subsets
from rulespec.program.graph import Enter, Leave
from rulespec.program.operations import Op
from rulespec.program.types import NOWHERE
from rulespec.program.walking import parts_of
from rulespec.stack import deep

Part = TypeVar("Part", covariant=True)


@attrs.frozen
class Whole:
    """An integer from `least` to `top`."""

    top: int
    least: int = 0

    @property
    def bits(self) -> int:
        return bits_for(self.top)


@attrs.frozen
class Members(Generic[Part]):
    """The members of a mask, in order. Like Counting, it holds shapes to be a shape, and values to be a value."""

    mask: Part


@attrs.frozen
class Counting(Generic[Part]):
    low: Part
    high: Part


@attrs.frozen
class Queue:
    """A sequence that is kept in memory."""

    capacity: int
    element: Shape


# None is the shape of what never has a value, since it always fails.
Shape = Whole | Members["Shape"] | Counting["Shape"] | Queue | tuple["Shape", ...] | None
Constant = int | tuple["Constant", ...]
NUMBER, TRUTH = Whole(limits.LARGEST_NUMBER, limits.SMALLEST_NUMBER), Whole(1)
# A longer range of numbers that has to be sorted is left to the plain engine.
LONGEST_SORTED_RANGE = 1024


def mask_shape(length: int) -> Whole:
    return Whole((1 << length) - 1)


def whole(shape: Shape) -> Whole:
    """Gives the shape if it is an integer's, and else that of 0."""
    return shape if isinstance(shape, Whole) else Whole(0)


def mask_length(shape: Shape) -> int:
    return whole(shape).top.bit_length()


def words_of(shape: Shape) -> int:
    match shape:
        case tuple():
            return sum(map(words_of, shape))
        case Members():
            return words_of(shape.mask)
        case Counting():
            return 2
        case Queue():
            return 2 + shape.capacity * words_of(shape.element)
    return whole(shape).bits // WORD_BITS


def join(one: Shape, other: Shape) -> Shape:
    """Gives a shape that covers both."""
    match one, other:
        case (None, shape) | (shape, None):
            return shape
        case Whole(), Whole():
            return Whole(max(one.top, other.top), min(one.least, other.least))
        case tuple(), tuple() if len(one) == len(other):
            return tuple(map(join, one, other))
        case Members(), Members():
            return Members(join(one.mask, other.mask))
        case Counting(), Counting():
            return Counting(join(one.low, other.low), join(one.high, other.high))
    one, other = as_queue(one), as_queue(other)
    return Queue(max(one.capacity, other.capacity), join(one.element, other.element))


def as_queue(sequence: Shape) -> Queue:
    """Gives the shape of any sequence once it is kept in memory."""
    match sequence:
        case tuple():
            return Queue(len(sequence), reduce(join, set(sequence), None))
        case Members(mask):
            return Queue(mask_length(mask), Whole(max(0, mask_length(mask) - 1)))
        case Counting(low, high):
            return Queue(LONGEST_SORTED_RANGE, Whole(whole(high).top, whole(low).least))
    return sequence if isinstance(sequence, Queue) else Queue(LONGEST_SORTED_RANGE, None)


def element_of(sequence: Shape) -> Shape:
    return as_queue(sequence).element


def shape_of_constant(value: Constant | range) -> Shape:
    if isinstance(value, range):
        return Counting(shape_of_constant(value.start), shape_of_constant(value.stop - 1))
    return Whole(max(0, value), min(0, value)) if isinstance(value, int) else tuple(map(shape_of_constant, value))


def _bits_up_to(index: Shape) -> Whole:
    """Gives the shape of a mask with bits up to that index.

    An index that could be any number is one that was checked to fit a set of numbers.
    """
    top = whole(index).top
    return mask_shape(top + 1 if top <= limits.CELLS_AND_SLOTS else limits.NUMBERS_IN_A_SET)


def _whole_rings(pattern: Shape) -> Whole:
    """Gives the shape of a pattern once it is turned, which keeps each offset in its ring around the origin."""
    length = mask_length(pattern)
    side = (math.isqrt(max(1, length - 1)) + 1) // 2 * 2 + 1
    return mask_shape(len(offsets.COMPASS) if length <= len(offsets.COMPASS) else side * side)


def _result(operation: code.Apply, arguments: list[Shape]) -> Shape:
    first = arguments[0] if arguments else None
    match operation.op:
        case Op.EQUAL | Op.LESS | Op.NOT | Op.ANY:
            return TRUTH
        case Op.UNION:
            return mask_shape(max(map(mask_length, arguments)))
        case Op.INTERSECTION:
            return mask_shape(min(map(mask_length, arguments)))
        case Op.SUBSETS:
            return Whole(subsets.ways(mask_length(first), min(whole(arguments[1]).top, mask_length(first) // 2)))
        case Op.DIFFERENCE | Op.SUBSET:
            return mask_shape(mask_length(first))
        case Op.SHIFT:
            # Nothing is shifted past the last cell. Saying so keeps a shift in a loop from widening for ever.
            distance = whole(arguments[1])
            return mask_shape(
                max(0, min(mask_length(first) + distance.top + distance.least, limits.CELLS_AND_SLOTS + 1))
            )
        case Op.BIT | Op.SPAN:
            return _bits_up_to(arguments[-1])
        case Op.LOWEST | Op.HIGHEST:
            return Whole(max(0, mask_length(first) - 1), NOWHERE)
        case Op.PACK:
            return tuple(arguments)
        case Op.ITEM:
            index = operation.arguments[1]
            if isinstance(first, tuple) and isinstance(index, code.Const) and 0 <= index.value < len(first):
                item: Shape = first[index.value]
                return item
            return element_of(first)
        case Op.REST:
            if isinstance(first, Counting):
                return Counting(Whole(NUMBER.top, whole(first.low).least), first.high)
            return as_queue(first) if isinstance(first, tuple) else first
        case Op.MEMBERS:
            return Members(whole(first))
        case Op.COUNTING:
            return Counting(*map(whole, arguments))
        case Op.OFFSETS:
            return as_queue(Members(first))
        case Op.TURN:
            return _whole_rings(first)
        case Op.SCALE:
            return mask_shape((2 * offsets.REACH + 1) ** 2)
    return mask_shape(operation.grid.size) if operation.grid else NUMBER


def _either(select: code.Select, then: Shape, otherwise: Shape) -> Shape:
    """Gives the shape of one side or the other. The smaller of two numbers is within both bounds, as is the larger."""
    test, sides = select.condition, (select.then, select.otherwise)
    if isinstance(then, Whole) and isinstance(otherwise, Whole) and isinstance(test, code.Apply) and test.op is Op.LESS:
        if test.arguments == sides:
            return Whole(min(then.top, otherwise.top), min(then.least, otherwise.least))
        if test.arguments == sides[::-1]:
            return Whole(max(then.top, otherwise.top), max(then.least, otherwise.least))
    return join(then, otherwise)


class Shapes:
    """The shape of each expression and local that the actions reach, looked up by subscript."""

    def __init__(self, slots: list[Shape], actions: Iterable[object]) -> None:
        self._slots = slots
        self._found: dict[object, Shape] = {}
        self._visited: set[object] = set()
        self.cover(actions)

    def cover(self, actions: Iterable[object]) -> None:
        """Finds the shapes in these too. They must put nothing wider in a local that others read."""
        self._changes, actions = 1, list(actions)
        while self._changes:
            self._changes, self._visited = 0, set()
            for action in actions:
                self._action(action)

    def __getitem__(self, expression: code.Expr) -> Shape:
        return self._found.get(expression)

    def _put(self, var: code.Var, shape: Shape) -> bool:
        """Widens a local's shape to cover this one, and tells whether it grew."""
        old = self._found.get(var)
        new = self._found[var] = join(old, shape)
        self._changes += new != old
        return new != old

    def _needs_visit(self, callee: code.Function | code.Procedure, arguments: tuple[code.Expr, ...]) -> bool:
        grown = [self._put(var, self._of(value)) for var, value in zip(callee.parameters, arguments, strict=True)]
        is_new = callee not in self._visited
        self._visited.add(callee)
        return is_new or any(grown)

    def _of(self, expression: code.Expr) -> Shape:
        if isinstance(expression, code.Var) or (isinstance(expression, code.Const) and expression in self._found):
            return self._found.get(expression)
        shape = self._found[expression] = self._infer(expression)
        return shape

    @deep
    def _infer(self, expression: code.Expr) -> Shape:
        match expression:
            case code.Const():
                return shape_of_constant(expression.value)
            case code.Load():
                self._all([expression.index] if expression.index else [])
                return self._slots[expression.base]
            case code.Apply():
                arguments = self._all(expression.arguments)
                return None if None in arguments else _result(expression, arguments)
            case code.Select():
                return _either(
                    expression, *self._all([expression.condition, expression.then, expression.otherwise])[1:]
                )
            case code.Let():
                self._put(expression.var, self._of(expression.value))
                return self._of(expression.body)
            case code.Fold():
                self._put(expression.var, element_of(self._of(expression.sequence)))
                self._put(expression.total, self._of(expression.start))
                while self._put(expression.total, self._of(expression.step)):
                    pass
                self._all([expression.done] if expression.done else [])
                return self[expression.total]
            case code.Ranked():
                sequence = self._of(expression.sequence)
                self._put(expression.var, element_of(sequence))
                self._of(expression.key)
                return as_queue(sequence)
            case code.Call(function=callee):
                return self._of(callee.body) if self._needs_visit(callee, expression.arguments) else self[callee.body]
            case code.Before():
                return self._of(expression.body)
            case code.CanMove():
                self._of(expression.player)
                return TRUTH
        return None

    def _all(self, expressions: Iterable[code.Expr]) -> list[Shape]:
        return [self._of(expression) for expression in expressions]

    @deep
    def _action(self, action: object) -> None:
        inner: Iterable[object] = ()
        match action:
            case code.Assign():
                self._put(action.var, self._of(action.value))
            case code.Loop(var=code.Var() as var):
                self._put(var, element_of(self._of(action.subject)))
                inner = action.body
            case code.Do():
                inner = action.procedure.body if self._needs_visit(action.procedure, action.arguments) else ()
            case code.Draw():
                self._of(action.count)
                self._put(action.var, NUMBER)
            case code.Choose():
                self._of(action.chooser)
                self._put(action.var, element_of(self._of(action.sequence)))
            case Enter():
                inner = [code.Assign(var, value) for var, value in action.arguments]
            case Leave():
                self._put(action.return_address, NUMBER)
            case _ if isinstance(action, code.Expr):
                self._of(action)
            case _:
                # It sets no local, so only its parts matter.
                inner = reversed([*parts_of(action)])
        for part in inner:
            self._action(part)
