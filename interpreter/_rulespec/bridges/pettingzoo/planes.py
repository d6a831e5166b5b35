"""A view as planes of numbers. Players are counted on from the viewer, who is player 0."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from _rulespec.model.observation import View
from _rulespec.model.rules import Game
from rulespec.program import code, offsets, types
from rulespec.program.components import ASKED, CURRENT_MOVE, FACE_DOWN, FILLED, REPETITIONS, RESTING_AT, RETIRED, Field
from rulespec.program.masks import mask_of
from rulespec.program.notation import names_of

# A float32 holds every whole number up to this.
LARGEST = 1 << 24
Plane = tuple[str, Any]


class Planes:
    """The board's first row comes first, and the zones' slots fill further rows after its last."""

    def __init__(self, game: Game) -> None:
        self._program, self._components = game._program, game._program.components
        components, nodes = self._components, game._program.graph.nodes
        self._width = components.grid.width or max((zone.size for zone in components.zones.values()), default=1)
        self._cells = self._width * max(1, math.ceil(components.cell_count / self._width))
        asking = [i for i, node in enumerate(nodes) if isinstance(node.action, code.Choose | code.May | code.Turn)]
        self._questions = {index: self._program.span_of(index) for index in asking}
        start = game.start().view(game.players[0])
        self.names = [name for name, _ in self._planes(start, ())]
        self.shape = self._cells // self._width, self._width, len(self.names)

    def of(self, view: View, last_chosen: Sequence[int]) -> NDArray[numpy.float32]:
        planes = numpy.empty((self._cells, len(self.names)), numpy.float32)
        for index, (_, values) in enumerate(self._planes(view, last_chosen)):
            planes[:, index] = values
        return planes.clip(-LARGEST, LARGEST).reshape(self.shape)

    def _bits(self, mask: int) -> NDArray[numpy.uint8]:
        packed = numpy.frombuffer(mask.to_bytes(self._cells // 8 + 1, "little"), numpy.uint8)
        return numpy.unpackbits(packed, count=self._cells, bitorder="little")

    def _planes(self, view: View, last_chosen: Sequence[int]) -> Iterator[Plane]:
        components, data, seen = self._components, view._data, ~view._unseen
        seats = [(view._seat + step) % len(components.players) for step in range(len(components.players))]
        for step, seat in enumerate(seats):
            yield f"pieces of player {step}", self._bits(data[components.owners + seat] & seen)
        for kind in components.kinds.values():
            yield kind.name, self._bits(data[kind.slot] & seen)
        for field in components.attributes.values():
            holders = self._bits(
                sum(data[k.slot] for k in components.kinds.values() if field.name in k.attributes) & seen
            )
            values = numpy.zeros(self._cells, object)
            values[: components.cell_count] = data[field.slot : field.slot + components.cell_count]
            yield from ((name, plane * holders) for name, plane in self._encoded(field, values, seats, False))
        if components.unseen is not None:
            yield "face down", self._bits(data[FACE_DOWN] & data[FILLED])
            for step, seat in enumerate(seats):
                yield f"unseen by player {step}", self._bits(data[components.unseen + seat])
        yield "board", self._bits(components.grid.cells)
        yield "chosen in the last step", self._bits(mask_of(last_chosen))
        for field in components.variables.values():
            for step, seat in enumerate(seats if field.per_player else [0]):
                planes = self._encoded(field, data[field.slot + seat], seats, True)
                yield from ((name + f" of player {step}" * field.per_player, plane) for name, plane in planes)
        yield from self._of_the_course(view, seats)

    def _encoded(self, field: Field, value: Any, seats: list[int], is_var: bool) -> Iterator[Plane]:
        """Of one value, or of an array of them."""
        is_set = field.type.kind in ("set", "steps")
        member = field.type.member if field.type.kind == "set" and field.type.member else field.type
        if member == types.CELL and is_var:
            yield field.name, self._bits(value if is_set else (value >= 0) << max(0, value))
            return
        if member.kind == "player":
            labels = {seat: f"player {step}" for step, seat in enumerate(seats)}
        elif member.kind in ("enum", "kind"):
            labels = dict(enumerate(names_of(self._components, member)))
        elif member.kind in ("steps", "offset"):
            labels = dict(enumerate(offsets.COMPASS))
        elif is_set:
            labels = {n: str(n) for n in range(self._components.cell_count if member == types.CELL else 64)}
        else:
            yield field.name, value
            return
        for index, label in labels.items():
            yield f"{field.name}: {label}", value >> index & 1 if is_set else value == index

    def _of_the_course(self, view: View, seats: list[int]) -> Iterator[Plane]:
        data, program = view._data, self._program
        for seat, player in enumerate(view.game.players):
            yield f"viewer is {player}", seat == view._seat
        for step, seat in enumerate(seats):
            yield f"player {step} is asked", seat == data[ASKED]
            if self._components.can_retire:
                yield f"player {step} has retired", data[RETIRED] >> seat & 1
        if program.has_play or program.graph.slots:
            here = self._questions.get(data[RESTING_AT])
            for span in dict.fromkeys(self._questions.values()):
                yield f"asked at {span.source.path.name if span.source.path else 'line'}:{span.line}", span == here
        yield "within a turn", data[CURRENT_MOVE] >= 0
        if program.reads_turns:
            yield "turns", view.turns
        yield "repetitions", data[REPETITIONS]
