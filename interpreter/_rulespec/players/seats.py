"""The kinds of computer seat, and their levels."""

import random
from collections.abc import Callable

import attrs

from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.players.appraisal import Budget
from _rulespec.players.picking import searcher_for
from _rulespec.players.search import BRIEF_EFFORT
from rulespec.errors import RulespecError

Seat = Callable[[Position, random.Random], Step]
# Below the top, each level's effort for a step, and the share of steps that it overlooks.
LADDER = {
    "1": (10, 0.88),
    "2": (110, 0.58),
    "3": (450, 0.38),
    "4": (1200, 0.23),
    "5": (2400, 0.13),
    "6": (5000, 0.06),
    "7": (16_000, 0.025),
    "8": (80_000, 0.008),
    "9": (300_000, 0.0),
}
NUMBERED_LEVELS = (*LADDER, "10")
NAMED_LEVELS = {"easy": "2", "medium": "5", "hard": "10"}
LEVELS, LEVELS_IN_WORDS = (*NAMED_LEVELS, *NUMBERED_LEVELS), "easy, medium, hard or a number from 1 to 10"
COMPUTER_SEATS = ("ai", "random", *LEVELS)
USUAL_SECONDS = 1.0
# The clock makes games differ. At a fixed effort, trained weights need this to.
WHIM = 0.1


class ForfeitError(RulespecError):
    """The seat that was asked for a step cannot go on, and loses the game."""


def at_random(position: Position, chance: random.Random) -> Step:
    return chance.choice(position.legal_steps())


@attrs.frozen
class Strength:
    """How well the computer plays. `seconds` and `effort` are for a step.

    Only the top level thinks by the clock, on so many `cores`, and with any weights unless it `is_untrained`.
    """

    level: str = "hard"
    seconds: float | None = None
    effort: int | None = None
    cores: int = 1
    is_untrained: bool = False

    def __attrs_post_init__(self) -> None:
        if self.level not in LEVELS:
            raise ValueError(f"level is {LEVELS_IN_WORDS}, not {self.level!r}")
        if self.seconds is not None and not (isinstance(self.seconds, int | float) and self.seconds > 0):
            raise ValueError(f"seconds is a number above 0, not {self.seconds!r}")
        if self.effort is not None and not (isinstance(self.effort, int) and self.effort > 0):
            raise ValueError(f"effort is a whole number from 1 up, not {self.effort!r}")

    def of_seat(self, kind: str) -> "Strength":
        """Gives a seat's strength. One that is named by a level plays at that level."""
        return attrs.evolve(self, level=kind) if kind in LEVELS else self

    @property
    def _rung(self) -> tuple[int, float] | None:
        return LADDER.get(NAMED_LEVELS.get(self.level, self.level))

    @property
    def uses_weights(self) -> bool:
        return not (self._rung or self.is_untrained)

    def is_trained_for(self, kind: str) -> bool:
        return kind in COMPUTER_SEATS and kind != "random" and self.of_seat(kind).uses_weights

    @property
    def budget(self) -> Budget:
        most, oversight = self._rung or (None, None)
        effort = min(filter(None, [self.effort, most]), default=None)
        # In a slow game, a high level must not take longer than the top one.
        is_timed = not self.effort and (effort is None or effort > BRIEF_EFFORT)
        seconds = self.seconds or (USUAL_SECONDS if is_timed else None)
        return Budget(seconds, effort, None, self.cores, oversight, WHIM if effort else 0.0)


class Opponent:
    """A seat that searches. Making it may compile the rules."""

    def __init__(self, rules: Rules, strength: Strength, choice: EngineChoice) -> None:
        self.budget = strength.budget
        self.searcher = searcher_for(rules, choice, self.budget, strength.uses_weights, is_awaited=True)
        self.engine = self.searcher.engine

    def __call__(self, position: Position, chance: random.Random) -> Step:
        return self.step(Observation.of(position), chance)

    def step(self, observation: Observation, chance: random.Random) -> Step:
        legal = observation.legal_steps()
        return self.searcher.step(observation, self.budget, chance) if legal[1:] else chance.choice(legal)

    def policy(self, observation: Observation, chance: random.Random) -> dict[Step, float]:
        """Gives the probability of each legal step."""
        legal = observation.legal_steps()
        thought = self.searcher.policy(observation, self.budget, chance.getrandbits(64)) if legal[1:] else {legal[0]: 1}
        return {step: float(thought.get(step, 0)) for step in legal}


def computer_seat(kind: str, rules: Rules, strength: Strength, choice: EngineChoice) -> Seat:
    return at_random if kind == "random" else Opponent(rules, strength.of_seat(kind), choice)
