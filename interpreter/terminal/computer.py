"""The steps that nobody types: a computer's, and a forced pass."""

import functools
import random
import threading
from collections.abc import Callable

from interpreter.core.engine import Engine
from interpreter.core.game import Game
from interpreter.core.moves import Move
from interpreter.core.state import State
from interpreter.players.monte_carlo import search
from interpreter.terminal.session import Session

Stop = Callable[[], bool]
_ONE_SEARCH_AT_A_TIME = threading.Lock()


def thought(session: Session, seat: str | None) -> Callable[[Stop], Move]:
    """Work that may run on another thread. The same seed and steps give the same answer, however they came about."""
    state, chance = session.state, random.Random(f"{session.seed} {session.index}")
    legal = state._by_text()

    def think(stop: Stop) -> Move:
        if seat == "random" or len(legal) == 1:
            return chance.choice(list(legal.values()))
        private = State(_twin(state.game._engine, state.game), state._data, state._chapter, state._origin)
        with _ONE_SEARCH_AT_A_TIME:
            return legal[str(search(private.view(str(state.player)), chance, stop=stop))]

    return think


@functools.lru_cache(maxsize=1)
def _twin(engine: Engine, game: Game) -> Game:
    """The game with an engine of its own, since one engine cannot serve two threads."""
    return game._on(Engine(engine.program))
