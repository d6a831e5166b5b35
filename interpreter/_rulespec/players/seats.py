"""The kinds of computer seat."""

import random
from collections.abc import Callable

import attrs

from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.players.appraisal import Budget
from _rulespec.players.searcher import Searcher
from rulespec.diagnostics import listed
from rulespec.errors import RulespecError

Seat = Callable[[Position, random.Random], Step]
LEVELS = ("easy", "medium", "hard")
COMPUTER_SEATS = ("ai", "random", *LEVELS)
LEVEL_EFFORT = {"easy": 100, "medium": 5000}
EASY_SLIPS = 0.4
USUAL_SECONDS = 1.0


class ForfeitError(RulespecError):
    """The seat that was asked for a step cannot go on, and loses the game."""


def at_random(position: Position, chance: random.Random) -> Step:
    return chance.choice(position.legal_steps())


@attrs.frozen
class Strength:
    """How well the computer plays. `seconds` and `effort` are for a step; only `hard` thinks by the clock."""

    level: str = "hard"
    seconds: float | None = None
    effort: int | None = None

    def __attrs_post_init__(self) -> None:
        if self.level not in LEVELS:
            raise ValueError(f"level is {listed(LEVELS, 'or')}, not {self.level!r}")
        if self.seconds is not None and not (isinstance(self.seconds, int | float) and self.seconds > 0):
            raise ValueError(f"seconds is a number above 0, not {self.seconds!r}")
        if self.effort is not None and not (isinstance(self.effort, int) and self.effort > 0):
            raise ValueError(f"effort is a whole number from 1 up, not {self.effort!r}")

    def of_seat(self, kind: str) -> "Strength":
        """Gives a seat's strength. One that is named by a level plays at that level."""
        return attrs.evolve(self, level=kind) if kind in LEVELS else self

    @property
    def budget(self) -> Budget:
        effort = min(filter(None, [self.effort, LEVEL_EFFORT.get(self.level)]), default=None)
        return Budget(self.seconds or (None if effort else USUAL_SECONDS), effort)

    @property
    def slipping(self) -> float:
        """The share of its steps that it plays without a thought."""
        return EASY_SLIPS if self.level == "easy" else 0.0

    def slips(self, chance: random.Random) -> bool:
        return bool(self.slipping) and chance.random() < self.slipping


class Opponent:
    """A seat that searches. Making it may compile the rules."""

    def __init__(self, rules: Rules, strength: Strength, choice: EngineChoice) -> None:
        self.searcher, self.budget, self._strength = Searcher(rules, choice, is_awaited=True), strength.budget, strength
        self.engine = self.searcher.engine

    def __call__(self, position: Position, chance: random.Random) -> Step:
        return self.step(Observation.of(position), chance)

    def step(self, observation: Observation, chance: random.Random) -> Step:
        legal = observation.legal_steps()
        if len(legal) == 1 or self._strength.slips(chance):
            return chance.choice(legal)
        return self.searcher.step(observation, self.budget, chance)

    def policy(self, observation: Observation, chance: random.Random) -> dict[Step, float]:
        """Gives the probability of each legal step."""
        legal, slips = observation.legal_steps(), self._strength.slipping
        thought = self.searcher.policy(observation, self.budget, chance.getrandbits(64)) if legal[1:] else {legal[0]: 1}
        return {step: slips / len(legal) + (1 - slips) * thought.get(step, 0) for step in legal}


def computer_seat(kind: str, rules: Rules, strength: Strength, choice: EngineChoice) -> Seat:
    return at_random if kind == "random" else Opponent(rules, strength.of_seat(kind), choice)
