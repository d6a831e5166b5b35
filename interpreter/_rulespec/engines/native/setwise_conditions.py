"""Finds all the cells of which a condition holds, without a loop over them.

    {c in empty where any(mine & north of c)}

is `empty & south of mine`: the pattern is followed backward from the cells that it must reach. That serves for `any`,
`all` and `count` over a set too, and for a `require` behind a choice. A part that reads nothing of the state, such as
`c.row == 1`, is worked out now for each cell. Nothing that could fail is rewritten.
"""

from collections.abc import Callable
from contextlib import suppress

import attrs

from _rulespec.engines.native.bit_widths import Shapes, Whole, mask_length
from _rulespec.engines.native.code_analysis import size_of
from _rulespec.engines.native.hazards import HARMLESS, Hazards, longest
from rulespec.diagnostics import Span
from rulespec.errors import RulesError
from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.code import Apply, Const, Expr, Var
from rulespec.program.evaluator import Evaluator
from rulespec.program.masks import mask_of
from rulespec.program.operations import Op
from rulespec.stack import deep

# The size of a condition, in expressions; a number that a count is compared with; the values of a second local.
LARGEST, MOST_COUNTED, MOST_VALUES = 600, 5, 9
# The size of a condition times the entries that are worked out for it now.
MOST_WORK = 50_000


class _NotSetwise(Exception):
    pass


@attrs.frozen
class Conditions:
    """Rewrites a program's conditions. The loops that it builds are given `span`."""

    shapes: Shapes
    hazards: Hazards
    span: Span

    def members_where(self, var: Var, among: Expr, condition: Expr) -> Expr | None:
        """Builds the set of those members of which the condition holds. Gives None if that takes a loop."""
        with suppress(_NotSetwise):
            if var in condition.free and size_of({}, condition) <= LARGEST:
                cells = _Rewriter(self.shapes, self.hazards, self.span, mask_length(self.shapes[among]))
                self.shapes.cover([found := build.intersection(among, cells.where(var, condition))])
                return found
        return None

    def without_its_loop(self, fold: code.Fold) -> Expr | None:
        """Builds the same value as a set's `where`, `count`, `any` or `all`. Gives None if that takes a loop."""
        var, total, step = fold.var, fold.total, fold.step
        guard: Expr = build.ONE
        if isinstance(step, code.Select) and step.otherwise is total:
            guard, step = step.condition, step.then
        is_from_0 = build.is_const(fold.start, 0)
        wanted: Expr
        result: Callable[[Expr], Expr]
        match step, fold.done:
            case Apply(op=Op.UNION, arguments=[fold.total, Apply(op=Op.BIT, arguments=[fold.var])]), None if is_from_0:
                wanted, result = build.ONE, build.lift
            case Apply(op=Op.ADD, arguments=[fold.total, wanted]), None if is_from_0 and self.shapes[wanted] == Whole(
                1
            ):
                result = build.count
            case wanted, fold.total if is_from_0 and self.shapes[fold] == Whole(1):
                result = build.some
            case holds, Apply(op=Op.NOT, arguments=[fold.total]) if build.is_const(fold.start, 1):
                wanted, result = build.negate(holds), lambda it: build.equal(it, 0)
            case _:
                return None
        match fold.sequence, build.both(guard, wanted):
            case Apply(op=Op.MEMBERS, arguments=[among]), condition if total not in condition.free:
                if found := self.members_where(var, among, condition):
                    self.shapes.cover([found := result(found)])
                return found
        return None


