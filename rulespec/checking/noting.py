"""Marks the layers of a *noted* program, whose engine can tell when each of them does something.

A layer is a `rule`, one `extend` or `replace` of a rule or move, or a `replace` of a `let` that builds on the old one.
Statements are heard through probes. A value or a `require` is also worked out while steps are listed, where no probe
runs, so it is put in a function of its own for the engine to watch.
"""

from rulespec.builtins.registry import Place
from rulespec.checking.context import NOBODY, Checker, Context
from rulespec.diagnostics import Span
from rulespec.program import code
from rulespec.program.code import Block, Const, Expr
from rulespec.program.probes import Layer, Note, Probe
from rulespec.program.types import NOWHERE, PLAYER
from rulespec.stack import deep
from rulespec.syntax import tree
from rulespec.variants import Definition

IN_PLAY = (Place.SETUP, Place.PLAY, Place.MOVE, Place.END)


def entering(context: Context, part: Definition, routine: tree.Routine) -> Block:
    """Gives the probe that opens a routine, if that is a layer that could do something."""
    checker, context.layer = context.checker, None
    is_layer = routine.keyword == "rule" or (
        routine.keyword in ("move", "before") and (part.extends or routine.condition)
    )
    if not checker.noted or not is_layer or context.dead or context.place not in (*IN_PLAY, Place.UNUSED):
        return ()
    acts = _acts(checker, routine) or any(isinstance(each, tree.Require) for each in tree.walk(routine.body))
    overrules = bool(routine.condition and not (acts or part.extends or routine.cases))
    if not (acts or overrules):
        return ()
    cases = f" for {', '.join(case.text for case in routine.cases)}" if routine.cases else ""
    is_added = part.extends or bool(routine.condition and not routine.cases)
    context.layer = routine.span
    checker.layers[routine.span] = Layer(routine.name.text + cases, is_added, overrules)
    return (code.Emit(Probe.LAYER, routine.span, (PLAYER,), (_owner(context),)),)


def requirement(context: Context, condition: Expr) -> Expr:
    """Has a layer's `require` watched, for whether it refuses."""
    if context.layer is None:
        return condition
    return _watched(context.checker, context.layer, _owner(context), condition, Const(True))


def replacement(context: Context, formula: tree.Formula, new: Expr, old: Expr) -> Expr:
    """Has a replaced value watched, for whether it differs from the old one."""
    checker = context.checker
    if not new.free:
        # A constant must stay one, so nobody can hear it being used.
        if not (isinstance(new, Const) and isinstance(old, Const) and new.value == old.value):
            checker.unheard.add(formula.span)
        return new
    checker.layers[formula.span] = Layer(formula.name.text, True)
    owner = context.me if context.me in new.free and context.me is not NOBODY else Const(NOWHERE)
    return _watched(checker, formula.span, owner, new, old)


def _owner(context: Context) -> Expr:
    """Outside moves and `as`, `me` is only whoever happens to be next, so a rule runs for nobody."""
    return context.me if context.place is Place.MOVE or context.inside_as else Const(NOWHERE)


def _watched(checker: Checker, layer: Span, owner: Expr, value: Expr, usual: Expr) -> Expr:
    read = tuple(code.free_in(value, usual) - {code.STATE})
    functions = [code.Function((code.Var("owner"), *read), body, layer) for body in (value, usual)]
    checker.notes.append(Note(layer, *functions))
    return code.Call(functions[0], (owner, *read), code.free_in(owner, value, usual))


@deep
def _acts(checker: Checker, routine: tree.Routine) -> bool:
    """Tells whether a routine, or one that it runs, has a statement that can change the state."""

    def acts(statement: tree.Statement) -> bool:
        if not isinstance(statement, tree.Do):
            return isinstance(statement, tree.Set | tree.Effect | tree.Place | tree.Prefer | tree.Turn)
        name = statement.rule.function if isinstance(statement.rule, tree.Call) else statement.rule
        called = checker.spec.namespaces["rule"].get(name.text)
        versions = (each.declaration for each in called.history()) if called else ()
        return not called or any(isinstance(each, tree.Routine) and _acts(checker, each) for each in versions)

    # The empty rule that a `rule ... for` implies has the same span as that.
    if not routine.body:
        return False
    if routine.span not in checker.acting:
        checker.acting[routine.span] = False
        checker.acting[routine.span] = any(map(acts, tree.walk(routine.body)))
    return checker.acting[routine.span]
