"""Shows that a `require` lets through every step of a bunch, by asking it once for the worst case.

    choose to in targets
    require none(king & slide(east, empty - to) of rooks)

`to` is at least no cell, and at most all of `targets`. The slide is longest if it is none. So where
`none(king & slide(east, empty) of rooks)` holds, no target need be tried. What cannot be bounded may be anything.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from _rulespec.engines.native.bit_widths import Shapes, Whole, mask_length
from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.code import Apply, Const, Expr, Var
from rulespec.program.operations import Op
from rulespec.stack import deep

# Functions that call each other could be written out without end.
MOST_PARTS = 2000


class _Range(NamedTuple):
    """A local has all the bits of `least`, and none beyond `most`. Or if it `is_member`, it is one of `most`."""

    least: Expr
    most: Expr
    is_member: bool = False


Unknowns = dict[Var, _Range | None]


def all_pass(shapes: Shapes, items: Sequence[code.Assign | code.Require | code.Choose]) -> Expr | None:
    """Builds a test that holds only if every `require` does, whatever is chosen. Gives None if it never could.

    The items must be unable to fail.
    """
    test = _Bounds(shapes).after(items, {})
    if isinstance(test, Const):
        return None
    shapes.cover([test])
    return test


class _Bounds:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._parts_left = shapes, MOST_PARTS

    def after(self, items: Sequence[code.Assign | code.Require | code.Choose], unknowns: Unknowns) -> Expr:
        match items:
            case [code.Require(condition), *later]:
                return build.both(self.of(condition, unknowns, False, {}), self.after(later, unknowns))
            case [code.Assign(var, value), *later]:
                lets, own = self._passed([(var, value)], unknowns)
            case [code.Choose(var, Apply(op=Op.MEMBERS, arguments=[mask])), *later]:
                among = Var("among")
                lets, own = [(among, self.of(mask, unknowns, True, {}))], {var: _Range(build.ZERO, among, True)}
            case [code.Choose(var), *later]:
                lets, own = [], {var: None}
            case _:
                return build.ONE
        return _within(lets, self.after(later, unknowns | own))

    def _passed(
        self, values: Iterable[tuple[Var, Expr]], unknowns: Unknowns
    ) -> tuple[list[tuple[Var, Expr]], Unknowns]:
        """Gives what must be worked out to give those locals their values, and the ranges of the unknown ones."""
        lets, own = list[tuple[Var, Expr]](), Unknowns()
        for var, value in values:
            if value.free.isdisjoint(unknowns):
                lets.append((var, value))
            elif isinstance(value, Var):
                own[var] = unknowns[value]
            elif self._is_mask(value):
                own[var] = _Range(least := Var("least"), most := Var("most"))
                lets += [(least, self.of(value, unknowns, False, {})), (most, self.of(value, unknowns, True, {}))]
            else:
                own[var] = None
        return lets, own

    @deep
    def of(self, value: Expr, unknowns: Unknowns, most: bool, made: dict[tuple[Expr, bool], Expr]) -> Expr:
        """Builds the most bits that a mask or a condition can have, or else the fewest."""
        if value.free.isdisjoint(unknowns):
            return value
        # What is one expression stays one, since `rays` knows a slide by that.
        if (value, most) not in made:
            self._parts_left -= 1
            found = self._of(value, unknowns, most, made) if self._parts_left > 0 else None
            made[value, most] = found or Const(((1 << mask_length(self._shapes[value])) - 1) * most)
        return made[value, most]

    def _of(self, value: Expr, unknowns: Unknowns, most: bool, made: dict[tuple[Expr, bool], Expr]) -> Expr | None:
        def of(part: Expr, is_most: bool = most) -> Expr:
            return self.of(part, unknowns, is_most, made)

        def among(part: Expr) -> Expr | None:
            known = unknowns.get(part) if isinstance(part, Var) else None
            return known.most if known and known.is_member else None

        match value:
            case Var() if (known := unknowns[value]) and not known.is_member:
                return known.most if most else known.least
            case Apply(op=Op.BIT, arguments=[cell]) if most:
                return among(cell)
            case Apply(op=Op.EQUAL, arguments=[cell, other]) if most and other.free.isdisjoint(unknowns):
                return (cells := among(cell)) and build.has(cells, other)
            case Apply(op=Op.ANY | Op.NOT as op, arguments=[part]) if self._is_mask(part):
                return build.apply(op, of(part, most == (op is Op.ANY)))
            case Apply(op=Op.UNION | Op.INTERSECTION | Op.SHIFT as op, arguments=parts):
                return build.apply(op, *map(of, parts))
            case Apply(op=Op.DIFFERENCE, arguments=[whole, taken]):
                return build.difference(of(whole), of(taken, not most))
            case Apply(op=Op.SPREAD | Op.FLOOD as op, arguments=parts):
                return build.apply(op, *map(of, parts), grid=value.grid)
            case code.Select(test, then, otherwise) if self._is_mask(test):
                either = (build.union if most else build.intersection)(of(then), of(otherwise))
                return build.select(of(test, False), of(then), build.select(of(test, True), either, of(otherwise)))
            case code.Let(var, held, body):
                lets, own = self._passed([(var, held)], unknowns)
                return _within(
                    lets, self.of(body, {it: unknowns[it] for it in unknowns if it is not var} | own, most, {})
                )
            case code.Call(function, arguments):
                lets, own = self._passed(zip(function.parameters, arguments, strict=True), unknowns)
                return _within(lets, self.of(function.body, own, most, {}))
        return None

    def _is_mask(self, value: Expr) -> bool:
        return isinstance(shape := self._shapes[value], Whole) and shape.least == 0


def _within(lets: list[tuple[Var, Expr]], body: Expr) -> Expr:
    for var, value in reversed(lets):
        body = build.let(var, value, body) if var in body.free else body
    return body
