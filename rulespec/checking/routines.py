"""Rules, moves, `setup` and `play`, with their replacements and extensions."""

from collections.abc import Callable, Iterator

from rulespec.builtins.registry import Place
from rulespec.checking import calls, expressions, names, noting, statements, together
from rulespec.checking.context import Checker, Context, Local
from rulespec.diagnostics import Span
from rulespec.errors import already_reported, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.statements import procedure
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import Block, Mark, Statement, Traits, Var
from rulespec.program.probes import Probe, is_probe
from rulespec.program.slots import MOVER
from rulespec.program.types import NUMBER, PATH
from rulespec.syntax import tree
from rulespec.variants import Definition


def do(context: Context, callee: tree.Name | tree.Call) -> Block:
    name, given = (callee.function, callee.arguments) if isinstance(callee, tree.Call) else (callee, None)
    if name.text != "inherited" or name.text in context.checker.spec.namespaces["rule"]:
        definition = names.named_in(context.checker, "rule", name)
        if context.place is Place.UNUSED:
            context.checker.mention(definition, callee.span)
        return run(context, definition, expressions.check_all(context, given or ()), callee.span)
    if context.inherited is None:
        hint = "an `extend` runs the old body by itself, first"
        raise mistake(name.span, "`do inherited` means something only inside a `replace`", hint)
    old, _, parameters = context.inherited
    passed = calls.passed_on(context, parameters, name.span) if given is None else expressions.check_all(context, given)
    return run(context, old, passed, callee.span)


def run(context: Context, definition: Definition, arguments: list[Value], span: Span) -> Block:
    checker = context.checker
    checker.used.add(definition)
    base = definition.parts()[0].declaration
    if not isinstance(base, tree.Routine):
        raise already_reported()
    calls.check_count(base, arguments, span)
    for argument in arguments:
        if argument.type == PATH:
            raise mistake(argument.span, "a rule's parameter cannot hold a path pattern", "apply it first, with `of`")
    # Outside moves and `as`, `me` is whoever is to move, even as that changes.
    has_own_me = context.place is Place.MOVE or context.inside_as
    parameters, passed = calls.stand_ins(arguments)
    me = Var("me", certain=True)
    passed = {me: context.me} | passed if has_own_me else passed

    def work_out() -> code.Procedure:
        inner = checker.context(context.place, me if has_own_me else build.load(MOVER), context.dead)
        inner.inside_as, inner.is_planned = context.inside_as, context.is_planned
        with checker.called_at(span, base.name.text, arguments):
            block = [statement for piece in body(inner, definition, parameters) for statement in piece]
        return procedure(base.name.text, passed, block, base.span, context.is_planned)

    variety = context.inside_as, context.is_planned, calls.variety_of(context, arguments)
    found = checker.once(definition, variety, span, work_out)
    return () if all(map(is_probe, found.body)) else (code.Do(found, tuple(passed.values())),)


def body(
    context: Context, definition: Definition, arguments: list[Local], ahead: Callable[[tree.Statement], object] = id
) -> Iterator[Block]:
    """Lowers a routine and its extensions, a top-level statement at a time.

    Between them, the context holds the locals so far. `ahead` is told of each before it is lowered.
    """
    parts = [(part, part.declaration) for part in definition.parts() if isinstance(part.declaration, tree.Routine)]
    for _, routine in parts:
        statements.note_locals(context, routine.body)
    parameters, choices, probe = list(arguments), dict[str, Local](), context.checker.probe
    for part, routine in parts:
        context.locals = {}
        yield _take_parameters(context, routine.parameters or parts[0][1].parameters, parameters)
        context.locals |= choices
        context.inherited = (part.previous, 0, arguments) if part.previous and not part.extends else None
        # In a trace, the `do` stands for the heading of a rule that no variant has touched.
        heading = probe(Probe.LINE, routine.span) if part.previous or routine.keyword == "move" else ()
        yield probe(Probe.ENTER, routine.span) + heading + noting.entering(context, part, routine)
        if routine.condition and part.previous:
            yield _conditionally(context, part, routine, routine.condition)
        else:
            for statement in routine.body:
                ahead(statement)
                yield statements.check_statement(context, statement)
                if isinstance(statement, tree.Choose):
                    choices[statement.name.text] = context.locals[statement.name.text]
        yield probe(Probe.LEAVE, routine.span)


