"""Writes the statements that ask nothing, as Python. They change the list `s`, and report to `log`."""

from _rulespec.engines.plain import expressions
from _rulespec.engines.plain.module import Module
from _rulespec.engines.plain.writer import Scope, Writer
from rulespec.program import code
from rulespec.program.code import Mark
from rulespec.stack import deep


def write_block(writer: Writer, block: code.Block, scope: Scope) -> None:
    scope = scope.extended()
    for statement in block:
        write(writer, statement, scope)


@deep
def write(writer: Writer, statement: code.Statement, scope: Scope) -> None:
    module = writer.module

    def value(expression: code.Expr) -> str:
        return expressions.value(writer, expression, scope)

    match statement:
        case Mark.CHANCE | Mark.TURN_END:
            writer.line("if log is False: raise Settled")
        case code.Assign():
            assign(writer, statement.var, value(statement.value), scope)
        case code.Draw() if module.is_watched:
            drawn = f"log.draw({module.constant(statement)}, s, {value(statement.among)}, {value(statement.count)})"
            assign(writer, statement.var, drawn, scope)
        case code.Handling() if module.is_watched:
            told = expressions.values(writer, statement.values, scope)
            writer.line(f"if log: log.handle({module.constant(statement)}, s, ({told}))")
        case code.Draw():
            assign(writer, statement.var, f"draw(s, {value(statement.count)})", scope)
        case code.Remember():
            writer.line(f"remember(s, {module.constant(statement.slots)})")
        case code.Store():
            stored = value(statement.value)
            writer.line(f"{value(statement.target)} = {stored}")
        case code.Do():
            writer.calls += 1
            arguments = expressions.values(writer, statement.arguments, scope)
            writer.line(f"{procedure(module, statement.procedure)}(s, log, {arguments})")
        case code.Require():
            condition = expressions.test(writer, statement.condition, scope)
            writer.line(f"if not {condition}: raise Refused({module.constant(statement.span)})")
        case code.Emit():
            _write_emit(writer, statement, scope)
        case code.If() | code.Loop() if writer.is_too_deep:
            _write_elsewhere(writer, statement, scope)
        case code.If():
            _write_if(writer, statement, scope)
        case code.Loop():
            _write_loop(writer, statement, scope)


def assign(writer: Writer, var: code.Var, value: str, scope: Scope) -> None:
    if var not in scope and var not in writer.module.program.graph.slots:
        scope[var] = writer.fresh()
    writer.line(f"{writer.local(var, scope)} = {value}")


def _write_emit(writer: Writer, event: code.Emit, scope: Scope) -> None:
    """Writes an event. What is said is worked out even where nobody listens, since that may fail."""
    is_said = event.keyword == "say"
    with writer.block("if log is not False" if is_said else "if log"):
        values = writer.named(f"({expressions.values(writer, event.values, scope)})")
        if is_said:
            writer.line("says -= 1")
            writer.line(f"if says < 0: too_many_says({writer.module.constant(event.span)})")
        writer.line(f"if log: log({writer.module.constant(event)}, s, {values})")


def _write_if(writer: Writer, branch: code.If, scope: Scope) -> None:
    with writer.block(f"if {expressions.test(writer, branch.condition, scope)}"):
        writer.cover(branch.span, True)
        write_block(writer, branch.then, scope)
    if branch.otherwise:
        with writer.block("else"):
            writer.cover(branch.span, False)
            write_block(writer, branch.otherwise, scope)


def _write_loop(writer: Writer, loop: code.Loop, scope: Scope) -> None:
    if loop.var:
        sequence = expressions.value(writer, loop.subject, scope)
        scope = scope.extended({loop.var: writer.fresh()})
    with writer.block(f"for {scope[loop.var]} in {sequence}" if loop.var else "while True"):
        if not loop.var:
            writer.line(f"if not {expressions.test(writer, loop.subject, scope)}: break")
        writer.count_round(loop.span)
        writer.cover(loop.span, True)
        write_block(writer, loop.body, scope)


def _write_elsewhere(writer: Writer, statement: code.Statement, scope: Scope) -> None:
    """Moves a statement that is nested too deep into a function, which takes and returns the locals in reach."""
    variables = list(scope)

    def write_function(name: str) -> str:
        inner = Writer(writer.module)
        names = Scope({var: inner.fresh() for var in variables})
        write_block(inner, (statement,), names)
        inner.line(f"return [{', '.join(names.values())}]")
        return inner.source(name, "s", "log", *names.values())

    passed = ", ".join(scope.values())
    writer.line(f"[{passed}] = {writer.module.function((statement, *variables), write_function)}(s, log, {passed})")


def procedure(module: Module, called: code.Procedure) -> str:
    """Names the Python function for a procedure. It takes the state and the log, then the arguments."""

    def write_function(name: str) -> str:
        writer = Writer(module)
        scope = Scope({parameter: writer.fresh() for parameter in called.parameters})
        write_block(writer, called.body, scope)
        # Rules that each run the one before twice take as long as a loop.
        writer.count_round(called.span if writer.calls > 1 else None)
        return writer.source(name, "s", "log", *scope.values())

    return module.function(called, write_function)
