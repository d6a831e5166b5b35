"""Ends, scores and the hint."""

from rulespec.builtins.registry import Place
from rulespec.checking import calls, expressions
from rulespec.checking.context import Checker, Context
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import outcomes, values
from rulespec.lowering.statements import ensure, procedure
from rulespec.program import code
from rulespec.program.code import Block, Expr, Var
from rulespec.program.probes import Probe
from rulespec.program.types import PLAYER, TRUTH
from rulespec.syntax import tree


def terms_of(checker: Checker, keyword: str) -> tuple[code.Function, ...]:
    """Checks the terms of the `score` or the `hint`, each as a function of the player."""
    definition = checker.spec.single(keyword)
    if definition is None or not isinstance(definition.declaration, tree.Formula):
        return ()
    terms = []
    for index, term in enumerate(definition.declaration.terms):
        me = Var("me", certain=True)
        with checker.report.collecting():
            value = calls.formula(checker.context(Place.END, me), definition, index, [], term.span)
            terms.append(code.Function((me,), value.code, term.span))
    return tuple(terms)


def fixed_teams(checker: Checker) -> tuple[int, ...]:
    """Gives each seat's team, or the seat alone if the teams depend on the play."""
    known = [team.value for team in calls.teams(checker) if isinstance(team, code.Const)]
    seats = range(len(checker.components.players))
    for seat in (seat for seat in seats if sum(team >> seat & 1 for team in known) > 1):
        where = checker.spec.namespaces["teams"]["teams"].declaration.span
        raise mistake(where, f"{checker.components.players[seat].name} is in two teams")
    return tuple(next((team for team in known if team >> seat & 1), 1 << seat) for seat in seats)


def ends(checker: Checker, by_score: code.Procedure) -> tuple[Var, list[tuple[Expr, Block]]]:
    """Checks the ends, and gives their `me` and each one's condition and outcome."""
    me = Var("me", certain=True)
    context = checker.context(Place.END, me)
    checked: list[tuple[Expr, Block]] = []
    for definition in checker.spec.declared("end"):
        if isinstance(end := definition.declaration, tree.End):
            condition: Expr = build.ZERO
            with checker.report.collecting():
                condition = expressions.typed(context, end.condition, TRUTH)
            checker.end_conditions.append(code.Function((me,), condition, end.span))
            with checker.report.collecting():
                checked.append((condition, _outcome(context, end) if end.outcome else (code.Do(by_score, ()),)))
    return me, checked


def judge(checker: Checker, me: Var, checked: list[tuple[Expr, Block]]) -> code.Procedure:
    """Builds what runs on each new position. That is done last, when it is known whether `repetitions` is read."""
    components = checker.components
    board = checker.spec.single("board")
    block = [*outcomes.stay_in_bounds(components.grid, board.declaration.span)] if board else []
    block += outcomes.remember_position(components, checker.kept_positions)
    if checker.traced:
        block.append(code.Emit(Probe.ENDS, checker.spec.header, (PLAYER,), (me,)))
    block += outcomes.try_ends(checked)
    deserted = build.fail(checker.spec.header, "every player has retired, but no `end` holds")
    if components.can_retire:
        block += ensure(build.either(outcomes.is_over(), build.some(outcomes.still_playing(components))), deserted)
    return procedure("judge", [me], block)


def _outcome(context: Context, end: tree.End) -> Block:
    players: Expr = build.ZERO
    if end.players:
        named = values.as_players(expressions.check(context, end.players, "player"))
        players = outcomes.with_teammates(named, calls.teams(context.checker))
    return outcomes.declare(end.outcome, players, context.components)
