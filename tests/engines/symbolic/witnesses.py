"""Invariants that the plain engine shows to be false: each says that some turn of a random game never happens."""

import random

from _rulespec.model import Position
from _rulespec.model.events import with_turn_ends
from rulespec.errors import RulesError
from rulespec.lowering import expressions as build
from rulespec.lowering.statements import procedure
from rulespec.program import code, slots
from rulespec.program.game import Invariant
from rulespec.program.operations import Op

OF_THE_COURSE = (slots.MOVER, slots.RETIRED, slots.REPETITIONS, slots.ENDING, slots.WINNERS, slots.DRAWN)


def is_at(position):
    """Code that tells whether a state is that position, in all that an invariant can read."""
    program, schema = position.rules.program, position.rules.schema
    read = [*OF_THE_COURSE, *(slot for field in (*schema.pieces, *schema.variables) for slot in field.slots)]
    read += [slots.TURNS] if program.reads_turns else []
    loads = tuple(map(build.load, read))
    state, wanted = code.Apply(Op.PACK, loads, None, None, loads[0].free), [position.data[slot] for slot in read]
    return code.Apply(Op.EQUAL, (state, code.Const(tuple(wanted))), None, None, state.free)


def began_at(position):
    return code.Before(is_at(position), code.STATE.free)


def never(name, condition, position, moves=()):
    """An invariant that the condition is false after those moves, or with none, at the end."""
    span = position.rules.program.header
    me = code.Var("me")
    check = procedure(name, [me], [code.If(condition, (code.Emit("failed", span),))])
    holds = code.Function((me,), build.negate(condition), span)
    return Invariant(name, frozenset(moves), not moves, check, span, holds, (holds,))


def random_turns(rules, seed, most_steps):
    """Yields the position in which each turn began with its end, and then the last position if the game is over."""
    chance = random.Random(seed)
    try:
        position = began = Position.set_up(rules, seed)
        while most_steps and (steps := list(position.offered().values())):
            began, most_steps = position if position.offers_moves else began, most_steps - 1
            position, ends = with_turn_ends(position, chance.choice(steps))
            yield from ((began, end) for end in ends)
    except RulesError:
        return
    if position.over:
        yield position, None


def false_invariants(rules, seed, count, most_steps=200):
    """Picks that many turns of a random game, the last among them."""
    turns = list(random_turns(rules, seed, most_steps))
    picked = random.Random(seed).sample(turns[:-1], min(count - 1, len(turns[:-1]))) + turns[-1:]
    return [
        never(f"{seed}.{n}", build.both(began_at(began), is_at(end.position)), began, [end.move])
        if end
        else never(f"{seed}.{n}", is_at(began), began)
        for n, (began, end) in enumerate(picked)
    ]
