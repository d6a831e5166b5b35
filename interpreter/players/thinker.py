import random
import time
from collections.abc import Callable

from interpreter.core.game import Game
from interpreter.core.views import View
from interpreter.native.choice import EngineChoice
from interpreter.players.analysis import Analysis, Appraisal, Budget
from interpreter.players.monte_carlo import search


class Thinker:
    """Searches one game. Making it may compile the rules. It serves one thread at a time."""

    def __init__(self, game: Game, choice: EngineChoice) -> None:
        self.game, self.engine = game, "core"

    def analyse(
        self, view: View, budget: Budget, seed: int = 0, best: int = 1, stop: Callable[[], bool] = lambda: False
    ) -> Analysis:
        """Appraises at most the `best` few steps. `stop` is asked often whether to answer at once."""
        started = time.monotonic()

        def is_over() -> bool:
            return stop() or (budget.seconds is not None and time.monotonic() - started > budget.seconds)

        move = search(view, random.Random(seed), 10 * (budget.effort or 10**9), is_over)
        return Analysis((Appraisal(move, 0.5),), "tree search", 1, 1, time.monotonic() - started)
