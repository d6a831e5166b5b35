"""Checks blocks, locals and control. Choices, effects and an example's own statements have modules of their own."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import assert_never

import attrs

from rulespec.builtins.registry import Place
from rulespec.checking import (
    choices,
    effects,
    examples,
    expressions,
    names,
    noting,
    placing,
    routines,
    together,
    tracing,
)
from rulespec.checking.context import NOBODY, Context, Local
from rulespec.checking.operators import decided
from rulespec.diagnostics import Span
from rulespec.errors import already_reported, each, mistake
from rulespec.lowering import breaks, values
from rulespec.lowering import expressions as build
from rulespec.lowering.stacks import loop_guard
from rulespec.lowering.statements import held, when
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import Block, Const, Expr, Mark, Statement, Traits, Var
from rulespec.program.probes import Probe
from rulespec.program.types import CELL, EMPTY, KIND, NOTHING, NUMBER, PATH, PLAYER, RANGE, SINGLES, TRUTH, ZONE
from rulespec.stack import deep
from rulespec.syntax import tree


def check_block(context: Context, block: tree.Block) -> Block:
    inner = context.inner()
    return tuple(lowered for statement in block for lowered in check_statement(inner, statement))


@deep
def check_statement(context: Context, statement: tree.Statement) -> Block:
    """Lowers a statement, reports its mistakes, and adds any local that it binds to the context."""
    checker, levels = context.checker, int(isinstance(statement, tree.Compound | tree.Do))
    with checker.report.collecting():
        try:
            checker.descend(statement.span, levels)
            lowered = tuple(_lowered(context, statement))
        finally:
            checker.depth -= levels
        if context.open_givens and code.traits_of(*lowered) & Traits.CLOSES_STEP:
            context.open_givens.clear()
        return tracing.with_probes(context, statement, lowered) if checker.traced else lowered
    if isinstance(statement, tree.Binding):
        context.locals[statement.name.text] = Local(None, NOBODY, statement.name.span)
    return ()


def _lowered(context: Context, statement: tree.Statement) -> Iterable[Statement]:
    match statement:
        case tree.Let():
            return _let(context, statement)
        case tree.Choose():
            return choices.choose(context, statement)
        case tree.Roll():
            return effects.roll(context, statement)
        case tree.Set():
            return _set(context, statement.target, statement.value)
        case tree.Require():
            return _require(context, statement)
        case tree.Prefer():
            return effects.prefer(context, statement)
        case tree.Seldom():
            return effects.seldom(context, statement)
        case tree.New():
            return [Mark.SEAM]
        case tree.Break():
            if context.is_left is None:
                raise mistake(statement.span, "this `break` is in no `while` or `for` of its own rule")
            return [breaks.leave(context.is_left)]
        case tree.Do():
            return routines.do(context, statement.rule)
        case tree.Say():
            return [_say(context, statement)]
        case tree.Tell():
            listeners = values.as_players(expressions.check(context, statement.listeners, "player"))
            line = _say(context, statement)
            return [attrs.evolve(line, values=(*line.values, listeners), is_private=True)]
        case tree.Refuse():
            if context.place not in (Place.POSITION, Place.UNUSED):
                raise context.misplaced(statement.span, "refuse", "it belongs in `position`; a move says `require`")
            return [code.Emit("refuse", statement.span, *expressions.template(context, statement.text))]
        case tree.Turn():
            return _turn(context, statement)
        case tree.Place():
            return placing.place(context, statement)
        case tree.Effect():
            return effects.check(context, statement)
        case tree.Seed() | tree.Expect() | tree.Script():
            return examples.check(context, statement)
        case tree.If():
            otherwise = partial(check_block, block=statement.otherwise)
            return conditional(context, statement.condition, statement.body, otherwise, statement.span)
        case tree.While():
            return _while(context, statement)
        case tree.For():
            return _for(context, statement)
        case tree.As():
            return _as(context, statement)
        case tree.May():
            return choices.may(context, statement)
        case _:
            assert_never(statement)


def note_locals(context: Context, block: tree.Block) -> None:
    """Records which names the block binds and sets, before any of it is checked."""
    for statement in tree.walk(block):
        if isinstance(statement, tree.Binding | tree.For):
            context.bound_somewhere.add(statement.name.text)
        elif isinstance(statement, tree.Set) and isinstance(statement.target, tree.Name):
            context.assignments.setdefault(statement.target.text, []).append(statement.value)


def bind(context: Context, name: tree.Name, value: Value, into: list[Statement], given: Local | None = None) -> Local:
    """Makes a local of a value that cannot change by itself. One that is `set` anywhere gets a copy of its own."""
    names.refuse_cell_name(context.checker, name)
    assignments = context.assignments.get(name.text)
    if assignments:
        all_ranges = all(isinstance(new, tree.Operation) and new.operator == ".." for new in assignments)
        if value.type == ZONE or (value.type == RANGE and not all_ranges):
            value = values.as_mask(value)
        copy = Var(name.text)
        into.append(code.Assign(copy, value.code))
        value = attrs.evolve(value, code=copy)
    local = context.locals[name.text] = Local(value.type, value.code, name.span, given, context.depth)
    return local


def reading_givens(context: Context) -> tuple[Context, list[tuple[Local, Span]]]:
    reads: list[tuple[Local, Span]] = []
    return attrs.evolve(context, given_reads=reads), reads


def _let(context: Context, statement: tree.Let) -> list[Statement]:
    reader, reads = reading_givens(context)
    value = expressions.check(reader, statement.value)
    if value.type == PATH:
        raise mistake(value.span, "a local cannot hold a path pattern", "apply it with `of`, or declare a `pattern`")
    block: list[Statement] = []
    context.checker.lets.append(statement.name)
    fixed = attrs.evolve(value, code=held(value.code, block, statement.name.text))
    bind(context, statement.name, fixed, block, reads[0][0] if reads else None)
    return block


def _say(context: Context, statement: tree.Say | tree.Tell) -> code.Emit:
    (wording, said), rolls = expressions.template(context, statement.text), context.checker.dice
    dice = {rolls[value]: index for index, value in enumerate(said) if value in rolls}
    return code.Emit("say", statement.span, wording, said, tuple(dice.items()))


def _set(context: Context, target: tree.Expression, expression: tree.Expression) -> list[Statement]:
    if not (isinstance(target, tree.Name) and target.text in context.locals):
        return effects.set_state(context, target, expression)
    local = context.locals[target.text]
    value = expressions.check(context, expression)
    if local.given:
        raise mistake(target.span, f"`{target.text}` comes from a `given`, and cannot be changed")
    if local.type is None or not isinstance(local.code, Var):
        raise already_reported()
    if local.type == NOTHING and value.type.kind in SINGLES:
        local.type = value.type
    elif local.type == KIND:
        value = values.as_kind(value)
    elif local.type == EMPTY and value.type != PATH:
        local.type = values.as_mask(value).type
    if not values.fits(value.type, local.type):
        message = f"this is {value.type}, but `{target.text}` started as {local.type} and keeps that type"
        hint = values.wrong_type(value, local.type).diagnostics[0].hint
        raise mistake(value.span, message, hint, [(local.span, "it starts here")])
    return [code.Assign(local.code, values.convert(value, local.type))]


def _require(context: Context, statement: tree.Require) -> Block:
    if context.place is Place.SETUP:
        raise context.misplaced(statement.span, "require", "it refuses a step, and there is none here")
    if context.place is Place.POSITION:
        raise context.misplaced(statement.span, "require", 'it refuses a step; write `if not ...: refuse "why"`')
    condition = expressions.typed(reading_givens(context)[0], statement.condition, TRUTH)
    return () if decided(condition, True) else (code.Require(noting.requirement(context, condition), statement.span),)


def _heading(context: Context, work_out: Callable[[], Expr]) -> Expr:
    """Checks the expression that opens a block. After a mistake in it the block is still checked."""
    with context.checker.report.collecting():
        return work_out()
    return Var("mistake")


def conditional(
    context: Context, test: tree.Expression, body: tree.Block, otherwise: Callable[[Context], Block], span: Span
) -> Block:
    condition = _heading(context, lambda: expressions.typed(context, test, TRUTH))

    def branch(off_if: bool) -> Context:
        return attrs.evolve(context.switched_off(decided(condition, off_if)), open_givens=set(context.open_givens))

    yes, no = context.checker.probe(Probe.YES, span), context.checker.probe(Probe.NO, span)
    return when(condition, yes + check_block(branch(False), body), no + otherwise(branch(True)), span)


def _while(context: Context, statement: tree.While) -> Block:
    condition = _heading(context, lambda: expressions.typed(context, statement.condition, TRUTH))
    never = decided(condition, False)
    body = context.checker.probe(Probe.ROUND, statement.span)
    is_left = Var("is left")
    body += check_block(attrs.evolve(context.switched_off(never), is_left=is_left).inner(deeper=True), statement.body)
    return () if never else breaks.breakable(code.Loop(None, condition, body, statement.span), is_left)


def _for(context: Context, statement: tree.For) -> Block:
    name = statement.name
    inner = context.inner()
    inner.locals[name.text] = Local(None, NOBODY, name.span)
    var, sequence, before, opening = Var(name.text), build.pack(), list[Statement](), list[Statement]()
    with context.checker.report.collecting():
        inner, var, sequence = expressions.bind_member(context, name, statement.source)
        if statement.order:
            key = expressions.typed(inner, statement.order, NUMBER)
            sequence = code.Ranked(var, sequence, key, statement.span, sequence.free | (key.free - var.free))
        member = expressions.check(inner, name)
        if context.components.stacks and member.type == CELL and var.certain and not isinstance(sequence, Const):
            before, guard = loop_guard(context.components.stacks, var, statement.source.span)
            opening += guard
        bind(inner, name, member, opening)
    never = isinstance(sequence, Const) and not sequence.value
    body = context.checker.probe(Probe.ROUND, statement.span)
    is_left = Var("is left")
    body += check_block(attrs.evolve(inner.switched_off(never), is_left=is_left).inner(deeper=True), statement.body)
    loop = code.Loop(var, sequence, (*opening, *body), statement.span)
    return () if never else (*before, *breaks.breakable(loop, is_left))


def _as(context: Context, statement: tree.As) -> Block:
    me = Var("me", certain=True)
    player = _heading(context, lambda: expressions.definite(context, statement.player, PLAYER))
    body = check_block(attrs.evolve(context, me=me, inside_as=True).inner(deeper=True), statement.body)
    return Mark.SEAM, code.Assign(me, player), *body, Mark.SEAM


def _turn(context: Context, statement: tree.Turn) -> Block:
    checker = context.checker
    if context.place not in (Place.PLAY, Place.UNUSED) or context.inside_as:
        where = "inside `as`" if context.place is Place.PLAY else ""
        raise context.misplaced(statement.span, "turn", "it belongs in `play`; `next` says who is to move", where)
    statement = together.as_meant(checker, statement)
    moves = each(statement.moves, lambda name: names.move_number(checker, name))
    if not moves:
        checker.used |= set(checker.spec.namespaces["move"].values())
    if not checker.move_names:
        raise mistake(statement.span, "a turn plays a move, and this game declares none", "add `move name:`")
    turn = code.Turn(tuple(sorted(set(moves)) or range(len(checker.move_names))), statement.span)
    if statement.is_together:
        return together.turn(checker, turn, routines.before_turn(context))
    return *routines.before_turn(context), turn