def _take_parameters(context: Context, parameter_names: tuple[tree.Name, ...], parameters: list[Local]) -> Block:
    calls.bind_parameters(context, parameter_names, parameters)
    copies: list[Statement] = []
    for index, (name, parameter) in enumerate(zip(parameter_names, parameters, strict=False)):
        if name.text in context.assignments and parameter.type:
            with context.checker.report.collecting():
                value = Value(parameter.type, parameter.code, name.span)
                parameters[index] = statements.bind(context, name, value, copies)
    return tuple(copies)


def _conditionally(context: Context, part: Definition, routine: tree.Routine, condition: tree.Expression) -> Block:
    def old_body(inner: Context) -> Block:
        if inner.inherited:
            with inner.checker.report.collecting():
                old, _, arguments = inner.inherited
                return run(inner, old, calls.passed_on(inner, arguments, routine.span), routine.name.span)
        return ()

    block = statements.conditional(context, condition, routine.body, old_body, routine.span)
    if code.traits_of(*block) & Traits.CLOSES_STEP:
        context.open_givens.clear()
    return block


def whole(checker: Checker, keyword: str, place: Place) -> Block | None:
    """Lowers `setup` or `play`, if the game has it."""
    definition = checker.spec.single(keyword)
    if definition is None:
        return None
    context = checker.context(place, build.load(MOVER))
    return tuple(statement for piece in body(context, definition, []) for statement in piece)


def before_turn(context: Context) -> Block:
    """Lowers `before turn`, if the game has it."""
    definition = context.checker.spec.namespaces["before"].get("turn")
    if definition is None:
        return ()
    span, inner = definition.declaration.span, context.checker.context(Place.PLAY, build.load(MOVER), context.dead)
    block = run(inner, definition, [], span)
    if code.traits_of(*block) & (Traits.ASKS | Traits.REQUIRES):
        hint = "put that at the start of each move, or in `play`"
        raise mistake(span, "`before turn` comes before any step, so it can hold no choice and no `require`", hint)
    return block


def position(checker: Checker) -> code.Procedure | None:
    """Lowers the `position` block, if the game has one. It may take the number of words in the text."""
    definition = checker.spec.single("position")
    if definition is None or not isinstance(base := definition.parts()[0].declaration, tree.Routine):
        return None
    with checker.report.collecting():
        if base.parameters[1:]:
            raise mistake(base.parameters[1].span, "`position` takes one parameter at most", "write `position(words)`")
    words = Var("words")
    arguments = [Local(NUMBER, words, name.span) for name in base.parameters]
    pieces = body(checker.context(Place.POSITION, build.load(MOVER)), definition, arguments)
    return procedure("position", [words][: len(arguments)], [each for piece in pieces for each in piece], base.span)


def move(checker: Checker, definition: Definition) -> code.Procedure:
    me = Var("me", certain=True)
    context = checker.context(Place.MOVE, me)
    parts = [part.declaration for part in definition.parts() if isinstance(part.declaration, tree.Routine)]
    context.is_planned = any(part.is_planned for part in parts)
    written = next((part.written for part in reversed(parts) if part.written), None)
    name, block, first_step = definition.declaration.name, list[Statement](), dict[str, Local]()
    seal = together.Seal(context, name) if together.plays(checker, name.text) else None

    def close_first_step() -> None:
        nonlocal written
        block.extend(_label(context, written, first_step) if written else ())
        written = None

    def ahead(statement: tree.Statement) -> None:
        if seal and seal.comes_before(statement):
            close_first_step()
            seal.close(block, first_step)

    for piece in body(context, definition, [], ahead):
        if code.traits_of(*piece) & Traits.CLOSES_STEP:
            close_first_step()
        block += piece
        first_step |= context.locals
    close_first_step()
    whole = seal.around(block) if seal else block
    return procedure(name.text, [me], [*whole, Mark.TURN_END], None, context.is_planned)


def _label(context: Context, written: tree.Text, visible: dict[str, Local]) -> Block:
    with context.checker.report.collecting():
        if not written.value.strip():
            raise mistake(written.span, "a move cannot be written as nothing")
        inner = context.inner()
        inner.locals = visible
        return (code.Label(*expressions.template(inner, written)),)
    return ()
