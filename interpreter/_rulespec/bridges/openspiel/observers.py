"""What OpenSpiel's algorithms are told of a state, for one player."""

from typing import Any

import numpy

from _rulespec.model import Observation, Position
from _rulespec.model.planes import Planes
from _rulespec.model.sights import Sight


class Observer:
    """With perfect recall it gives the information state, and else what the player sees now, as text and as planes."""

    def __init__(self, planes: Planes, recalls: bool) -> None:
        self._planes, self._recalls = planes, recalls
        self.tensor = numpy.zeros(0 if recalls else numpy.prod(planes.shape), numpy.float32)
        self.dict = {} if recalls else {"observation": self.tensor.reshape(planes.shape)}

    def set_from(self, state: Any, player: int) -> None:
        position = _last_position(state)
        self.tensor[:] = self._planes.of(position, player).flat if position and self.dict else 0

    def string_from(self, state: Any, player: int) -> str:
        position = _last_position(state)
        if position is None:
            return f"player {player}, before the start"
        observation = Observation(position, player)
        if not self._recalls:
            return observation.text()
        if not isinstance(sight := observation.chapter, Sight):
            return f"{observation.viewer}: {state.history_str()}"
        steps = list[str]()
        while not sight.table and sight.previous:
            steps, sight = [str(sight.step), *steps], sight.previous
        # Only the digest holds all that was seen on the way.
        return f"{observation.viewer}: {' '.join(steps)} #{observation.digest.hex()}"


def _last_position(state: Any) -> Position | None:
    """Gives the position, or while chance has yet to fall, the one before."""
    node = state.moment.node
    return node if isinstance(node, Position) else node.before
