"""Games for OpenSpiel's algorithms."""

import os
from typing import Any

from _rulespec.api.game import Game, as_game
from _rulespec.arguments import whole
from _rulespec.extras import require_extra
from rulespec import limits


def openspiel(game: Game | str | os.PathLike[str], *, max_steps: int = limits.TURNS) -> Any:
    """Makes a `pyspiel.Game`, from a game, a library name or a path. A game that lasts `max_steps` steps is cut off."""
    require_extra("pyspiel", "openspiel", "rulespec.openspiel")
    from _rulespec.bridges.openspiel.game import registered

    return registered(as_game(game), whole(max_steps, "max_steps", 1))
