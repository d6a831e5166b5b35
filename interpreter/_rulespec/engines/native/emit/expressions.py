"""Writes expressions. Whatever is known while they are written is worked out then.

A turn is written once for each player, so `me` is often known. For the first player,

    north if me == white else south

writes no instruction, and gives the pattern `north` as a Python integer. `geometry` can then make a single shift of it.
Where the condition is not known and both sides are cheap, both are worked out and one is selected, with no branch.
"""

from collections.abc import Callable, Hashable
from functools import partial

import attrs

from _rulespec.engines.native.bit_widths import Counting, Members, Queue, mask_length, whole, words_of
from _rulespec.engines.native.code_analysis import calls_several, is_empty_with, size_of, steers
from _rulespec.engines.native.emit import (
    arithmetic,
    geometry,
    lookup_tables,
    masks,
    memos,
    rays,
    repetitions,
    sequences,
    setwise_moves,
    storage,
    subsets,
)
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import Value, Variable, as_int, is_known
from _rulespec.engines.native.hazards import HARMLESS, longest
from _rulespec.engines.native.llvm.builder import POINTER, Abandoned, Pointer
from _rulespec.engines.native.llvm.integers import (
    Int,
    Register,
    equal,
    less,
    negation,
    resized,
    shifted,
    truth,
    without,
)
from rulespec.program import code
from rulespec.program.operations import Op
from rulespec.program.slots import MOVER
from rulespec.stack import deep

# Up to this many instructions, working out both sides is quicker than guessing which is wanted.
CHEAPER_THAN_A_BRANCH = 48
# Counted in expressions.
LARGEST_WRITTEN_OUT = 150
LONGEST_UNGUARDED = 12


@deep
def value(frame: Frame, expression: code.Expr) -> Value:
    match expression:
        case code.Const(value=known):
            return Counting(known.start, known.stop - 1) if isinstance(known, range) else known
        case code.Var():
            return frame.local(expression)
        case code.Load():
            if expression.base == MOVER and frame.mover is not None:
                return frame.mover
            return frame.read(expression.base, index_of(frame, expression))
        case _ if (found := lookup_tables.looked_up(frame, expression)) is not None:
            return found
        case code.Apply(
            op=Op.ANY, arguments=[code.Apply(op=Op.INTERSECTION, arguments=[code.Apply(op=Op.BIT) as bit, mask])]
        ) if whole(frame.job.shapes[bit]).bits > masks.WIDEST_INLINE:
            index = integer(frame, bit.arguments[0])
            return masks.has(integer(frame, mask), index)
        case code.Apply(op=Op.ANY, arguments=[code.Apply(op=Op.INTERSECTION, arguments=sides)]) if (
            found := rays.meet(frame, sides, single)
        ) is not None:
            return truth(found)
        case code.Apply(
            op=Op.LESS, arguments=[code.Apply(op=Op.COUNT, arguments=[code.Var() as var]), code.Const(2)]
        ) if _is_one_cell(frame.locals.get(var)):
            return True
        case code.Apply():
            found = rays.from_one_cell(frame, expression, value)
            return _apply(frame, expression) if found is None else found
        case code.Select():
            return _select(frame, expression)
        case code.Let():
            return _let(frame, expression)
        case code.Fold() if setwise := frame.job.without_its_loop(expression):
            with frame.repeated(longest(frame.job.shapes[expression.sequence])):
                frame.owe(1)
                return value(frame, setwise)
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
            return frame.job.can_move(frame, expression, integer(frame, expression.player))
    frame.function.stop_if(True)
    return 0


def single(frame: Frame, expression: code.Expr) -> Value:
    """Writes an expression whose use cannot be setwise, and abandons the attempt if its value is."""
    found = value(frame, expression)
    if setwise_moves.is_setwise(found):
        raise Abandoned
    return found


def integer(frame: Frame, expression: code.Expr) -> Int:
    return as_int(single(frame, expression))


def index_of(frame: Frame, load: code.Load) -> Int:
    return integer(frame, load.index) if load.index else 0


def _is_one_cell(value: object) -> bool:
    return isinstance(value, Register) and value.cell is not None


def _let(frame: Frame, let: code.Let) -> Value:
    held = value(frame, let.value)
    inner = frame.binding({let.var: held})
    if not (
        _is_one_cell(held)
        and size_of(frame.job.sizes, let.body) > LONGEST_UNGUARDED
        and frame.job.hazards.cost(let.body) <= HARMLESS
        and is_empty_with(let.body, let.var)
    ):
        return value(inner, let.body)
    # As with a piece that moves this way only if it is of some kind.
    result = Variable(frame.function, frame.job.shapes[let])
    with frame.function.when(as_int(held)):
        result.set(single(inner, let.body))
    return result.get()


