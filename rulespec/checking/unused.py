"""What is declared and never used: checked as far as it can be, and warned of."""

from pathlib import Path

from rulespec.builtins.registry import Place
from rulespec.checking import calls, routines, tables
from rulespec.checking.context import NOBODY, Checker, Local
from rulespec.syntax import tree
from rulespec.variants import Definition


def check_unused(checker: Checker) -> None:
    namespaces = checker.spec.namespaces
    candidates = [*namespaces["name"].values(), *namespaces["rule"].values(), *namespaces["move"].values()]
    # What a parent gained later may need names that this variant has dropped.
    spec = checker.spec
    top = spec.layer_of(spec.header)
    candidates = [each for each in candidates if not spec.is_added(each) or spec.layer_of(each.declaration.span) == top]
    # This marks what they use in turn, so only the outermost unused definition gets a warning.
    for definition in [definition for definition in candidates if definition not in checker.used]:
        _check_without_arguments(checker, definition)
    for definition in candidates:
        declaration = definition.parts()[0].declaration
        can_stand_in_a_position = isinstance(declaration, tree.Piece) and declaration.letters
        is_idle = definition not in checker.used and not can_stand_in_a_position
        if (use := checker.passed_over.get(definition)) and (is_idle or declaration.keyword == "pattern"):
            message = f"this `{declaration.name.text}` changes no inherited rule: those keep the built-in"
            where = f"line {use.line} of {Path(use.source.name).name}"
            hint = f"give it another name, and `replace` the rules that should use it, as on {where}"
            checker.report.warn(declaration.name.span, message, hint)
        elif is_idle:
            _warn(checker, declaration.keyword, declaration.name)
    tables.check_all(checker)
    for name in checker.lets:
        if name.span not in checker.used:
            _warn(checker, "local", name)


def _warn(checker: Checker, noun: str, name: tree.Name) -> None:
    if not name.text.startswith("_"):
        hint = {"rule": f"run it with `do {name.text}`", "move": "no `turn` plays it"}.get(noun, "")
        checker.report.warn(name.span, f"the {noun} `{name.text}` is never used", hint)


def _check_without_arguments(checker: Checker, definition: Definition) -> None:
    declaration = definition.parts()[0].declaration
    if not isinstance(declaration, tree.Formula | tree.Routine) or declaration.keyword == "move":
        return
    context = checker.context(Place.UNUSED, NOBODY)
    unknown = [Local(None, NOBODY, parameter.span) for parameter in declaration.parameters]
    with checker.report.collecting(), checker.entering(definition, declaration.name.span):
        if isinstance(declaration, tree.Formula):
            calls.formula_body(context, definition, 0, unknown)
        else:
            list(routines.body(context, definition, unknown))
