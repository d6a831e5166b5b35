"""Calls of built-ins and of `let`s. A `let` is worked out once for each set of argument types and constants."""

from collections.abc import Hashable

import attrs

from rulespec.builtins import BUILTINS, REDUCERS
from rulespec.builtins.registry import ANYTHING, LINKS, LOOKING, MOVE, TEXT, Builtin, Comprehension, Loop, Place
from rulespec.checking import expressions, links, names, noting, operators
from rulespec.checking.context import NOBODY, Checker, Context, Local
from rulespec.diagnostics import Span, counted
from rulespec.errors import already_reported, each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.values import Value
from rulespec.program import code, schema
from rulespec.program.code import ORIGIN, Const, Expr, Var
from rulespec.program.components import Components
from rulespec.program.grid import Grid
from rulespec.program.types import CELLS, EMPTY, NUMBER, PATH, PLAYERS, STEPS, TRUTH, Type
from rulespec.syntax import tree
from rulespec.variants import Definition


@attrs.define(eq=False, repr=False)
class Use:
    """A built-in's window on the place where it is used."""

    context: Context
    span: Span

    @property
    def components(self) -> Components:
        players = self.context.checker.spec.single("players")
        self.context.checker.report.reads(players.declaration.span if players else None)
        if not self.context.components.players:
            raise mistake(self.span, "the number of players depends on this, so it cannot use the players")
        return self.context.components

    @property
    def grid(self) -> Grid:
        return self.context.grid(self.span)

    @property
    def me(self) -> Expr:
        return self.context.me

    def refuse(self, message: str, hint: str = "") -> None:
        self.context.refuse(self.span, message, hint)

    def score_of(self, player: Expr) -> Expr:
        score = self.context.checker.spec.single("score")
        if score is None:
            raise mistake(self.span, "this game declares no `score`")
        return formula(self.context.checker.context(Place.END, player), score, 0, [], self.span).code

    def teams(self) -> list[Expr]:
        if not self.components.has_teams:
            raise mistake(self.span, "this game declares no `teams`", "add a line like `teams {ann, cy}, {bob, di}`")
        return teams(self.context.checker, self.span)

    def is_within_a_move(self) -> bool:
        return self.context.place is Place.MOVE

    def ordinary_moves(self) -> tuple[int, ...]:
        moves = self.context.checker.spec.namespaces["move"].values()
        return tuple(index for index, move in enumerate(moves) if priority_of(move) != "fallback")

    def note_that_turns_are_read(self) -> None:
        changes_play = self.context.place not in (Place.INVARIANT, Place.FINAL, Place.EXAMPLE, Place.UNUSED, *LOOKING)
        self.context.checker.reads_turns |= changes_play and not self.context.dead

    def keep_positions(self, use: schema.Use) -> None:
        if self.context.place in LOOKING:
            raise self.context.misplaced(self.span, self.span.text, "players are not shown the game's past")
        if not self.context.dead and self.context.place is not Place.UNUSED:
            self.context.checker.kept_positions.add(use)


def teams(checker: Checker, use: Span | None = None) -> list[Expr]:
    """Gives the mask of each team."""
    definition = checker.spec.single("teams")
    if definition is None or not isinstance(declaration := definition.declaration, tree.Formula):
        return []
    context, terms = checker.context(Place.END), range(len(declaration.terms))
    masks = [formula(context, definition, term, [], use or declaration.span).code for term in terms]
    if any(NOBODY in mask.free for mask in masks):
        raise mistake(declaration.span, "the teams are the same for everybody, so they cannot depend on `me`")
    return masks


def priority_of(move: Definition) -> str:
    parts = [part.declaration for part in move.parts() if isinstance(part.declaration, tree.Routine)]
    return next((part.priority for part in reversed(parts) if part.priority), "")


def builtin(context: Context, name: tree.Name, given: tuple[tree.Expression, ...] | None, span: Span) -> Value:
    arguments = given or ()
    entry = BUILTINS.get(name.text)
    operands: list[object]
    only = arguments[0] if len(arguments) == 1 else None
    if name.text in REDUCERS and isinstance(only, tree.Generator) and only.value:
        entry, operands = REDUCERS[name.text], [expressions.comprehension(context, only)]
    elif name.text in ("sum", "product", "min", "max") and only:
        entry, operands = REDUCERS[name.text], [_each_member(expressions.check(context, only))]
    elif entry and entry.accepts(len(arguments)) and (entry.parameters or given is None):
        if context.place not in entry.places:
            raise context.misplaced(name.span, name.text, "" if context.place in LOOKING else entry.advice)
        operands = _operands(context, entry, arguments)
    else:
        forms = " or ".join(f"`{table[name.text].form}`" for table in (BUILTINS, REDUCERS) if name.text in table)
        how = "without arguments" if given is None else f"with {counted(len(arguments), 'argument')}"
        hint = _instead_of_arguments(name.text, entry.result) if entry and given and not entry.parameters else ""
        raise mistake(span, f"`{name.text}` cannot be used {how}", hint or f"write {forms}")
    value = lowered(context, entry, operands, span)
    if value.picks and span is not context.choosing_from:
        raise mistake(
            span,
            f"`{name.text}` gives many sets, so only `choose` can take it",
            f"write `choose cells in {name.text}(...)`",
        )
    return value


