"""Finds the numbers that tell a search how new a state is, and how near a condition is to flipping.

    end solved when peg == centre: me wins
    invariant modest: banked < 100 or none(mine & king)

give three gauges: how many cells `peg` and `centre` differ in, `banked - 100`, and `count(mine & king)`. Each is 0
where its condition flips. Beside those come the counts of pieces, the vars, and where each sort of piece arrived.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice
from typing import NamedTuple

from _rulespec.engines.native.bit_widths import Shapes, Whole, whole
from _rulespec.engines.native.code_analysis import size_of
from rulespec import limits
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.pieces import parts_of
from rulespec.program import code, offsets, slots
from rulespec.program.code import Const, Expr, Var
from rulespec.program.game import Program
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.schema import Shape, Use
from rulespec.program.types import NUMBER, TRUTH

AMOUNT, CONDITION, PLACE = range(3)
# Leanings that are no value: as high as can be, not known, and that a player has no step.
UPWARD, EITHER_WAY, NO_STEPS = range(1 << 30, (1 << 30) + 3)
# The player who has just played.
ME = Var("me", certain=True)
# Every gauge is read at every step.
MOST_OF_A_SORT, MOST_PARTS, DEEPEST, LARGEST = 48, 1000, 12, 4000
# A var for each cell would crowd out all else.
MOST_OF_ONE_VAR = 24
# A value that can be larger than this, and never less than 0, is taken for a set.
LARGEST_INDEX = 255
Wrap = Callable[[Expr], Expr]


class Gauge(NamedTuple):
    """A condition's gauge belongs to a `claim`, which is an invariant or an end, numbered from 1 in that order.

    At the value `lean` it helps to break the invariant, or to bring about the end.
    """

    sort: int
    reading: Expr
    claim: int = 0
    lean: int = 0


def gauges_of(program: Program, shapes: Shapes, with_invariants: bool) -> list[Gauge]:
    """Lists a program's gauges, and adds them to its shapes."""
    seats = [Const(seat) for seat in range(len(program.components.players))]
    claims = [(each.condition, seats if each.at_end else [ME]) for each in program.invariants if with_invariants]
    shapes.cover(build.call(claim, player) for claim, _ in claims for player in seats)
    goals: list[tuple[list[Expr], bool]]
    goals = [([code.Call(claim, (me,), claim.body.free) for me in players], False) for claim, players in claims]
    goals += [([end], True) for end in _ends(program)]
    atoms = _Atoms(shapes, program.components.grid)
    conditions = (
        Gauge(CONDITION, reading, claim, lean)
        for claim, (forms, wanted) in enumerate(goals, 1)
        for form in forms
        for reading, lean in atoms.of(form, wanted, lambda it: it, DEEPEST)
    )
    amounts = (Gauge(AMOUNT, reading) for reading in _amounts(program))
    places = (Gauge(PLACE, build.apply(Op.LOWEST, _gained(pieces))) for pieces in sorts_of_piece(program))
    gauges, sizes = list[Gauge](), dict[object, int]()
    for found in (conditions, amounts, places):
        worthwhile = (it for it in found if code.STATE in it.reading.free and size_of(sizes, it.reading) <= LARGEST)
        gauges += islice(worthwhile, MOST_OF_A_SORT)
    shapes.cover([code.Assign(ME, seats[-1]), *(gauge.reading for gauge in gauges)])
    return gauges


def _gained(cells: Expr) -> Expr:
    return build.difference(cells, code.Before(cells, cells.free))


def sorts_of_piece(program: Program) -> Iterator[Expr]:
    parts = program.components
    for kind in parts.kinds.values():
        owners = [] if kind.neutral else parts.per_player(parts.owners)
        yield from [build.intersection(load(kind.slot), load(owner)) for owner in owners] or [load(kind.slot)]


