"""Statements that change the state."""

from collections.abc import Callable

from rulespec.builtins import BUILTINS, MEMBERS
from rulespec.builtins.registry import Place
from rulespec.checking import expressions, fields, names, references, statements
from rulespec.checking.context import Context
from rulespec.checking.placing import first_empty, place
from rulespec.checking.reporting import each
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.outcomes import next_in_play
from rulespec.lowering.statements import ensure, held, include, store
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import Expr, Mark, Statement, Var
from rulespec.program.components import FILLED, MOVER, NEXT_MOVER, PREFERENCE, RETIRED
from rulespec.program.operations import Op
from rulespec.program.types import CELL, CELLS, NUMBER, PLAYER, ZONE, Type
from rulespec.syntax import tree

Out = list[Statement]


def check(context: Context, statement: tree.Statement) -> Out:
    block: Out = [Mark.EFFECT]
    EFFECTS[statement.keyword](context, statement, block)
    return block


def _operands(context: Context, statement: tree.Statement, out: Out, *wanted: Type) -> list[Expr]:
    """Each worked out before anything changes. A cell must not be `nothing`."""

    def operand(pair: tuple[tree.Expression, Type]) -> Expr:
        return (expressions.definite if pair[1] == CELL else expressions.typed)(context, *pair)

    return [held(value, out) for value in each(zip(statement.operands, wanted, strict=False), operand)]


def _set(context: Context, statement: tree.Statement, out: Out) -> None:
    target, expression = statement.operands
    if isinstance(target, tree.Member):
        _set_attribute(context, target, expression, out)
        return
    name, arguments = (target.function, target.arguments) if isinstance(target, tree.Call) else (target, None)
    if not isinstance(name, tree.Name):
        raise mistake(target.span, "only a var, a local or an attribute of a piece can be set")
    entry = names.declared(context.checker, name)
    if entry is None and name.text not in BUILTINS:
        error = names.unknown(context, name, "var or local").diagnostics[0]
        raise mistake(name.span, error.message, error.hint or f"declare it first: `var {name.text} = ...`", error.notes)
    if entry is None or entry.keyword != "var":
        what = "built in" if entry is None else f"declared with `{entry.definition.declaration.keyword}`"
        raise mistake(name.span, f"`{name.text}` is {what}, so it cannot be set", "only a `var` or a local can")
    field = fields.variable(context.checker, entry, name.span)
    value = fields.storable(context.checker, field, expressions.check(context, expression))
    out.append(code.Store(references.variable_slot(context, field, name, arguments), value))


def _set_attribute(context: Context, target: tree.Member, expression: tree.Expression, out: Out) -> None:
    name = target.name
    if name.text in MEMBERS and name.text not in context.components.attributes:
        hint = "write `convert CELLS to PLAYER`" if name.text == "owner" else "write `move a -> b`"
        raise mistake(name.span, f"`{name.text}` cannot be set", hint)
    expressions.check_all(context, (target, expression))
    field = references.attribute(context, name)
    cell = held(expressions.definite(context, target.subject, CELL), out)
    holds, failure = references.attribute_check(context, field, cell, target.span)
    out += ensure(holds, failure)
    value = expressions.check(context, expression)
    value = Value(field.type, held(values.convert(value, field.type), out), value.span)
    stored = value.code
    for kind in context.components.kinds.values():
        if name.text in kind.attributes and kind.attributes[name.text].domain is not None:
            checked = fields.storable(context.checker, kind.attributes[name.text], value)
            stored = build.select(build.has(build.load(kind.slot), cell), checked, stored)
    out.append(store(field.slot, stored, cell))


def _move(context: Context, statement: tree.Statement, out: Out) -> None:
    def cell(value: Value) -> Expr:
        if value is target and value.type == ZONE:
            return first_empty(value, statement.span)
        return build.something(values.convert(value, CELL), value.span, "a cell")

    source, target = expressions.check_all(context, statement.operands)
    origin, destination = (held(place, out) for place in each((source, target), cell))
    absent = build.fail(statement.span, "there is no piece to move: ", (CELL, origin), " is empty")
    out += ensure(build.has(build.load(FILLED), origin), absent)
    out += context.checker.pieces.carry(origin, destination)