def _instead_of_arguments(name: str, type: Type) -> str:
    """Says how to get what `mine(opponent)` or `empty(c)` is after. The bare name would mean something else."""
    if f"{name}s" in BUILTINS:
        return f"for the cells of a numbered {name}, write `{name}s(N)`; `{name} of CELLS` is where the pattern leads"
    if type == STEPS:
        return f"`{name} of CELLS` is where it leads, and `line({name}, N)` goes N times as far"
    if type == CELLS:
        return f"`CELL in {name}` tests a cell, and `{name} as PLAYER` is what it means to that player"
    return f"it takes none; `{name} as PLAYER` is what it means to that player"


def lowered(context: Context, entry: Builtin, operands: list[object], span: Span) -> Value:
    result = entry.lower(Use(context, span), *operands)
    return result if isinstance(result, Value) else Value(entry.result, result, span)


def _each_member(whole: Value) -> Comprehension:
    """Reads `sum(S)` as `sum(x for x in S)`."""
    sequence, type = values.walk(whole)
    if type != NUMBER and whole.type != EMPTY:
        raise values.wrong_type(whole, "a set or list of numbers")
    var = Var("member")
    member = Value(NUMBER, var, whole.span)
    return Comprehension([Loop(var, sequence, build.ONE)], member, member)


def _operands(context: Context, entry: Builtin, arguments: tuple[tree.Expression, ...]) -> list[object]:
    def operand(position: int) -> object:
        wanted, argument = entry.parameters[min(position, len(entry.parameters) - 1)], arguments[position]
        if wanted == MOVE:
            return names.move_number(context.checker, argument)
        if wanted == LINKS:
            return links.chains(context, argument)
        if wanted == TEXT:
            if not isinstance(argument, tree.Text):
                raise mistake(argument.span, "text in double quotes is needed here", f"write `{entry.form}`")
            return argument.value
        if wanted == ANYTHING:
            return expressions.check(context, argument)
        return expressions.typed(context, argument, wanted)

    return each(range(len(arguments)), operand)


def inherited(context: Context, arguments: tuple[tree.Expression, ...] | None, span: Span) -> Value:
    if context.inherited is None:
        raise mistake(span, "`inherited` means something only inside a `replace`")
    old, term, parameters = context.inherited
    if isinstance(old.declaration, tree.Routine):
        raise mistake(span, f"the old {old.declaration.keyword} has no value", "run it with `do inherited`")
    passed = passed_on(context, parameters, span) if arguments is None else expressions.check_all(context, arguments)
    return formula(context, old, term, passed, span)


def passed_on(context: Context, parameters: list[Local], span: Span) -> list[Value]:
    if any(parameter.type is None for parameter in parameters):
        raise already_reported()
    return [Value(parameter.type, parameter.code, span) for parameter in parameters if parameter.type]


def check_count(declaration: tree.Formula | tree.Routine, arguments: list[Value], span: Span) -> None:
    expected, name = declaration.parameters, declaration.name.text
    if len(arguments) != len(expected):
        message = f"`{name}` takes {counted(len(expected), 'argument')}, but is given {len(arguments)}"
        form = f"{name}({', '.join(parameter.text for parameter in expected)})"
        other = "run it under `as PLAYER:`" if isinstance(declaration, tree.Routine) else f"write `{name} as PLAYER`"
        hint = f"write `{form}`" if expected else f"declare its parameters; or for another player, {other}"
        raise mistake(span, message, hint, [(declaration.name.span, "it is declared here")])


def variety_of(context: Context, arguments: list[Value]) -> Hashable:
    constants = tuple((a.type, a.code.value if isinstance(a.code, Const) else None) for a in arguments)
    return context.place, context.dead, constants


def bind_parameters(context: Context, parameters: tuple[tree.Name, ...], arguments: list[Local]) -> None:
    firsts: dict[str, tree.Name] = {}
    for name, argument in zip(parameters, arguments, strict=False):
        with context.checker.report.collecting():
            context.locals[name.text] = argument
            names.refuse_cell_name(context.checker, name)
            if firsts.setdefault(name.text, name) is not name:
                raise mistake(name.span, f"there are two parameters called `{name.text}`")