def _apply(frame: Frame, operation: code.Apply) -> Value:
    function, shapes, op, grid = frame.function, frame.job.shapes, operation.op, operation.grid
    arguments = [value(frame, argument) for argument in operation.arguments]
    if any(map(setwise_moves.is_setwise, arguments)):
        return setwise_moves.apply(frame, operation, arguments)
    shape, first = shapes[operation], shapes[operation.arguments[0]] if arguments else None
    if shape is None:
        return 0
    if op in DIRECT:
        return DIRECT[op](*arguments)
    match op, arguments:
        case Op.ITEM, [sequence, index]:
            return sequences.item(frame, sequence, as_int(index), shape)
        case Op.LENGTH, [sequence]:
            size = sequences.length(sequence)
            function.stop_if(isinstance(sequence, Counting) and less(size, 0))
            return size
    match op, [as_int(argument) for argument in arguments]:
        case Op.BIT, [index]:
            return masks.bit(index, whole(shape).bits, whole(first))
        case Op.SHIFT, [mask, int() as distance]:
            bits = whole(shape).bits
            return resized(shifted(resized(mask, max(bits, whole(first).bits)), distance), bits)
        case Op.SUBSETS | Op.SUBSET, [mask, *numbers]:
            return (subsets.count if op is Op.SUBSETS else subsets.nth)(function, mask, mask_length(first), *numbers)
        case Op.SPAN, [low, high]:
            return masks.span(low, high, whole(shape).bits)
        case Op.OFFSETS, [pattern] if isinstance(shape, Queue):
            return sequences.in_compass_order(frame, pattern, shape)
        case Op.TURN, [pattern, quarters]:
            return geometry.turned(function, pattern, quarters, mask_length(first), whole(shape).bits)
        case Op.SCALE, [pattern, factor]:
            return geometry.scaled(function, pattern, factor, whole(shape).bits)
        case Op.SPREAD, [pattern, cells] if grid:
            found = rays.spread_from_one_cell(frame, pattern, cells)
            return geometry.spread(function, grid, pattern, cells, mask_length(first)) if found is None else found
        case Op.FLOOD, [pattern, start, through] if grid:
            flood = partial(geometry.flood_fill, function, grid, pattern, through=through, length=mask_length(first))
            if isinstance(pattern, int) and isinstance(start, int) and pattern.bit_count() > 1 and start:
                return memos.resumed(frame, pattern, start, through, whole(shape).bits, flood)
            return flood(start)
        case Op.BETWEEN, [one, other] if grid:
            return geometry.between(function, grid, one, other)
        case Op.OCCURRENCES, [count, *values]:
            return repetitions.occurrences(frame, count, repetitions.digest_of(values))
        case Op.ADD | Op.SUBTRACT | Op.MULTIPLY | Op.DIVIDE | Op.REMAINDER, [left, right]:
            return arithmetic.calculate(function, op, left, right, operation.span is not None)
    raise NotImplementedError(op)


def _equal(one: Value, other: Value) -> Int:
    if not (isinstance(one, tuple) and isinstance(other, tuple)):
        return equal(one, other) if isinstance(one, Int) and isinstance(other, Int) else 0
    same: Int = True
    for pair in zip(one, other, strict=True):
        same &= _equal(*pair)
    return same


DIRECT: dict[Op, Callable[..., Value]] = {
    Op.EQUAL: _equal,
    Op.LESS: less,
    Op.NOT: lambda operand: negation(sequences.is_inhabited(operand)),
    Op.ANY: sequences.is_inhabited,
    Op.UNION: lambda one, other: one | other,
    Op.INTERSECTION: lambda one, other: one & other,
    Op.DIFFERENCE: without,
    Op.COUNT: masks.count,
    Op.LOWEST: masks.lowest,
    Op.HIGHEST: masks.highest,
    Op.PACK: lambda *items: items,
    Op.REST: sequences.rest,
    Op.MEMBERS: Members,
    Op.COUNTING: Counting,
}


def _select(frame: Frame, select: code.Select) -> Value:
    function, shape = frame.function, frame.job.shapes[select]
    condition = truth(integer(frame, select.condition))
    if isinstance(condition, int):
        return value(frame, select.then if condition else select.otherwise)
    sides = function.attempt(lambda: (value(frame, select.then), value(frame, select.otherwise)), CHEAPER_THAN_A_BRANCH)
    match select.condition, sides:
        case code.Apply(op=Op.ANY, arguments=[tested]), (then, 0) if is_empty_with(select.then, tested):
            return then
    if sides and any(map(setwise_moves.is_setwise, sides)):
        return setwise_moves.selected(condition, *sides)
    if sides:
        return storage.selected(condition, *sides, shape)
    result = Variable(function, shape)
    function.either(
        condition, lambda: result.set(single(frame, select.then)), lambda: result.set(single(frame, select.otherwise))
    )
    return result.get()


