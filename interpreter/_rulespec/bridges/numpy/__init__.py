"""Many games at once, as NumPy arrays."""

import os
from typing import TYPE_CHECKING

from _rulespec.api.game import Game, as_game
from _rulespec.extras import require_extra
from rulespec import limits

if TYPE_CHECKING:
    from _rulespec.bridges.numpy.games import Batch


def batch(
    game: Game | str | os.PathLike[str],
    size: int,
    seed: int = 0,
    *,
    position: str | None = None,
    max_steps: int = limits.TURNS,
) -> "Batch":
    """Makes that many games for a learner to step together, from a game, a library name or a path."""
    require_extra("numpy", "rl", "rulespec.batch")
    from _rulespec.bridges.numpy.games import Batch

    return Batch(as_game(game), size, seed, position, max_steps)
