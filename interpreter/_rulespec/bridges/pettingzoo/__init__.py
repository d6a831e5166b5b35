"""Games for reinforcement learning."""

import os
from typing import TYPE_CHECKING

from _rulespec.api.loading import load, require_extra
from _rulespec.model.rules import Game
from rulespec import limits

if TYPE_CHECKING:
    from _rulespec.bridges.pettingzoo.environment import Environment


def env(
    game: Game | str | os.PathLike[str], render_mode: str | None = None, *, max_steps: int = limits.TURNS
) -> "Environment":
    """A PettingZoo AEC environment, from a game, a library name or a path."""
    require_extra("pettingzoo", "rl", "rulespec.env")
    from _rulespec.bridges.pettingzoo.environment import Environment

    return Environment(game if isinstance(game, Game) else load(game), render_mode, max_steps)
