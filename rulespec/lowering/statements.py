"""Constructors for statements."""

from collections.abc import Callable, Iterable

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import Operand
from rulespec.program import code
from rulespec.program.code import Block, Const, Expr, Statement, Var
from rulespec.program.components import Components

Code = Iterable[Statement]


def procedure(
    name: str, parameters: Iterable[Var], body: Code, span: Span | None = None, is_planned: bool = False
) -> code.Procedure:
    block = tuple(body)
    return code.Procedure(name, tuple(parameters), block, code.traits_of(*block), span, is_planned)


def store(slot: int, value: Operand, index: Operand = 0) -> code.Store:
    return code.Store(build.load(slot, index), build.lift(value))


def include(slot: int, cells: Operand, index: Operand = 0) -> code.Store:
    return store(slot, build.union(build.load(slot, index), cells), index)


def exclude(slot: int, cells: Operand, index: Operand = 0) -> code.Store:
    return store(slot, build.difference(build.load(slot, index), cells), index)


def when(condition: Expr, then: Code, otherwise: Code = (), span: Span | None = None) -> Block:
    if isinstance(condition, Const):
        return tuple(then if condition.value else otherwise)
    return (code.If(condition, tuple(then), tuple(otherwise), span),)


def ensure(condition: Expr, failure: Expr) -> Block:
    return when(condition, (), [code.Assign(Var("failure"), failure)])


def handling(components: Components, what: code.Handled, *values: Operand, span: Span | None = None) -> Block:
    return () if components.unseen is None else (code.Handling(what, tuple(map(build.lift, values)), span),)


def for_each(cells: Expr, body: Callable[[Var], Code]) -> Block:
    cell = Var("cell")
    block = tuple(body(cell))
    return (code.Loop(cell, build.members(cells), block),) if block else ()


def held(value: Expr, into: list[Statement], name: str = "held") -> Expr:
    """Keeps the value as it is now in a local, whatever later statements change."""
    if isinstance(value, Const):
        return value
    var = Var(name, certain=build.is_const(build.is_nothing(value), False))
    into.append(code.Assign(var, value))
    return var
