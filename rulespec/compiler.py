"""Runs the stages, from a source to a program."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking import calls, endings, examples, expressions, routines, secrets
from rulespec.checking.components import check_components
from rulespec.checking.context import Checker, TooLarge
from rulespec.checking.looks import check_looks
from rulespec.checking.steps import StepChecker
from rulespec.checking.unused import check_unused
from rulespec.diagnostics import Source, Span
from rulespec.errors import RulesError, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import outcomes
from rulespec.lowering.graph import GraphBuilder
from rulespec.lowering.statements import store
from rulespec.program import code
from rulespec.program.game import MoveRule, Program
from rulespec.program.probes import Layer, Note
from rulespec.program.slots import ENDING, MOVER
from rulespec.program.types import Type
from rulespec.sources import from_text, stem_of
from rulespec.stack import deep
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_expression
from rulespec.variants import Definition, Spec

T = TypeVar("T")


@deep
def read_spec(source: Source, edits: Mapping[Path, str] | None = None) -> Spec:
    """Parses a file and merges it with its parents and includes.

    `edits` holds text to use in place of files, by their resolved paths.
    """
    return Spec(source, edits or {})


def compile_spec(spec: Spec, options: Mapping[str, object]) -> Program:
    return _checked(Checker(spec, options), _program)


def compile_traced(spec: Spec, options: Mapping[str, object]) -> tuple[Program, list[code.Function]]:
    """Compiles a program with probes that tell which lines run. Gives each end's condition too."""
    checker = Checker(spec, options, traced=True)
    return _checked(checker, _program), checker.end_conditions


def compile_noted(spec: Spec, options: Mapping[str, object]) -> tuple[Program, dict[Span, Layer], list[Note]]:
    """Compiles a program that can tell which layers of the rules do something. Gives those, and what to watch."""
    checker = Checker(spec, options, noted=True)
    program = _checked(checker, _program)
    return program, {span: it for span, it in checker.layers.items() if span not in checker.unheard}, checker.notes


def compile_expression(
    spec: Spec, options: Mapping[str, object], text: str, place: Place = Place.EXAMPLE
) -> tuple[Type, code.Function]:
    """Compiles an expression to a function of `me`, for the states of the program with the same rules and options."""
    source = from_text(text, "<expression>")
    span, me = Span(source, 0, len(source.text)), code.Var("me", certain=True)

    def expression(checker: Checker) -> tuple[Type, code.Function]:
        check_components(checker)
        value = expressions.printable_value(checker.context(place, me), parse_expression(span))
        return value.type, code.Function((me,), value.code, span)

    return _checked(Checker(spec, options), expression)


@deep
def denying(spec: Spec, options: Mapping[str, object], condition: str) -> Spec:
    """Gives the rules with one invariant: that the condition never holds. It is `at end` if only that compiles."""
    source = from_text(condition, "<condition>")
    span = Span(source, 0, len(source.text))
    name, denial = tree.Name(span, "the condition"), tree.Operation(span, "not", (parse_expression(span),))
    after_turns, at_end = (
        spec.with_invariants({name.text: Definition(tree.Invariant(span, "invariant", name, (), at_end, denial))})
        for at_end in (False, True)
    )
    try:
        compile_spec(after_turns, options)
    except RulesError:
        compile_spec(at_end, options)
        return at_end
    return after_turns


@deep
def _checked(checker: Checker, build_it: Callable[[Checker], T]) -> T:
    with checker.report.collecting():
        try:
            return build_it(checker)
        except TooLarge as stop:
            raise stop.args[0] from None
    raise RulesError(checker.report.of("error")[: limits.ERRORS])


