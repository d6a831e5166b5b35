"""Finishing a turn, and finishing the game."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.statements import ensure, held, procedure, store, when
from rulespec.program import code, slots
from rulespec.program.code import Block, Const, Expr, Statement, Var
from rulespec.program.components import Components
from rulespec.program.grid import Grid
from rulespec.program.masks import span as mask_from
from rulespec.program.operations import Op
from rulespec.program.schema import Schema, Use
from rulespec.program.types import NOWHERE, NUMBER, PLAYER


def everybody(components: Components) -> Const:
    return Const(mask_from(0, len(components.players) - 1))


def seats_after(components: Components, player: Expr, seats: int = 1) -> Expr:
    count = len(components.players)
    return build.lookup(((seat + seats) % count for seat in range(count)), player)


def still_playing(components: Components) -> Expr:
    return build.difference(everybody(components), load(slots.RETIRED) if components.can_retire else 0)


def next_in_play(components: Components, player: Expr, seats: int = 1) -> Expr:
    """Finds the first player who has not retired, from that many seats on; or back, if it is less than 0."""
    if not components.can_retire:
        return seats_after(components, player, seats) if seats else player
    count = len(components.players)

    def following(retired: int, seat: int) -> int:
        order = ((seat + seats + (more if seats >= 0 else -more)) % count for more in range(count))
        return next((other for other in order if not retired >> other & 1), seat)

    table = (following(retired, seat) for retired in range(1 << count) for seat in range(count))
    return build.lookup(table, build.add(build.apply(Op.MULTIPLY, load(slots.RETIRED), count), player))


def is_over() -> Expr:
    return build.negate(build.less(load(slots.ENDING), 0))


def with_teammates(players: Expr, teams: Sequence[Expr]) -> Expr:
    """Adds to those players the rest of their teams."""

    def joined(known: Expr) -> Expr:
        def if_theirs(team: Expr) -> Expr:
            return build.select(build.some(build.intersection(team, known)), team, 0)

        return build.union(known, *(build.share(team, if_theirs) for team in teams))

    return build.share(players, joined) if teams else players


def declare(outcome: str, players: Expr, components: Components) -> Block:
    if outcome == "draw":
        return (store(slots.DRAWN, still_playing(components)),)
    winners = players if outcome == "wins" else build.difference(still_playing(components), players)
    return (store(slots.WINNERS, winners),)


def by_score(terms: Sequence[code.Function], teams: Sequence[Expr], components: Components) -> code.Procedure:
    block: list[Statement] = []
    seats = range(len(components.players))
    leaders = still_playing(components)
    sides = [held(with_teammates(Const(1 << seat), teams), block) for seat in seats]
    for term in terms:
        scores = [held(build.call(term, Const(seat)), block) for seat in seats]
        if teams:
            add = functools.partial(build.apply, Op.ADD, span=term.span)
            shares = ([build.select(build.has(side, seat), scores[seat], 0) for seat in seats] for side in sides)
            scores = [held(functools.reduce(add, each), block) for each in shares]

        def beaten(seat: int, scores: list[Expr] = scores, leaders: Expr = leaders) -> Expr:
            rivals = (build.select(build.less(scores[seat], scores[other]), 1 << other, 0) for other in seats)
            return build.some(build.intersection(leaders, build.union(*rivals)))

        behind = build.union(*(build.select(beaten(seat), 1 << seat, 0) for seat in seats))
        leaders = held(build.difference(leaders, behind), block)
    leaders = held(with_teammates(leaders, teams), block) if teams else leaders
    tied = build.equal(leaders, everybody(components))
    block += when(tied, [store(slots.DRAWN, leaders)], [store(slots.WINNERS, leaders)])
    return procedure("scores", [], block)


def try_ends(ends: Sequence[tuple[Expr, Block]]) -> list[Statement]:
    block: list[Statement] = []
    for index, (condition, outcome) in enumerate(ends):
        reached = build.both(build.negate(is_over()), condition) if index else condition
        block += when(reached, [*outcome, store(slots.ENDING, index)])
    return block


def stay_in_bounds(grid: Grid, span: Span) -> Block:
    """Checks that the pieces on an endless table leave a gap each way, without which they would meet round the back."""

    def has_gap(lines: list[int]) -> Expr:
        bands = Const(tuple(one | other for one, other in zip(lines, [lines[-1], *lines], strict=False)))
        band = Var("band")
        is_clear = build.equal(build.intersection(load(slots.FILLED), band), 0)
        return build.fold_over(band, bands, 0, lambda _: is_clear, span, lambda found: found)

    if not grid.is_endless:
        return ()
    columns, rows = [*map(grid.column, range(grid.width))], [*map(grid.row, range(grid.height))]
    message = f"the pieces spread over more than {grid.width - 2} by {grid.height - 2} cells, the most for this table"
    return ensure(build.both(has_gap(columns), has_gap(rows)), build.fail(span, message))


def remember_position(components: Components, kept: set[Use]) -> Block:
    """Records the position in each way that the rules count. The last sets `repetitions`."""
    ways = (use for use in (Use.LAYOUT, Use.REPETITION) if use in kept)
    return tuple(code.Remember(Schema(components).slots_for(use)) for use in ways)


class Finish(NamedTuple):
    """What follows a player's turn, their sealed choice, and the carrying out of all the choices made together."""

    turn: code.Procedure
    sealed: code.Procedure
    together: code.Procedure


