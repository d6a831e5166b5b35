"""Writes expressions as Python. Each gives an expression that is safe to embed, after any lines that it needs."""

from _rulespec.engines.plain import geometry, move_generation
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.writer import Scope, Writer
from rulespec import limits
from rulespec.program import code
from rulespec.program.code import STATE, Const, Expr
from rulespec.program.operations import Op
from rulespec.program.slots import CURRENT_MOVE, LOOKING_AHEAD
from rulespec.stack import deep

LONGEST_EXPRESSION = 240
TEMPLATES = {
    Op.ADD: "({} + {})",
    Op.SUBTRACT: "({} - {})",
    Op.MULTIPLY: "({} * {})",
    Op.DIVIDE: "({} // {})",
    Op.REMAINDER: "({} % {})",
    Op.EQUAL: "({} == {})",
    Op.LESS: "({} < {})",
    Op.UNION: "({} | {})",
    Op.INTERSECTION: "({} & {})",
    Op.DIFFERENCE: "({} & ~{})",
    Op.BIT: "BITS[{}]",
    Op.COUNT: "({}).bit_count()",
    Op.ITEM: "{}[{}]",
}


@deep
def value(writer: Writer, expression: Expr, scope: Scope) -> str:
    text = _value(writer, expression, scope)
    return writer.named(text) if len(text) > LONGEST_EXPRESSION else text


def values(writer: Writer, expressions: tuple[Expr, ...], scope: Scope) -> str:
    """Writes the expressions, each followed by a comma."""
    return "".join(f"{value(writer, expression, scope)}, " for expression in expressions)


def test(writer: Writer, condition: Expr, scope: Scope) -> str:
    """Writes an expression of which only the truth matters."""
    if isinstance(condition, code.Apply) and condition.op is Op.ANY:
        condition = condition.arguments[0]
    return value(writer, condition, scope)


def _value(writer: Writer, expression: Expr, scope: Scope) -> str:
    module = writer.module
    match expression:
        case Const():
            return module.constant(expression.value)
        case code.Var():
            return writer.local(expression, scope)
        case code.Load(base=base, index=index):
            return f"{scope.state}[{base} + {value(writer, index, scope)}]" if index else f"{scope.state}[{base}]"
        case code.Apply():
            return _apply(writer, expression, scope)
        case code.Let():
            held = writer.named(value(writer, expression.value, scope))
            return value(writer, expression.body, scope.extended({expression.var: held}))
        case code.Call():
            writer.calls += 1
            arguments = values(writer, expression.arguments, scope)
            return f"{function(module, expression.function)}({scope.state}, {arguments})"
        case code.Fail():
            return f"fail({module.constant(expression)}, {values(writer, expression.values, scope)})"
        case code.Before():
            known = {var: writer.local(var, scope) for var in expression.free - {STATE}}
            return value(writer, expression.body, Scope(known, writer.named(f"{scope.state}[-{module.size}:]")))
        case code.CanMove():
            player = value(writer, expression.player, scope)
            state = scope.state
            if expression.is_within_a_move:
                state = f"[*{state}[:{CURRENT_MOVE}], {LOOKING_AHEAD}, *{state}[{CURRENT_MOVE + 1}:]]"
            return f"{move_generation.can_move(module, expression.moves)}({state}, {player})"
    if writer.is_too_deep:
        free = tuple(expression.free - {STATE})
        elsewhere = code.Function(free, expression, module.program.header)
        return value(writer, code.Call(elsewhere, free, expression.free), scope)
    if isinstance(expression, code.Select):
        return _select(writer, expression, scope)
    return _fold(writer, expression, scope) if isinstance(expression, code.Fold) else _ranked(writer, expression, scope)