def _program(checker: Checker) -> Program:
    spec, components, report = checker.spec, checker.components, checker.report
    check_components(checker)
    setup = routines.whole(checker, "setup", Place.SETUP) or ()
    moves = tuple(
        MoveRule(name, calls.priority_of(move), routines.move(checker, move), move.parts()[0].declaration.span)
        for name, move in spec.namespaces["move"].items()
    )
    play = routines.whole(checker, "play", Place.PLAY)
    opening, course = _endless_turns(checker) if play is None else ((), play)
    position = routines.position(checker)
    score, hint = endings.terms_of(checker, "score"), endings.terms_of(checker, "hint")
    teams, fixed_teams = list[code.Expr](), tuple[int, ...]()
    with report.collecting():
        teams, fixed_teams = calls.teams(checker), endings.fixed_teams(checker)
    by_score = outcomes.by_score(score, teams, components)
    ends = endings.ends(checker, by_score)
    invariants, checked_examples = [], []
    for definition in spec.declared("invariant"):
        with report.collecting():
            if isinstance(definition.declaration, tree.Invariant):
                invariants.append(examples.invariant(checker, definition.declaration))
    for example in spec.examples:
        with report.collecting():
            checked_examples.append(examples.example(checker, example))
    check_looks(checker)
    check_unused(checker)
    if not report.of("error"):
        steps = StepChecker(report)
        steps.check_play(course)
        for move in moves:
            steps.check_move(move.procedure, move.span)
    if report.of("error"):
        raise RulesError([])

    judge = endings.judge(checker, *ends)
    finish = outcomes.finish(judge, components, checker.prefers, spec.header)
    graph = GraphBuilder(components, moves, finish).build(
        setup=(*_starting_values(checker), *setup),
        first_ends=code.Do(judge, (outcomes.next_in_play(components, build.load(MOVER), -1),)),
        opening=opening,
        play=course,
        run_out=(code.Do(by_score, ()), store(ENDING, len(spec.namespaces["end"]))),
    )
    return Program(
        name=stem_of(spec.source.path) if spec.source.path else spec.title,
        title=spec.title,
        about=spec.about,
        header=spec.header,
        fingerprint=_fingerprint(spec),
        options=checker.options,
        components=components,
        moves=moves,
        ends={name: end.declaration.span for name, end in spec.namespaces["end"].items()},
        score=score,
        hint=(hint or score or (None,))[0],
        position=position,
        invariants=tuple(invariants),
        examples=tuple(checked_examples),
        graph=graph,
        has_play=play is not None,
        prefers=checker.prefers,
        reads_turns=checker.reads_turns,
        chance_in_play=checker.chance_in_play,
        has_private_facts=secrets.has_private_facts(checker),
        meant=secrets.meant(checker),
        has_payoff=any(getattr(each.declaration, "is_payoff", False) for each in spec.declared("score")),
        teams=fixed_teams,
        warnings=tuple(report.of("warning")),
    )


def _endless_turns(checker: Checker) -> tuple[code.Block, code.Block]:
    """Builds the `play` of a game that declares none, and what comes before its first turn."""
    spec = checker.spec
    checker.used |= set(spec.namespaces["move"].values())
    with checker.report.collecting():
        if not checker.move_names:
            raise mistake(spec.header, "this game has no moves", "add a `move name:` with its block")
    if not spec.namespaces["end"]:
        checker.report.warn(spec.header, "this game can never finish", "add `end name when CONDITION`")
    turn = code.Turn(tuple(range(len(checker.move_names))), spec.header)
    opening: code.Block = ()
    with checker.report.collecting():
        opening = routines.before_turn(checker.context(Place.PLAY))
    return opening, (code.Loop(None, code.Const(True), (turn, *opening)),)


def _starting_values(checker: Checker) -> code.Block:
    block: list[code.Statement] = []
    for name, (me, value) in checker.starting_values.items():
        field = checker.components.variables[name]
        slots, index = range(len(checker.components.slots_of(field))), code.Var("index")
        if not field.keys:
            block += (store(field.slot, build.let(me, code.Const(seat), value), seat) for seat in slots)
        elif any(starts := field.keys.starts * (len(slots) // field.each)):
            block.append(code.Loop(index, code.Const(slots), (store(field.slot, build.lookup(starts, index), index),)))
    return tuple(block)


def _fingerprint(spec: Spec) -> str:
    """Hashes the rules' text, alike however the files were saved and wherever they lie."""
    texts = [
        "\n".join(line.rstrip() for line in source.text.strip().split("\n")) for source in (*spec.layers, *spec.sheets)
    ]
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]
