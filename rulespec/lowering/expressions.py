"""Constructors for expressions. Each folds what it can."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce

from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.program import code, slots
from rulespec.program.code import STATE, Const, Expr, Var, free_in
from rulespec.program.evaluator import Evaluator, operate
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.types import NOWHERE, Type

Operand = Expr | int
ZERO, ONE, NONE = Const(0), Const(1), Const(NOWHERE)
# A constant that takes longer than this is left for the engine, which is much faster.
ROUNDS_WORTH_FOLDING = 2000
MEMBERS_WORTH_UNROLLING = 8


def lift(operand: Operand) -> Expr:
    return Const(operand) if isinstance(operand, int) else operand


def is_const(expression: Expr, value: int) -> bool:
    return isinstance(expression, Const) and expression.value == value


def apply(op: Op, *operands: Operand, span: Span | None = None, grid: Grid | None = None) -> Expr:
    arguments = tuple(map(lift, operands))
    operation = code.Apply(op, arguments, span, grid, free_in(*arguments))
    values = [argument.value for argument in arguments if isinstance(argument, Const)]
    if len(values) == len(arguments):
        # What cannot be worked out may lie in a branch that never runs. If it does run, it fails then.
        with suppress(RulesError, IndexError, ValueError, OverflowError, MemoryError):
            return Const(operate(operation, values))
    return operation


def load(base: int, index: Operand = 0) -> code.Load:
    index = lift(index)
    if isinstance(index, Const):
        return code.Load(base + index.value, None, STATE.free)
    return code.Load(base, index, STATE.free | index.free)


def select(condition: Expr, then: Operand, otherwise: Operand) -> Expr:
    then, otherwise = lift(then), lift(otherwise)
    if isinstance(condition, Const):
        return then if condition.value else otherwise
    return code.Select(condition, then, otherwise, free_in(condition, then, otherwise))


def guarded(condition: Expr, then: Callable[[], Operand], otherwise: Operand) -> Expr:
    """Builds a select whose `then` makes no sense, and so is not built, when the condition is known to fail."""
    return lift(otherwise) if is_const(condition, False) else select(condition, then(), otherwise)


def let(var: Var, value: Expr, body: Expr) -> Expr:
    return _folded(code.Let(var, value, body, value.free | (body.free - var.free)))


def share(value: Expr, use: Callable[[Expr], Expr]) -> Expr:
    """Works `value` out once, however often it is used."""
    if isinstance(value, Const | Var):
        return use(value)
    var = Var("shared")
    return let(var, value, use(var))


def fold_over(
    var: Var,
    sequence: Expr,
    start: Operand,
    step: Callable[[Expr], Expr],
    span: Span,
    done: Callable[[Expr], Expr] | None = None,
) -> Expr:
    total, start = Var("total"), lift(start)
    body, stop = step(total), done(total) if done else None
    free = free_in(sequence, start) | (free_in(body, stop or ZERO) - {var, total})
    return _folded(code.Fold(var, sequence, total, start, body, stop, span, free))


def union_over(sequence: Expr, part: Callable[[Expr], Expr], span: Span) -> Expr:
    if isinstance(sequence, Const) and not sequence.value[MEMBERS_WORTH_UNROLLING:]:
        return union(*(part(Const(member)) for member in sequence.value))
    var = Var("member")
    return fold_over(var, sequence, 0, lambda total: union(total, part(var)), span)


def call(function: code.Function, *arguments: Expr) -> Expr:
    cannot_fail = all(isinstance(argument, Const | Var) for argument in arguments)
    if isinstance(function.body, Const | code.Load) and function.body.free <= {STATE} and cannot_fail:
        return function.body
    return _folded(code.Call(function, arguments, free_in(*arguments) | (function.body.free & {STATE})))


def _folded(expression: Expr) -> Expr:
    if not expression.free:
        with suppress(RulesError):
            return Const(Evaluator(rounds=ROUNDS_WORTH_FOLDING).value(expression, {}))
    return expression


def fail(span: Span, *parts: str | tuple[Type, Expr]) -> code.Fail:
    values = tuple(part[1] for part in parts if not isinstance(part, str))
    wording = tuple(part if isinstance(part, str) else part[0] for part in parts)
    return code.Fail(span, wording, values, free_in(*values))


def is_nothing(value: Expr) -> Expr:
    """Tests whether a cell or a player is `nothing`."""
    match value:
        case Var(certain=True) | code.Load(base=slots.MOVER):
            return ZERO
        case code.Apply(op=Op.ITEM, arguments=(Const() as table, Var(certain=True))) if NOWHERE not in table.value:
            return ZERO
    return less(value, 0)


def something(value: Expr, span: Span, noun: str) -> Expr:
    """Passes a cell or a player on, and fails at run time if it is `nothing`."""
    if is_const(is_nothing(value), False):
        return value
    return share(value, lambda it: select(less(it, 0), fail(span, f"this is `nothing`, where {noun} is needed"), it))


def negate(condition: Expr) -> Expr:
    if isinstance(condition, code.Apply) and condition.op is Op.NOT:
        return condition.arguments[0]
    return apply(Op.NOT, condition)


def both(left: Expr, right: Expr) -> Expr:
    return select(left, right, ZERO)


def either(left: Expr, right: Expr) -> Expr:
    return select(left, ONE, right)


def equal(left: Operand, right: Operand) -> Expr:
    return apply(Op.EQUAL, left, right)


def less(left: Operand, right: Operand) -> Expr:
    return apply(Op.LESS, left, right)


def within(value: Expr, low: Operand, high: Operand) -> Expr:
    return share(value, lambda it: both(negate(less(it, low)), negate(less(high, it))))


def larger(left: Operand, right: Operand) -> Expr:
    return share(lift(left), lambda a: share(lift(right), lambda b: select(less(a, b), b, a)))


def smaller(left: Operand, right: Operand) -> Expr:
    return share(lift(left), lambda a: share(lift(right), lambda b: select(less(b, a), b, a)))


def add(left: Operand, right: Operand) -> Expr:
    """Adds without a check, so only for sums that cannot overflow."""
    return apply(Op.ADD, left, right)


def union(*masks: Operand) -> Expr:
    parts = [part for part in map(lift, masks) if not is_const(part, 0)]
    return reduce(lambda left, right: apply(Op.UNION, left, right), parts) if parts else ZERO


def intersection(left: Operand, right: Operand) -> Expr:
    return apply(Op.INTERSECTION, left, right)


def difference(left: Operand, right: Operand) -> Expr:
    return lift(left) if is_const(lift(right), 0) else apply(Op.DIFFERENCE, left, right)


def shift(mask: Operand, distance: int) -> Expr:
    return apply(Op.SHIFT, mask, distance) if distance else lift(mask)


def below(index: Expr) -> Expr:
    """Gives the mask of all that come before a local or a constant."""
    return difference(apply(Op.SPAN, 0, index), bit(index))


def bit(index: Operand) -> Expr:
    return apply(Op.BIT, index)


def some(mask: Expr) -> Expr:
    return apply(Op.ANY, mask)


def has(mask: Operand, index: Operand) -> Expr:
    return some(intersection(bit(index), mask))


def is_subset(mask: Expr, whole: Operand) -> Expr:
    return equal(difference(mask, whole), 0)


def count(mask: Expr) -> Expr:
    return apply(Op.COUNT, mask)


def members(mask: Operand) -> Expr:
    return apply(Op.MEMBERS, mask)


def pack(*items: Operand) -> Expr:
    return apply(Op.PACK, *items)


def item(sequence: Expr, index: Operand) -> Expr:
    return apply(Op.ITEM, sequence, index)


def lookup(table: Iterable[int], index: Expr) -> Expr:
    entries = tuple(table)
    return Const(entries[0]) if len(set(entries)) == 1 else item(Const(entries), index)


def unpack(pair: Expr, use: Callable[[Expr, Expr], Expr]) -> Expr:
    if isinstance(pair, code.Apply) and pair.op is Op.PACK:
        first, second = pair.arguments
        return share(first, lambda a: share(second, lambda b: use(a, b)))
    return share(pair, lambda it: use(item(it, 0), item(it, 1)))