def _apply(writer: Writer, operation: code.Apply, scope: Scope) -> str:
    op, arguments, grid = operation.op, operation.arguments, operation.grid
    if op in (Op.ANY, Op.NOT):
        condition = test(writer, arguments[0], scope)
        return f"(not {condition})" if op is Op.NOT else f"(True if {condition} else False)"
    if op is Op.PACK:
        return f"({values(writer, arguments, scope)})"
    if op is Op.SHIFT and isinstance(distance := arguments[1], Const):
        return f"({geometry.shifted(value(writer, arguments[0], scope), distance.value)})"
    if grid and op is not Op.BETWEEN and isinstance(arguments[0], Const):
        pattern, cells = arguments[0].value, arguments[1]
        if op is Op.FLOOD:
            start, through = value(writer, cells, scope), value(writer, arguments[2], scope)
            return geometry.flood_fill(writer, grid, pattern, start, through)
        if isinstance(cells, code.Apply) and cells.op is Op.BIT:
            return geometry.from_one_cell(writer, grid, pattern, value(writer, cells.arguments[0], scope))
        return geometry.from_cells(writer, grid, pattern, value(writer, cells, scope))
    if op not in TEMPLATES:
        return f"{op.name}({writer.module.constant(grid) + ', ' if grid else ''}{values(writer, arguments, scope)})"
    operands = [value(writer, argument, scope) for argument in arguments]
    if operation.span is None:
        return TEMPLATES[op].format(*operands)
    span, result = writer.module.constant(operation.span), writer.fresh()
    if op in (Op.DIVIDE, Op.REMAINDER):
        operands[1] = f"({operands[1]} or division_by_zero({span}))"
    fits = f"{limits.SMALLEST_NUMBER} <= ({result} := {TEMPLATES[op].format(*operands)}) <= {limits.LARGEST_NUMBER}"
    return f"({result} if {fits} else overflow({span}))"


def _select(writer: Writer, select: code.Select, scope: Scope) -> str:
    condition = test(writer, select.condition, scope)
    with writer.aside() as then_lines:
        then = value(writer, select.then, scope)
    with writer.aside() as otherwise_lines:
        otherwise = value(writer, select.otherwise, scope)
    if not then_lines and not otherwise_lines:
        return f"({then} if {condition} else {otherwise})"
    result = writer.fresh()
    for header, lines, branch in ((f"if {condition}", then_lines, then), ("else", otherwise_lines, otherwise)):
        with writer.block(header):
            writer.lines += lines
            writer.line(f"{result} = {branch}")
    return result


def _fold(writer: Writer, fold: code.Fold, scope: Scope) -> str:
    member, total = writer.fresh(), writer.fresh()
    writer.line(f"{total} = {value(writer, fold.start, scope)}")
    inner = scope.extended({fold.var: member, fold.total: total})
    with writer.block(f"for {member} in {value(writer, fold.sequence, scope)}"):
        writer.count_round(fold.span)
        writer.line(f"{total} = {value(writer, fold.step, inner)}")
        if fold.done:
            writer.line(f"if {test(writer, fold.done, inner)}: break")
    return total


def _ranked(writer: Writer, ranked: code.Ranked, scope: Scope) -> str:
    member, keyed = writer.fresh(), writer.fresh()
    writer.line(f"{keyed} = []")
    with writer.block(f"for {member} in {value(writer, ranked.sequence, scope)}"):
        writer.count_round(ranked.span)
        key = value(writer, ranked.key, scope.extended({ranked.var: member}))
        writer.line(f"{keyed}.append((-{key}, len({keyed}), {member}))")
    return writer.named(f"tuple([entry[2] for entry in sorted({keyed})])")


def function(module: Module, called: code.Function) -> str:
    """Names the Python function for a definition. It takes the state, then the arguments."""

    def write(name: str) -> str:
        writer = Writer(module)
        scope = Scope({parameter: writer.fresh() for parameter in called.parameters})
        result = value(writer, called.body, scope)
        # Definitions that each use the one before twice take as long as a loop.
        writer.count_round(called.span if writer.calls > 1 else None)
        writer.line(f"return {result}")
        return writer.source(name, "s", *scope.values())

    return module.function(called, write)
