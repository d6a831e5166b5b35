"""What a search is allowed, and what it finds."""

import attrs

from _rulespec.model.step import Move


@attrs.frozen
class Budget:
    """For one step. The search stops at the first limit that it meets; with none, only when it is told to.

    `effort` counts the positions looked at. `depth` is in steps, and binds only a search that works by depth.
    """

    seconds: float | None = None
    effort: int | None = None
    depth: int | None = None


@attrs.frozen
class Appraisal:
    """`chance` estimates the points that the step earns: 1 for a win, a half for a draw, 0 for a loss."""

    move: Move
    chance: float
    proven: bool = False


@attrs.frozen
class Analysis:
    """`steps` has the best first. `method` names the kind of search, in words."""

    steps: tuple[Appraisal, ...]
    method: str
    effort: int
    depth: int
    seconds: float
