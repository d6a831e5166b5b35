"""Invariants and `expect`s that do not hold, with the values of their parts."""

from typing import Any

import attrs

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.rules import Game
from rulespec.diagnostics import Span, shortened
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.game import Invariant
from rulespec.program.notation import write_wording


@attrs.define
class Verdict:
    """Listens to one claim being checked. `span` stays None while it holds."""

    components: Components
    span: Span | None = None
    parts: dict[str, str] = attrs.Factory(dict)
    _listening: bool = False

    def hear(self, event: code.Emit, state: list[Any], values: tuple[Any, ...]) -> None:
        if event.keyword == "failed":
            self._listening = self.span is None
            self.span = self.span or event.span
        elif event.keyword == "part" and self._listening:
            text = shortened(write_wording(self.components, event.wording, values), 200)
            self.parts[" ".join(event.span.text.split())] = text


@attrs.frozen
class Breach:
    invariant: Invariant
    me: str
    parts: dict[str, str]


def breach_of(game: Game, invariant: Invariant, me: int, now: Data, turn_start: Data) -> Breach | None:
    """Raises RulesError if the invariant itself cannot be worked out."""
    verdict = Verdict(game._program.components)
    try:
        game._engine.perform(invariant.check, [*now, *turn_start], verdict.hear, me)
    except RulesError:
        # A part may be one that `and` or `or` would have kept from being worked out.
        if verdict.span is None:
            raise
    return Breach(invariant, game.players[me], verdict.parts) if verdict.span else None
