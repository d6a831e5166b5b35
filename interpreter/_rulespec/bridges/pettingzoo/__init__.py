"""Games for reinforcement learning."""

import os
from typing import TYPE_CHECKING

from _rulespec.api.game import Game, as_game
from _rulespec.extras import require_extra
from rulespec import limits

if TYPE_CHECKING:
    from _rulespec.bridges.pettingzoo.environment import Environment


def env(
    game: Game | str | os.PathLike[str],
    render_mode: str | None = None,
    *,
    max_steps: int = limits.TURNS,
    position: str | None = None,
) -> "Environment":
    """Makes a PettingZoo AEC environment, from a game, a library name or a path."""
    require_extra("pettingzoo", "rl", "rulespec.env")
    from _rulespec.bridges.pettingzoo.environment import Environment

    return Environment(as_game(game), render_mode, max_steps, position)