def _deal(context: Context, statement: tree.Statement, out: Out) -> None:
    count, source, target = _operands(context, statement, out, NUMBER, ZONE, ZONE)
    _, source_span, target_span = (operand.span for operand in statement.operands)
    out += ensure(
        build.negate(build.less(count, 0)), build.fail(statement.span, "cannot deal ", (NUMBER, count), " pieces")
    )
    one: Out = []
    waiting = held(build.intersection(build.item(source, 0), build.load(FILLED)), one)
    one += ensure(
        build.some(waiting), build.fail(statement.span, f"`{source_span.text}` is empty: nothing is left to deal")
    )
    slot = held(first_empty(Value(ZONE, target, target_span), statement.span), one)
    one.append(context.checker.pieces.swap(build.apply(Op.HIGHEST, waiting), slot))
    out.append(code.Loop(Var("dealt"), build.apply(Op.COUNTING, 1, count), tuple(one), statement.span))


def _swap(context: Context, statement: tree.Statement, out: Out) -> None:
    out.append(context.checker.pieces.swap(*_operands(context, statement, out, CELL, CELL)))


def _remove(context: Context, statement: tree.Statement, out: Out) -> None:
    out += context.checker.pieces.remove(*_operands(context, statement, out, CELLS))


def _convert(context: Context, statement: tree.Statement, out: Out) -> None:
    cells, *player = _operands(context, statement, out, CELLS, PLAYER)
    out += context.checker.pieces.convert(cells, player[0] if player else context.me)


def _hide(context: Context, statement: tree.Statement, out: Out) -> None:
    out += context.checker.pieces.hide(*_operands(context, statement, out, CELLS))


def _reveal(context: Context, statement: tree.Statement, out: Out) -> None:
    out += context.checker.pieces.reveal(*_operands(context, statement, out, CELLS))


def _show(context: Context, statement: tree.Statement, out: Out) -> None:
    cells, player = _operands(context, statement, out, CELLS, PLAYER)
    out += context.checker.pieces.show(
        cells, held(build.something(player, statement.operands[1].span, "a player"), out)
    )


def _chance(context: Context, statement: tree.Statement, out: Out) -> None:
    if context.is_planned:
        hint = "looking ahead would foretell its outcome"
        raise context.misplaced(statement.span, statement.keyword, hint, "in a planned move")
    context.checker.chance_in_play |= context.place in (Place.PLAY, Place.MOVE) and not context.dead
    out.append(Mark.CHANCE)


def _shuffle(context: Context, statement: tree.Statement, out: Out) -> None:
    _chance(context, statement, out)
    out += context.checker.pieces.shuffle(_operands(context, statement, out, CELLS)[0], statement.span)


def _roll(context: Context, statement: tree.Statement, out: Out) -> None:
    assert statement.name
    _chance(context, statement, out)
    sequence, type = statements.members_of_set(context, statement)
    faces = held(sequence, out)
    out += ensure(build.some(faces), build.fail(statement.span, "there is nothing to `roll`: the set is empty"))
    index = Var("index")
    out.append(code.Draw(index, build.apply(Op.LENGTH, faces)))
    rolled = held(build.item(faces, index), out, statement.name.text)
    statements.bind(context, statement.name, values.member_value(type, rolled, statement.name.span), out)


def _next(context: Context, statement: tree.Statement, out: Out) -> None:
    player = expressions.definite(context, statement.operands[0], PLAYER)
    if context.place is Place.MOVE:
        out.append(store(NEXT_MOVER, player))
    else:
        out.append(store(MOVER, next_in_play(context.components, held(player, out), 0)))


def _retire(context: Context, statement: tree.Statement, out: Out) -> None:
    out.append(include(RETIRED, build.bit(expressions.definite(context, statement.operands[0], PLAYER))))
    if context.place is not Place.MOVE:
        out.append(store(MOVER, next_in_play(context.components, build.load(MOVER), 0)))


def _prefer(context: Context, statement: tree.Statement, out: Out) -> None:
    if not context.is_planned and context.place is not Place.UNUSED:
        raise context.misplaced(statement.span, "prefer", "write `planned move`", "outside a planned move")
    context.checker.prefers = True
    worth = expressions.typed(context, statement.operands[0], NUMBER)
    out.append(store(PREFERENCE, build.apply(Op.ADD, build.load(PREFERENCE), worth, span=statement.span)))


EFFECTS: dict[str, Callable[[Context, tree.Statement, Out], None]] = {
    "set": _set,
    "place at": place,
    "place in": place,
    "move": _move,
    "deal": _deal,
    "swap": _swap,
    "remove": _remove,
    "convert": _convert,
    "hide": _hide,
    "reveal": _reveal,
    "show": _show,
    "shuffle": _shuffle,
    "roll": _roll,
    "next": _next,
    "retire": _retire,
    "prefer": _prefer,
}
