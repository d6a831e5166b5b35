"""Games that are played without naming their steps, and following one again to tell what happened in it."""

import random
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.protocol import DisagreementError
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec import limits
from rulespec.errors import PlayError, RulesError
from rulespec.program.slots import ASKED, TURNS

if TYPE_CHECKING:
    from _rulespec.engines.native.playouts import Playouts

STEPS_FOR_A_THOUSAND_LISTED = 10


def failure_after(position: Position, line: Iterable[Candidate], error: RulesError | None) -> PlayError:
    """Makes an error tell the steps that led to it. With no error, the game is stuck after them."""
    try:
        for candidate in line:
            position = position.after(position.rules.namer.among(candidate, position.candidates(), position.data))
    except PlayError as in_last_step:
        return in_last_step
    return position.failure(error.diagnostics[0]) if error else position.failure(position.why_stuck(), stuck=True)


def played_out(start: Position, chance: random.Random, max_turns: int) -> tuple[Position, int]:
    """Plays at random. Gives the last position, which has no history, and the work that it took, counted in steps."""
    engine, data, line, listed, steps_in_turn = start.rules.plain_engine, start.data, list[Candidate](), 0, 0
    try:
        while data[ASKED] >= 0 and data[TURNS] < max_turns and steps_in_turn < limits.STEPS_IN_A_TURN:
            if not (candidates := engine.candidates(data)):
                break
            line.append(chance.choice(candidates))
            turn, data, listed = data[TURNS], engine.play(data, line[-1]), listed + len(candidates) // 1000
            steps_in_turn = steps_in_turn + 1 if data[TURNS] == turn else 0
        else:
            return Position(start.rules, data), len(line) + listed * STEPS_FOR_A_THOUSAND_LISTED
    except RulesError as error:
        raise failure_after(start, line, error) from None
    raise failure_after(start, line, None)


def retraced(rules: Rules, playouts: "Playouts", number: int) -> Iterator[Position]:
    """Yields that game's positions, for as far as machine code went.

    Raises PlayError where the rules fail, and DisagreementError where the two engines part.
    """
    trace, position = playouts.trace(number), Position.start(rules, playouts.seed_of(number))
    yield position
    for traced, offered in trace.steps:
        steps = {playouts.as_traced(step.candidate): step for step in position.legal_steps()}
        if traced not in steps or offered not in (len(steps), None):
            raise DisagreementError("the two engines offer different steps")
        position = position.after(steps[traced])
        yield position
    if trace.last and trace.last[: rules.components.size] != position.data[: rules.components.size]:
        raise DisagreementError("the two engines end in different states")
