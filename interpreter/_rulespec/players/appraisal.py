"""What a search is allowed, and what it finds."""

import attrs

from _rulespec.model import Step


@attrs.frozen
class Budget:
    """The limits for one step. The search stops at the first limit that it meets; with none, only when it is told to.

    `effort` counts the positions looked at. `depth` is in steps, and binds only a search that works by depth.
    With an `oversight` it plays as a level does, and overlooks about that share of the steps. A `whim` is how
    far it may misjudge a position's worth, so that trained weights do not always play the same game.
    """

    seconds: float | None = None
    effort: int | None = None
    depth: int | None = None
    cores: int = 1
    oversight: float | None = None
    whim: float = 0.0

    @property
    def is_counted(self) -> bool:
        """Whether it has a limit that is counted, and so must give the same answer each time."""
        return bool(self.effort or self.depth)


@attrs.frozen
class Appraisal:
    """A step, with the points that it can expect as `chance`: 1 for a win, a half for a draw, 0 for a loss.

    In a game with a `payoff`, that is what it expects, and `chance` places it between the least and the most. In an
    equilibrium, it is played with that `probability`.
    """

    step: Step
    chance: float
    proven: bool = False
    payoff: float | None = None
    probability: float | None = None

    @property
    def prospect(self) -> str:
        if self.proven:
            return ("a forced loss", "a draw with best play", "a forced win")[round(2 * self.chance)]
        odds = f"about {min(max(self.chance, 0.01), 0.99):.0%} to win"
        worth = odds if self.payoff is None else f"worth about {self.payoff:z.1f}"
        return worth if self.probability is None else f"{worth}; play it {self.probability:.0%} of the time"


@attrs.frozen
class Analysis:
    """What a search found. `steps` has the best first."""

    steps: tuple[Appraisal, ...]
    effort: int
    depth: int
    seconds: float
