"""Expressions. Whatever is known while they are written is worked out then: `me` often is."""

from typing import Any

import attrs

from _rulespec.engines.native.bit_widths import Counting, Members, Queue, Shape, mask_length, whole, words_of
from _rulespec.engines.native.emit import arithmetic, geometry, lookup_tables, masks, sequences, setwise_moves, storage
from _rulespec.engines.native.emit.code_analysis import calls_several, size_of
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Variable
from _rulespec.engines.native.llvm.builder import POINTER, Abandoned, Pointer
from _rulespec.engines.native.llvm.integers import Int, equal, less, negation, truth, without
from rulespec.program import code
from rulespec.program.components import MOVER
from rulespec.program.operations import Op

# Up to this many instructions, working out both sides is quicker than guessing which is wanted.
CHEAPER_THAN_A_BRANCH = 48
# Counted in expressions.
LARGEST_WRITTEN_OUT = 150
LARGEST_UNROLLED = 400


def value(frame: Frame, expression: code.Expr) -> Any:
    match expression:
        case code.Const(value=known):
            return Counting(known.start, known.stop - 1) if isinstance(known, range) else known
        case code.Var():
            return storage.read_local(frame, expression)
        case code.Load():
            if expression.base == MOVER and frame.mover is not None:
                return frame.mover
            return storage.read_slot(
                frame, expression.base, integer(frame, expression.index) if expression.index else 0
            )
        case _ if (found := lookup_tables.looked_up(frame, expression)) is not None:
            return found
        case code.Apply(
            op=Op.ANY, arguments=[code.Apply(op=Op.INTERSECTION, arguments=[code.Apply(op=Op.BIT) as bit, mask])]
        ) if whole(frame.job.shapes[bit]).bits > masks.WIDEST_INLINE:
            index = integer(frame, bit.arguments[0])
            return masks.has(integer(frame, mask), index)
        case code.Apply():
            return _apply(frame, expression)
        case code.Select():
            return _select(frame, expression)
        case code.Let():
            return value(frame.binding({expression.var: value(frame, expression.value)}), expression.body)
        case code.Fold():
            return _fold(frame, expression)
        case code.Ranked():
            return _ranked(frame, expression)
        case code.Call():
            return _call(frame, expression)
        case code.Before():
            assert frame.job.turn_start is not None
            inner = frame.binding({var: value(frame, var) for var in expression.free - {code.STATE}})
            return value(inner.at(frame.space + frame.job.turn_start), expression.body)
        case code.CanMove():
            return frame.job.can_move(frame, expression.moves, integer(frame, expression.player))
    frame.function.stop_if(True)
    return 0


def single(frame: Frame, expression: code.Expr) -> Any:
    """For a use that does not distribute over a fan."""
    found = value(frame, expression)
    if setwise_moves.is_setwise(found):
        raise Abandoned
    return found


def integer(frame: Frame, expression: code.Expr) -> Int:
    found: Int = single(frame, expression)
    return found


def _apply(frame: Frame, operation: code.Apply) -> Any:
    function, shapes, op, grid = frame.function, frame.job.shapes, operation.op, operation.grid
    arguments = [value(frame, argument) for argument in operation.arguments]
    if any(map(setwise_moves.is_setwise, arguments)):
        return setwise_moves.apply(frame, operation, arguments)
    shape, first = shapes[operation], shapes[operation.arguments[0]] if arguments else None
    if shape is None:
        return 0
    match op:
        case Op.ADD | Op.SUBTRACT | Op.MULTIPLY | Op.DIVIDE | Op.REMAINDER:
            return arithmetic.calculate(function, op, arguments[0], arguments[1], operation.span is not None)
        case Op.EQUAL:
            return _equal(*arguments)
        case Op.BIT:
            return masks.bit(arguments[0], whole(shape).bits, whole(first))
        case Op.SPAN:
            return masks.span(arguments[0], arguments[1], whole(shape).bits)
        case Op.PACK:
            return tuple(arguments)
        case Op.ITEM:
            return sequences.item(frame, arguments[0], arguments[1], shape)
        case Op.LENGTH:
            size = sequences.length(arguments[0])
            function.stop_if(isinstance(arguments[0], Counting) and less(size, 0))
            return size
        case Op.OFFSETS:
            assert isinstance(shape, Queue)
            return sequences.in_compass_order(frame, arguments[0], shape)
        case Op.TURN:
            return geometry.turned(function, arguments[0], arguments[1], mask_length(first), whole(shape).bits)
        case Op.SCALE:
            return geometry.scaled(function, arguments[0], arguments[1], whole(shape).bits)
        case Op.SPREAD | Op.FLOOD | Op.BETWEEN:
            lengths = [mask_length(first)] * (op is not Op.BETWEEN)
            return _GEOMETRY[op](function, grid, *arguments, *lengths)
    return _DIRECT[op](*arguments)


