"""Finishing a turn, and finishing the game."""

from collections.abc import Sequence

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.statements import held, procedure, store, when
from rulespec.program import code
from rulespec.program.code import Block, Const, Expr, Statement, Var
from rulespec.program.components import (
    CURRENT_MOVE,
    DRAWN,
    ENDING,
    MOVER,
    NEXT_MOVER,
    TURNS,
    WINNERS,
    Components,
)
from rulespec.program.masks import span as mask_from
from rulespec.program.operations import Op
from rulespec.program.types import NOWHERE, NUMBER, PLAYER


def everybody(components: Components) -> Const:
    return Const(mask_from(0, len(components.players) - 1))


def seats_after(components: Components, player: Expr, seats: int = 1) -> Expr:
    count = len(components.players)
    return build.lookup(((seat + seats) % count for seat in range(count)), player)


def is_over() -> Expr:
    return build.negate(build.less(load(ENDING), 0))


def declare(outcome: str, players: Expr, components: Components) -> Block:
    if outcome == "draw":
        return (store(DRAWN, 1),)
    return (store(WINNERS, players if outcome == "wins" else build.difference(everybody(components), players)),)


def by_score(terms: Sequence[code.Function], components: Components) -> code.Procedure:
    block: list[Statement] = []
    seats = range(len(components.players))
    leaders: Expr = everybody(components)
    for term in terms:
        scores = [held(build.call(term, Const(seat)), block) for seat in seats]

        def beaten(seat: int, scores: list[Expr] = scores, leaders: Expr = leaders) -> Expr:
            rivals = (build.select(build.less(scores[seat], scores[other]), 1 << other, 0) for other in seats)
            return build.some(build.intersection(leaders, build.union(*rivals)))

        behind = build.union(*(build.select(beaten(seat), 1 << seat, 0) for seat in seats))
        leaders = held(build.difference(leaders, behind), block)
    tied = build.equal(leaders, everybody(components))
    return procedure("scores", [], [*block, *when(tied, [store(DRAWN, 1)], [store(WINNERS, leaders)])])


def try_ends(me: Var, ends: Sequence[tuple[Expr, Block]]) -> code.Procedure:
    block: list[Statement] = []
    for index, (condition, outcome) in enumerate(ends):
        reached = build.both(build.negate(is_over()), condition) if index else condition
        block += when(reached, [*outcome, store(ENDING, index)])
    return procedure("ends", [me], block)


def finish_turn(ends: code.Procedure, components: Components, span: Span) -> code.Procedure:
    block: list[Statement] = []
    me, move = held(load(MOVER), block), held(load(CURRENT_MOVE), block)
    block += [
        store(MOVER, build.select(build.less(load(NEXT_MOVER), 0), seats_after(components, me), load(NEXT_MOVER))),
        store(NEXT_MOVER, NOWHERE),
        store(CURRENT_MOVE, NOWHERE),
        store(TURNS, build.apply(Op.ADD, load(TURNS), 1)),
        code.Do(ends, (me,)),
        code.Emit("turn", span, (NUMBER, PLAYER), (move, me)),
    ]
    return procedure("turn", [], block)
