"""Runs statements on all of a path's ways at once. Both sides of a branch are run, and their states merged."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence

from _rulespec.engines.symbolic.circuit import FALSE, TRUE, TooHard
from _rulespec.engines.symbolic.expressions import Encoding, Expressions, Failed
from _rulespec.engines.symbolic.states import Path
from _rulespec.engines.symbolic.values import Unsupported, Value
from rulespec.program import code, slots
from rulespec.program.code import Block, Expr, Statement, Var
from rulespec.program.operations import Op
from rulespec.stack import deep

Work = Callable[[Path], object]


class Statements:
    """Changes a path in place. Where the rules break down, refuse a step or report a false claim, the path ends.

    What has no encoding may be anything, so a path has every way that the rules have, and perhaps more.
    """

    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.circuit, self.values = encoding, encoding.circuit, encoding.values
        self.program, self.layout = encoding.program, encoding.layout

    def restrict(self, path: Path, literal: int) -> None:
        if literal != TRUE:
            path.taken, path.ways = self.circuit.both(path.taken, literal), ()

    def value(self, path: Path, expression: Expr) -> Value | None:
        """Works out an expression, and ends the ways in which that fails. Gives None if it has no encoding."""
        expressions = Expressions(self.encoding, path.state, path.began)
        try:
            value = expressions.value(expression, path.bound)
        except Failed:
            self.restrict(path, FALSE)
            return None
        except Unsupported:
            self.restrict(path, self.circuit.free())
            return None
        self.restrict(path, -self.circuit.any(expressions.failures))
        return value

    def test(self, path: Path, condition: Expr) -> int:
        value = self.value(path, condition)
        return self.circuit.free() if value is None else self.values.truth(value)

    def bind(self, path: Path, var: Var, value: Value | None) -> None:
        """A local that is not bound has no encoding."""
        path.ways = ()
        path.bound.pop(var, None)
        if value is not None:
            path.bound[var] = value

    def block(self, path: Path, block: Block) -> None:
        for statement in block:
            if path.taken != FALSE:
                self.statement(path, statement)

    @deep
    def statement(self, path: Path, statement: Statement) -> None:
        self.circuit.keep_time()
        match statement:
            case code.Assign():
                self.bind(path, statement.var, self.value(path, statement.value))
            case code.Store():
                self.store(path, statement)
            case code.If(then=then, otherwise=otherwise):
                condition = self.test(path, statement.condition)
                self.branch(path, condition, lambda p: self.block(p, then), lambda p: self.block(p, otherwise))
            case code.May(body=body):
                self.branch(path, self.circuit.free(), lambda p: self.block(p, body))
            case code.Loop():
                self.loop(path, statement)
            case code.Do():
                self.call(path, statement.procedure, [self.value(path, each) for each in statement.arguments])
            case code.Require():
                self.restrict(path, self.test(path, statement.condition))
            case code.Choose():
                self.pick(path, statement.var, self.value(path, statement.sequence))
            case code.Draw():
                last = code.Apply(Op.ADD, (statement.count, code.Const(-1)), None, None, statement.count.free)
                faces = code.Apply(Op.COUNTING, (code.Const(0), last), None, None, last.free)
                self.pick(path, statement.var, self.value(path, faces))
            case code.Remember():
                for slot in (slots.POSITIONS, slots.REPETITIONS):
                    path.state[slot], path.ways = self.layout.domains[slot].any_value(self.values), ()
                self.restrict(path, self.values.truth(path.state[slots.REPETITIONS]))
            case code.Emit(keyword="failed" | "refuse"):
                self.restrict(path, FALSE)
            case code.Turn():
                self.turn(path, statement)

    def turn(self, path: Path, turn: code.Turn) -> None:
        raise TooHard("a claim cannot play a turn")

    def loop(self, path: Path, loop: code.Loop) -> None:
        """Goes through each member of a `for`. Other loops are for a subclass."""
        sequence = self.value(path, loop.subject) if loop.var else None
        if sequence is None:
            raise Unsupported
        self.unroll(path, loop, self.values.sequence(sequence))

    def unroll(self, path: Path, loop: code.Loop, members: Sequence[tuple[int, Value]]) -> None:
        for is_member, member in members:

            def one_round(inner: Path, member: Value = member) -> None:
                assert loop.var
                self.bind(inner, loop.var, member)
                self.block(inner, loop.body)

            self.branch(path, is_member, one_round)

    def pick(self, path: Path, var: Var, sequence: Value | None) -> None:
        self.bind(path, var, None)
        if sequence is not None:
            with contextlib.suppress(Unsupported):
                path.bound[var], is_member = self.values.any_member(sequence)
                self.restrict(path, is_member)

    def call(self, path: Path, procedure: code.Procedure, arguments: Sequence[Value | None]) -> None:
        given = zip(procedure.parameters, arguments, strict=True)
        outer, path.bound = path.bound, {var: value for var, value in given if value is not None}
        self.block(path, procedure.body)
        path.bound = outer

    def store(self, path: Path, store: code.Store) -> None:
        value, target, domains = self.value(path, store.value), store.target, self.layout.domains
        index = self.value(path, target.index) if target.index else 0
        reach, path.ways = self.layout.reach(target), ()
        if index is None:
            index = self.values.any_member(range(len(reach)))[0]
        if value is None:
            value = domains[target.base].any_value(self.values)
        for offset, when in self.values.cases(index, range(len(reach))).items():
            path.state[reach[offset]] = self.values.select(when, value, path.state[reach[offset]])

    def branch(self, path: Path, condition: int, then: Work, otherwise: Work = lambda path: None) -> None:
        if abs(condition) == TRUE or path.taken == FALSE:
            (then if condition == TRUE else otherwise)(path)
            return
        sides = [path.fork(self.circuit.both(path.taken, literal)) for literal in (condition, -condition)]
        entered = [side.taken for side in sides]
        for side, work in zip(sides, (then, otherwise), strict=True):
            side.ways = ()
            work(side)
        taken = path.taken
        self.merge(path, condition, *sides)
        if entered == [side.taken for side in sides]:
            path.taken = taken

    def merge(self, path: Path, condition: int, one: Path, other: Path) -> None:
        """Makes `path` stand for the ways of both. The condition holds in those of the one, and in no other."""
        path.taken, path.ways = self.circuit.either(one.taken, other.taken), ()
        if FALSE in (one.taken, other.taken):
            one = other = other if one.taken == FALSE else one
        select = self.values.select
        path.state = [a if a is b else select(condition, a, b) for a, b in zip(one.state, other.state, strict=True)]
        path.began = one.began if one.began is other.began else None
        path.anchor = one.anchor if one.anchor is other.anchor or other.anchor is path.anchor else other.anchor
        bound, path.bound = (one.bound, other.bound), {}
        for var in (var for var in bound[0] if var in bound[1]):
            with contextlib.suppress(Unsupported):
                path.bound[var] = select(condition, bound[0][var], bound[1][var])