_GEOMETRY: dict[Op, Any] = {Op.SPREAD: geometry.spread, Op.FLOOD: geometry.flood, Op.BETWEEN: geometry.between}
_DIRECT: dict[Op, Any] = {
    Op.LESS: less,
    Op.NOT: lambda operand: negation(sequences.is_inhabited(operand)),
    Op.ANY: sequences.is_inhabited,
    Op.UNION: lambda one, other: one | other,
    Op.INTERSECTION: lambda one, other: one & other,
    Op.DIFFERENCE: without,
    Op.COUNT: masks.count,
    Op.LOWEST: masks.lowest,
    Op.HIGHEST: masks.highest,
    Op.REST: sequences.rest,
    Op.MEMBERS: Members,
    Op.COUNTING: Counting,
}


def _equal(one: Any, other: Any) -> Int:
    if not (isinstance(one, tuple) and isinstance(other, tuple)):
        return equal(one, other) if isinstance(one, Int) and isinstance(other, Int) else 0
    same: Int = True
    for pair in zip(one, other, strict=True):
        same &= _equal(*pair)
    return same


def _select(frame: Frame, select: code.Select) -> Any:
    function, shape = frame.function, frame.job.shapes[select]
    condition = truth(integer(frame, select.condition))
    if isinstance(condition, int):
        return value(frame, select.then if condition else select.otherwise)
    sides = function.attempt(lambda: (value(frame, select.then), value(frame, select.otherwise)), CHEAPER_THAN_A_BRANCH)
    if sides and any(map(setwise_moves.is_setwise, sides)):
        return setwise_moves.selected(condition, *sides)
    if sides:
        return storage.selected(condition, *sides, shape)
    result = Variable(function, shape)
    function.either(
        condition, lambda: result.set(single(frame, select.then)), lambda: result.set(single(frame, select.otherwise))
    )
    return result.get()


def _fold(frame: Frame, fold: code.Fold) -> Any:
    function, shape = frame.function, frame.job.shapes[fold]
    sequence, total = single(frame, fold.sequence), single(frame, fold.start)
    items = sequences.known_items(sequence) if size_of(frame.job, fold.step) <= LARGEST_UNROLLED else None

    def step(member: Any, so_far: Any) -> tuple[Any, Int]:
        new = single(frame.binding({fold.var: member, fold.total: so_far}), fold.step)
        return new, truth(integer(frame.binding({fold.total: new}), fold.done)) if fold.done else False

    def without_branches() -> tuple[Any]:
        result = total
        done: Int = False
        for member in items or ():
            new, now_done = step(member, result)
            result, done = storage.selected(done, result, new, shape), done | now_done
        return (result,)

    if items is not None and fold.done is None:
        return without_branches()[0]
    if items is not None and (found := function.attempt(without_branches, CHEAPER_THAN_A_BRANCH)):
        return found[0]
    result, finished = Variable(function, shape, total), function.fresh()

    def one_round(member: Any) -> None:
        new, done = step(member, result.get())
        result.set(new)
        function.jump_if(done, finished)

    for member in items or ():
        one_round(member)
    if items is None:
        sequences.each_round(frame, sequence, frame.job.shapes[fold.var], one_round)
    function.begin(finished)
    return result.get()


def _ranked(frame: Frame, ranked: code.Ranked) -> Any:
    shape = frame.job.shapes[ranked]
    assert isinstance(shape, Queue)
    sequence = value(frame, ranked.sequence)
    return sequences.ranked(
        frame, sequence, shape, lambda member: integer(frame.binding({ranked.var: member}), ranked.key)
    )


def passed(
    job: Job, parameters: tuple[code.Var, ...], arguments: list[Any]
) -> tuple[dict[code.Var, int], list[Int], list[int]]:
    """The players that are known, which get a function to themselves; the other arguments; and their widths."""
    pairs = list(zip(parameters, arguments, strict=True))
    known = {var: argument for var, argument in pairs if var.certain and isinstance(argument, int)}
    others = [(argument, job.shapes[var]) for var, argument in pairs if var not in known]
    leaves = [leaf for argument, shape in others for leaf in storage.flatten(argument, shape)]
    return known, leaves, [bits for _, shape in others for bits in storage.widths_of(shape)]


def received(
    job: Job, parameters: tuple[code.Var, ...], known: dict[code.Var, int], leaves: tuple[Int, ...]
) -> dict[code.Var, Any]:
    remaining = iter(leaves)
    return {var: known[var] if var in known else storage.rebuild(remaining, job.shapes[var]) for var in parameters}


def _call(frame: Frame, call: code.Call) -> Any:
    job, callee = frame.job, call.function
    arguments = [value(frame, argument) for argument in call.arguments]
    if size_of(job, callee.body) <= LARGEST_WRITTEN_OUT:
        return value(attrs.evolve(frame, locals=dict(zip(callee.parameters, arguments, strict=True))), callee.body)
    if any(map(setwise_moves.is_setwise, arguments)):
        raise Abandoned
    known, leaves, widths = passed(job, callee.parameters, arguments)
    shape: Shape = job.shapes[callee.body]

    def write(inner: Frame, result: Pointer, *parameters: Int) -> None:
        if calls_several(callee.body):
            inner.spend()
        storage.store(
            result, shape, value(inner.binding(received(job, callee.parameters, known, parameters)), callee.body)
        )

    result = frame.function.reserve(words_of(shape))
    frame.call(job.function((callee, *known.items()), [POINTER, *widths], write), result, *leaves)
    return storage.load(result, shape)