def _fold(frame: Frame, fold: code.Fold) -> Value:
    function, shape = frame.function, frame.job.shapes[fold]
    sequence, total = single(frame, fold.sequence), single(frame, fold.start)
    items = sequences.unrolled(frame, sequence, fold.step)

    match fold.step:
        case code.CanMove(fold.var, moves) if fold.done is fold.total and total == 0 and items and is_known(items):
            if frame.job.hazards.cost_of_moves(moves) <= HARMLESS:
                return _anybody_can_move(frame, fold.step, [*map(as_int, items)])

    def step(member: Value, so_far: Value) -> tuple[Value, Int]:
        new = single(frame.binding({fold.var: member, fold.total: so_far}), fold.step)
        return new, truth(integer(frame.binding({fold.total: new}), fold.done)) if fold.done else False

    def without_branches() -> tuple[Value]:
        result: Value = total
        done: Int = False
        for member in items or ():
            new, now_done = step(member, result)
            result, done = storage.selected(done, result, new, shape), done | now_done
        return (result,)

    frame.owe(len(items or ()))
    if items is not None and fold.done is None:
        for member in items:
            total = value(frame.binding({fold.var: member, fold.total: total}), fold.step)
        return total
    if items is not None and (found := function.attempt(without_branches, CHEAPER_THAN_A_BRANCH)):
        return found[0]
    result, finished = Variable(function, shape, total), function.fresh()

    def one_round(member: Value) -> None:
        new, done = step(member, result.get())
        result.set(new)
        function.jump_if(done, finished)

    for member in items or ():
        one_round(member)
    if items is None:
        sequences.each_round(frame, sequence, frame.job.shapes[fold.var], one_round)
    function.begin(finished)
    return result.get()


def _anybody_can_move(frame: Frame, test: code.CanMove, seats: list[Int]) -> Int:
    """Asks first of the player who is to move, whose turn can use what is worked out for that."""
    function = frame.function

    def ask(can: str) -> None:
        for is_to_move in (True, False):
            for seat in seats:
                with function.when(equal(equal(frame[MOVER], seat), is_to_move)):
                    function.jump_if(frame.job.can_move(frame, test, seat), can)

    return function.jumps_out(ask)


def _ranked(frame: Frame, ranked: code.Ranked) -> Value:
    shape = frame.job.shapes[ranked]
    assert isinstance(shape, Queue)
    sequence = value(frame, ranked.sequence)
    return sequences.ranked(frame, sequence, shape, lambda it: integer(frame.binding({ranked.var: it}), ranked.key))


def call_shared(
    frame: Frame, key: Hashable, arguments: dict[code.Var, Value], write: Callable[..., None], *results: Pointer
) -> None:
    """Calls the function with that key. If it is new, `write` gets a frame with its parameters, and the `results`.

    The players that are known are not passed, nor is what steers a pattern: they get a function to themselves.
    """
    shapes = frame.job.shapes
    known = {var: argument for var, argument in arguments.items() if isinstance(argument, int)}
    if not (any(not var.certain for var in known) and frame.job.module.is_small and steers(shapes, key)):
        known = {var: argument for var, argument in known.items() if var.certain}
    passed = [var for var in arguments if var not in known]

    def write_function(inner: Frame, *parameters: Register) -> None:
        leaves = iter(parameters[len(results) :])
        received = {var: storage.rebuild(leaves, shapes[var]) for var in passed}
        write(inner.binding({**known, **received}), *parameters[: len(results)])

    signature = [POINTER] * len(results) + storage.widths_of(tuple(shapes[var] for var in passed))
    leaves = [leaf for var in passed for leaf in storage.flatten(arguments[var], shapes[var])]
    frame.call(frame.job.function((key, *known.items()), signature, write_function), *results, *leaves)


def _call(frame: Frame, call: code.Call) -> Value:
    job, callee = frame.job, call.function
    arguments = {var: value(frame, argument) for var, argument in zip(callee.parameters, call.arguments, strict=True)}
    is_setwise = any(map(setwise_moves.is_setwise, arguments.values()))
    if size_of(job.sizes, callee.body) <= (sequences.LARGEST_UNROLLED if is_setwise else LARGEST_WRITTEN_OUT):
        frame.owe(calls_several(callee.body))
        return value(attrs.evolve(frame, locals={}).binding(arguments), callee.body)
    if is_setwise:
        raise Abandoned
    shape = job.shapes[callee.body]

    def write(inner: Frame, result: Pointer) -> None:
        if calls_several(callee.body):
            inner.spend()
        storage.store(result, shape, value(inner, callee.body))

    result = frame.function.reserve(words_of(shape))
    call_shared(frame, callee, arguments, write, result)
    return storage.load(result, shape)
