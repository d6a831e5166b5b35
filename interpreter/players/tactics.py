"""Wins and losses that are one step away. Among hundreds of steps, sampling overlooks them."""

import random
from contextlib import suppress

from interpreter.core.engine import Engine
from interpreter.core.moves import Move
from interpreter.core.python.runtime import Candidate, Data
from interpreter.core.views import View
from rulespec.errors import RulesError
from rulespec.program.components import ASKED, WINNERS

STATES_IMAGINED = 12
MOST_STEPS_TRIED = 5000


def _wins(engine: Engine, data: Data, step: Candidate) -> bool:
    with suppress(RulesError):
        return bool(engine.play(data, step)[WINNERS] == 1 << data[ASKED])
    return False


def win_at_once(view: View, moves: list[Move], chance: random.Random) -> Move | None:
    """One that wins whatever the player has not seen."""
    engine, winning = view.game._plain_engine, moves[:MOST_STEPS_TRIED]
    for _ in range(STATES_IMAGINED):
        data = view._imagine(chance) if winning else ()
        winning = [move for move in winning if _wins(engine, data, move._spelling.candidate)]
    return winning[0] if winning else None


def first_that_survives(view: View, ranked: list[Move]) -> Move:
    """The first after which no other player wins at once; or else the first. For games with nothing hidden."""
    engine, me, tried = view.game._plain_engine, view._data[ASKED], 0
    refutation: Candidate | None = None
    for move in ranked:
        with suppress(RulesError):
            data = engine.play(view._data, move._spelling.candidate)
            replies = engine.candidates(data) if data[ASKED] != me else []
            # What beat one step most likely beats the next.
            likely = [refutation] if refutation and refutation in replies else []
            for reply in [*likely, *replies][: MOST_STEPS_TRIED - tried]:
                tried += 1
                if _wins(engine, data, reply):
                    refutation = reply
                    break
            else:
                if not data[WINNERS] or data[WINNERS] >> me & 1:
                    return move
    return ranked[0]