def stand_ins(arguments: list[Value]) -> tuple[list[Local], dict[Var, Expr]]:
    """Makes a local for each argument, and says what to pass. Constants and path patterns are written in instead."""
    parameters, passed = [], {}
    for argument in arguments:
        stand_in = argument.code
        if not isinstance(stand_in, Const) and argument.type != PATH:
            passed[stand_in := Var("parameter")] = argument.code
        parameters.append(Local(argument.type, stand_in, argument.span))
    return parameters, passed


def formula(context: Context, definition: Definition, term: int, arguments: list[Value], span: Span) -> Value:
    checker, declaration = context.checker, definition.declaration
    checker.used.add(definition)
    if not isinstance(declaration, tree.Formula):
        raise already_reported()
    check_count(declaration, arguments, span)
    if term >= len(declaration.terms):
        raise mistake(span, f"the old score has only {counted(len(declaration.terms), 'term')}")
    parameters, passed = stand_ins(arguments)

    def work_out(me: Expr) -> Value:
        with checker.called_at(span, declaration.name.text, arguments), checker.report.collecting():
            return formula_body(checker.context(context.place, me, context.dead), definition, term, parameters)
        raise already_reported()

    if any(argument.type == PATH for argument in arguments):
        with checker.entering(definition, span):
            value = work_out(context.me)
        body = value.code
        for parameter, argument in passed.items():
            body = build.let(parameter, argument, body)
        return Value(value.type, body, span)

    def as_function() -> tuple[Type, code.Function, list[Var]]:
        me = NOBODY if context.me is NOBODY else Var("me", certain=True)
        value = work_out(me)
        implicit = [var for var in (me, ORIGIN) if var in value.code.free]
        return value.type, code.Function((*implicit, *passed), value.code, declaration.name.span), implicit

    type, function, implicit = checker.once(definition, (term, variety_of(context, arguments)), span, as_function)
    leading = [ORIGIN if var is ORIGIN else context.me for var in implicit]
    return Value(type, build.call(function, *leading, *passed.values()), span)


def _noted(context: Context, declaration: tree.Formula, value: Value) -> Value:
    """Has a replacement compared with what it replaces, where the two can be."""
    if context.place in noting.IN_PLAY and not context.dead and value.type != PATH and declaration.keyword != "hint":
        with context.checker.leniently():
            old = values.convert(inherited(context, None, declaration.name.span), value.type)
            return Value(value.type, noting.replacement(context, declaration, value.code, old), value.span)
    return value


def formula_body(context: Context, definition: Definition, term: int, parameters: list[Local]) -> Value:
    declaration = definition.declaration
    assert isinstance(declaration, tree.Formula)
    bind_parameters(context, declaration.parameters, parameters)
    context.inherited = (definition.previous, term, parameters) if definition.previous else None
    expression = declaration.terms[term]

    def own(inner: Context, noun: str = "") -> Value:
        if declaration.origin is None:
            return expressions.check(inner, expression, noun)
        inner = inner.inner()
        bind_parameters(
            inner, (declaration.origin,), [Local(CELLS, origins := Var("origins"), declaration.origin.span)]
        )
        return Value(PATH, build.let(origins, ORIGIN, expressions.typed(inner, expression, CELLS)), expression.span)

    if declaration.condition and definition.previous:
        condition = expressions.typed(context, declaration.condition, TRUTH)
        old = inherited(context.switched_off(operators.decided(condition, True)), None, declaration.name.span)
        new = own(context.switched_off(operators.decided(condition, False)))
        value = Value(*operators.choose_between(context, build.negate(condition), old, new), new.span)
    else:
        value = own(context, "pattern" if declaration.keyword == "pattern" else "")
    if context.checker.noted and definition.previous in context.checker.used:
        value = _noted(context, declaration, value)
    if declaration.keyword == "pattern" and value.type != PATH:
        if not values.fits(value.type, STEPS):
            hint = "leave out `of ...`" if value.type == CELLS else ""
            start = ", or name where it starts: `pattern NAME from cells = ...`" * (value.type == CELLS)
            hint = hint if definition.previous else f"declare it with `let`{start}"
            raise mistake(value.span, f"this is {value.type}, not a pattern", hint)
        return Value(STEPS, value.code, value.span)
    if declaration.keyword in ("score", "hint"):
        return Value(NUMBER, values.convert(value, NUMBER), value.span)
    if declaration.keyword == "teams":
        return Value(PLAYERS, values.as_players(value), value.span)
    return value
