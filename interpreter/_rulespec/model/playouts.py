"""Follows a game that machine code has played, on the plain engine."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from _rulespec.engines.protocol import DisagreementError
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules

if TYPE_CHECKING:
    from _rulespec.engines.native.playouts import Playouts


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