def finish(judge: code.Procedure, components: Components, prefers: bool, span: Span) -> Finish:
    counted = store(slots.CURRENT_MOVE, NOWHERE), store(slots.TURNS, build.add(load(slots.TURNS), 1))
    sealed = procedure("sealed", [], counted)
    return Finish(_finish_turn(judge, components, prefers, span), sealed, _finish_together(judge, components, span))


def _finish_together(judge: code.Procedure, components: Components, span: Span) -> code.Procedure:
    """The mover is again the one who chose first, and stays so unless a `next` has named another."""
    block: list[Statement] = []
    picks = components.slots_of(components.sealed[0]) if components.sealed else ()
    moves = [held(build.add(load(slot), -1), block) for slot in picks]
    last, named = held(next_in_play(components, load(slots.MOVER), -1), block), load(slots.NEXT_MOVER)
    block += [
        store(slots.MOVER, next_in_play(components, build.select(build.less(named, 0), load(slots.MOVER), named), 0)),
        store(slots.NEXT_MOVER, NOWHERE),
        store(slots.CURRENT_MOVE, NOWHERE),
        *(store(slot, 0) for field in components.sealed for slot in components.slots_of(field)),
        code.Do(judge, (last,)),
    ]
    for seat, move in enumerate(moves):
        block += when(build.less(move, 0), (), [code.Emit("turn", span, (NUMBER, PLAYER), (move, Const(seat)))])
    return procedure("together", [], block)


def _finish_turn(judge: code.Procedure, components: Components, prefers: bool, span: Span) -> code.Procedure:
    block: list[Statement] = []
    me, move = Var("me", certain=True), held(load(slots.CURRENT_MOVE), block)
    named = load(slots.NEXT_MOVER)
    following = build.select(build.less(named, 0), next_in_play(components, me), next_in_play(components, named, 0))
    block += [
        store(slots.MOVER, following),
        store(slots.NEXT_MOVER, NOWHERE),
        store(slots.CURRENT_MOVE, NOWHERE),
        *([store(slots.PREFERENCE, 0)] if prefers else []),
        store(slots.TURNS, build.apply(Op.ADD, load(slots.TURNS), 1)),
        code.Do(judge, (me,)),
        code.Emit("turn", span, (NUMBER, PLAYER), (move, me)),
    ]
    return procedure("turn", [me], block)