@attrs.frozen
class _Rewriter:
    """Rewrites conditions on a local that is any of `length` cells."""

    shapes: Shapes
    hazards: Hazards
    span: Span
    length: int

    @property
    def _all(self) -> Const:
        return Const((1 << self.length) - 1)

    def _sure(self, value: Expr) -> Expr:
        """Passes on what does not depend on the cell. It will be worked out whether or not any cell needs it."""
        if self.hazards.cost(value) > HARMLESS:
            raise _NotSetwise
        return value

    def _inside(self, var: Var, holder: code.Let | code.Call, rewrite: Callable[[Var, Expr], Expr]) -> Expr:
        """Rewrites the body of a function or a `let`, where the local has one name and nothing else is made from it."""
        if isinstance(holder, code.Let):
            given, body, names = [(holder.var, holder.value)], holder.body, [*holder.body.free & {var}]
        else:
            callee = holder.function
            given, body, names = [*zip(callee.parameters, holder.arguments, strict=True)], callee.body, []
        names += [own for own, value in given if value is var]
        if len(names) != 1 or any(value is not var and var in value.free for _, value in given):
            raise _NotSetwise
        found = rewrite(names[0], body)
        for own, value in reversed(given):
            found = found if value is var else build.let(own, self._sure(value), found)
        return found

    @deep
    def where(self, var: Var, condition: Expr) -> Expr:
        def where(part: Expr) -> Expr:
            return self.where(var, part)

        if var not in condition.free:
            return build.select(self._sure(condition), self._all, 0)
        if code.STATE not in condition.free and (known := self._tabled(var, condition)):
            return known
        match condition:
            case Apply(op=Op.NOT, arguments=[part]) | Apply(op=Op.EQUAL, arguments=[part, Const(value=0)]):
                return build.difference(self._all, where(part))
            case Apply(op=Op.ANY | Op.COUNT, arguments=[part]):
                return where(part)
            case Apply(op=Op.EQUAL, arguments=[one, other]) if var in (one, other):
                value = other if one is var else one
                if var in value.free or not isinstance(shape := self.shapes[value], Whole) or shape.top >= self.length:
                    raise _NotSetwise
                return build.bit(self._sure(value))
            case Apply(op=Op.EQUAL, arguments=[Apply(op=Op.COUNT, arguments=[cells]), Const(value=number)]):
                return build.difference(*(self._with_at_least(var, cells, number + more) for more in (0, 1)))
            case Apply(op=Op.LESS, arguments=[Apply(op=Op.COUNT, arguments=[cells]), Const(value=number)]):
                return build.difference(self._all, self._with_at_least(var, cells, number))
            case Apply(op=Op.LESS, arguments=[Const(value=number), Apply(op=Op.COUNT, arguments=[cells])]):
                return self._with_at_least(var, cells, number + 1)
            case code.Select(test, then, otherwise):
                sides = where(then), where(otherwise)
                return build.share(
                    where(test),
                    lambda it: build.union(build.intersection(it, sides[0]), build.difference(sides[1], it)),
                )
            case code.Let() | code.Call():
                with suppress(_NotSetwise):
                    return self._inside(var, condition, self.where)
            case code.Fold(start=Const(value=0), total=total, step=step, done=done) if (
                done is total and total not in step.free
            ):
                return self._for_each(var, condition, where(step))
        return self._reaching(var, condition, Const((1 << mask_length(self.shapes[condition])) - 1))

    def _for_each(self, var: Var, fold: code.Fold, cells: Expr) -> Expr:
        if var in fold.sequence.free or longest(self.shapes[fold.sequence]) > HARMLESS:
            raise _NotSetwise
        return build.fold_over(fold.var, self._sure(fold.sequence), 0, lambda it: build.union(it, cells), self.span)

    def _tabled(self, var: Var, condition: Expr) -> Expr | None:
        [other, *more] = [*condition.free - {var}] or [var]
        shape = Whole(0) if other is var else self.shapes[other]
        if more or not isinstance(shape, Whole) or shape.least or shape.top >= MOST_VALUES:
            return None
        if size_of({}, condition) * self.length * (shape.top + 1) > MOST_WORK:
            return None
        evaluator = Evaluator(rounds=HARMLESS * self.length)
        with suppress(RulesError, IndexError, ValueError, NotImplementedError):
            rows = (
                mask_of(cell for cell in range(self.length) if evaluator.value(condition, {other: value, var: cell}))
                for value in range(shape.top + 1)
            )
            return build.lookup(rows, other)
        return None

    @deep
    def _reaching(self, var: Var, cells: Expr, goal: Expr, origins: Var | None = None) -> Expr:
        """Builds the set of those for which `cells` meets the goal. The local is a cell, or the set of `origins`."""

        def reaching(part: Expr, its_goal: Expr) -> Expr:
            return self._reaching(var, part, its_goal, origins)

        def fixed(part: Expr) -> Expr:
            if var in part.free:
                raise _NotSetwise
            return self._sure(part)

        match cells:
            case Var() if cells is origins:
                return goal
            case Apply(op=Op.BIT, arguments=[cell]) if cell is var and not origins:
                return goal
            case Apply(op=Op.UNION, arguments=parts) if all(var in part.free for part in parts):
                return build.share(goal, lambda it: build.union(*(reaching(part, it) for part in parts)))
            case Apply(op=Op.INTERSECTION, arguments=[one, other]):
                one, other = (one, other) if var in one.free else (other, one)
                return reaching(one, build.intersection(goal, fixed(other)))
            case Apply(op=Op.DIFFERENCE, arguments=[whole, taken]):
                return reaching(whole, build.difference(goal, fixed(taken)))
            case Apply(op=Op.SPREAD | Op.FLOOD as op, arguments=[steps, starts, *through], grid=grid) if grid:
                back, on_board = build.apply(Op.TURN, fixed(steps), 2), build.intersection(goal, grid.cells)
                return reaching(starts, build.apply(op, back, on_board, *map(fixed, through), grid=grid))
            case code.Let(held, value, body) if (
                value is not var and var in value.free and var not in body.free - {held}
            ):
                return reaching(value, self._reaching(held, body, goal, held))
            case code.Let() | code.Call():
                return build.share(
                    goal,
                    lambda it: self._inside(
                        var, cells, lambda own, body: self._reaching(own, body, it, origins and own)
                    ),
                )
            case code.Fold(start=Const(value=0), step=Apply(op=Op.UNION, arguments=[so_far, part]), done=None) if (
                so_far is cells.total and so_far not in part.free
            ):
                return build.share(goal, lambda it: self._for_each(var, cells, reaching(part, it)))
        raise _NotSetwise

    def _with_at_least(self, var: Var, cells: Expr, number: int) -> Expr:
        """Builds the set of those for which a pattern reaches so many of some cells."""
        match cells:
            case Apply(op=Op.INTERSECTION, arguments=[one, other]) if number <= MOST_COUNTED:
                reach, goal = (one, other) if var in one.free else (other, one)
            case _:
                raise _NotSetwise
        match reach:
            case Apply(op=Op.SPREAD, arguments=[steps, Apply(op=Op.BIT, arguments=[cell])], grid=grid) if cell is var:
                # Round a small torus, two steps can lead to one cell.
                if var in build.pack(steps, goal).free or not grid or any(grid.wraps):
                    raise _NotSetwise
            case _:
                raise _NotSetwise
        step = Var("step")

        def counted(so_far: Expr, hits: Expr) -> Expr:
            """`so_far` has a set for at least one, at least two and so on."""
            fewer = [self._all, *(build.item(so_far, at) for at in range(number))]
            return build.pack(
                *(build.union(fewer[at + 1], build.intersection(fewer[at], hits)) for at in range(number))
            )

        def onward(so_far: Expr) -> Expr:
            back = build.apply(Op.TURN, build.bit(step), 2)
            hits = build.apply(Op.SPREAD, back, build.intersection(self._sure(goal), grid.cells), grid=grid)
            return build.share(hits, lambda it: counted(so_far, it))

        if number <= 0:
            return self._all
        tally = build.fold_over(step, build.members(self._sure(steps)), build.pack(*[0] * number), onward, self.span)
        return build.item(tally, number - 1)