def _amounts(program: Program) -> Iterator[Expr]:
    parts, schema, filled = program.components, program.schema(), load(slots.FILLED)
    for field in schema.variables:
        for value in map(load, field.slots[:: 1 + len(field.slots) // MOST_OF_ONE_VAR]):
            is_set = field.type.kind in ("set", "steps")
            yield build.count(value) if is_set else build.is_nothing(value) if field.type.kind == "cell" else value
    for term in (*program.score[:1], *([program.hint] if program.hint not in (None, *program.score) else [])):
        assert term
        first, *others = (build.call(term, Const(seat)) for seat in range(len(parts.players)))
        yield from [build.apply(Op.SUBTRACT, first, other) for other in others] or [first]
    for field in (field for field in schema.pieces if Use.SEARCH in field.uses):
        if field.shape == Shape.MASK and field.name not in parts.kinds:
            yield from (build.count(load(slot)) for slot in field.slots)
        elif field.shape == Shape.ARRAY and field.type in (NUMBER, TRUTH):
            yield from (_over_pieces(program, field.slots.start, merge) for merge in (build.larger, build.add))
    yield from (build.count(build.intersection(filled, it)) for z in parts.zones.values() for it in parts_of(parts, z))
    if parts.grid.size and parts.kinds:
        # This is small where the pieces keep together, as they must for most rules to come into play.
        around = build.apply(Op.SPREAD, offsets.ALL_DIRECTIONS, filled, grid=parts.grid)
        yield build.count(build.difference(around, filled))
        yield build.count(_gained(build.difference(parts.grid.cells, filled)))
    if len(parts.kinds) > 1:
        yield from map(build.count, sorts_of_piece(program))


def _over_pieces(program: Program, array: int, merge: Callable[[Expr, Expr], Expr]) -> Expr:
    cell = Var("cell")
    cells = build.members(load(slots.FILLED))
    return build.fold_over(cell, cells, 0, lambda total: merge(total, load(array, cell)), program.header)


def _ends(program: Program) -> Iterator[Expr]:
    judging = program.graph.nodes[program.graph.resume].action
    assert isinstance(judging, code.Do)
    for statement in judging.procedure.body:
        match statement:
            case code.If(then=[*_, code.Store(target=target)]) if target.base == slots.ENDING:
                yield _bound(judging.procedure.parameters[0], ME, statement.condition)


def _bound(var: Var, value: Expr, body: Expr) -> Expr:
    return code.Let(var, value, body, value.free | body.free - var.free) if var in body.free else body


class _Atoms:
    """Takes conditions apart. `wrap` puts a part back among the locals that it needs."""

    def __init__(self, shapes: Shapes, grid: Grid) -> None:
        self._shapes, self._grid, self._left = shapes, grid, MOST_PARTS

    def of(self, condition: Expr, wanted: bool | None, wrap: Wrap, depth: int) -> Iterator[tuple[Expr, int]]:
        """Yields gauges, each with the value that helps to make the condition as `wanted`."""

        def lean(if_true: int, if_false: int) -> int:
            return EITHER_WAY if wanted is None else if_true if wanted else if_false

        self._left -= 1
        match condition if depth >= 0 and self._left >= 0 else None:
            case None | code.Apply(op=Op.LESS, arguments=[code.Load(base=slots.ENDING), _]):
                pass
            case code.Apply(op=Op.NOT, arguments=[inner]) if self._are_whole(inner):
                yield from self.of(inner, None if wanted is None else not wanted, wrap, depth)
            case code.Select(condition=test, then=then, otherwise=otherwise):
                is_connective = build.is_const(then, True) or build.is_const(otherwise, False)
                yield from self.of(test, wanted if is_connective else None, wrap, depth - 1)
                for part in (then, otherwise):
                    yield from self.of(part, wanted, wrap, depth - 1)
            case code.Let(var=var, value=value, body=body):
                yield from self.of(body, wanted, lambda it: wrap(_bound(var, value, it)), depth - 1)
            case code.Call(function=function, arguments=arguments):
                body = function.body
                for parameter, argument in zip(function.parameters, arguments, strict=True):
                    body = _bound(parameter, argument, body)
                yield from self.of(body, wanted, wrap, depth)
            case code.Before(body=body):
                yield from self.of(body, wanted, lambda it: wrap(code.Before(it, it.free)), depth - 1)
            case code.Apply(op=Op.EQUAL, arguments=[one, other]) if self._is_set(one) or self._is_set(other):
                apart = build.union(build.difference(one, other), build.difference(other, one))
                yield wrap(build.count(apart)), lean(0, EITHER_WAY)
            case code.Apply(op=Op.EQUAL | Op.LESS as op, arguments=[one, other]) if self._are_whole(one, other):
                yield wrap(build.apply(Op.SUBTRACT, one, other)), lean(0, EITHER_WAY) if op is Op.EQUAL else lean(-1, 0)
            case code.Apply(op=Op.ANY, arguments=[cells]) if self._are_whole(cells):
                for gauge in (build.count(cells), *self._nearly_meeting(cells), *_longest_loop(cells, depth)):
                    yield wrap(gauge), lean(UPWARD, 0)
            case code.Fold(done=done, start=Const() as start) as fold if done and self._shapes[fold] == Whole(1):
                decides = build.negate(build.equal(_bound(fold.total, start, fold.step), start))
                deciding = build.fold_over(fold.var, fold.sequence, 0, lambda n: build.add(n, decides), fold.span)
                yield wrap(deciding), lean(0, UPWARD) if start.value else lean(UPWARD, 0)
            case _:
                yield wrap(condition), lean(1, NO_STEPS if isinstance(condition, code.CanMove) else 0)

    def _nearly_meeting(self, cells: Expr) -> Iterator[Expr]:
        """Measures two sets that may meet by how much of one touches the other."""
        if isinstance(cells, code.Apply) and cells.op is Op.INTERSECTION and self._grid.size and self._is_set(cells):
            one, other = cells.arguments
            around = build.apply(Op.SPREAD, offsets.ALL_DIRECTIONS, one, grid=self._grid)
            yield build.count(build.intersection(around, other))

    def _are_whole(self, *values: Expr) -> bool:
        return all(isinstance(self._shapes[value], Whole) for value in values)

    def _is_set(self, value: Expr) -> bool:
        shape = whole(self._shapes[value])
        return shape.least == 0 and shape.top > (limits.LARGEST_NUMBER if isinstance(value, Const) else LARGEST_INDEX)


def _longest_loop(cells: Expr, depth: int) -> list[Expr]:
    loops = [*_early_leavers(cells, lambda it: it, depth)]
    return [reduce(build.larger, loops)] if loops else []


def _early_leavers(cells: Expr, wrap: Wrap, depth: int) -> Iterator[Expr]:
    """Counts the rounds of each loop in a union that may stop early, such as one that walks along a row of stones."""
    match cells if depth else None:
        case code.Apply(op=Op.UNION, arguments=parts):
            for part in parts:
                yield from _early_leavers(part, wrap, depth - 1)
        case code.Let(var=var, value=value, body=body):
            yield from _early_leavers(body, lambda it: wrap(_bound(var, value, it)), depth - 1)
        case code.Fold(var=var, sequence=members, total=total, start=start, step=step, done=done, span=span) if done:

            def onward(pair: Expr) -> Expr:
                return build.pack(_bound(total, build.item(pair, 0), step), build.add(build.item(pair, 1), 1))

            def is_done(pair: Expr) -> Expr:
                return _bound(total, build.item(pair, 0), done)

            yield wrap(build.item(build.fold_over(var, members, build.pack(start, 0), onward, span, is_done), 1))
