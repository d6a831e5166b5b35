"""An observation as planes of numbers. Players are counted on from the viewer, who is player 0."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from _rulespec.model.domains import bounds_of
from _rulespec.model.observation import Observation
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.program import code, offsets, types
from rulespec.program.components import Keys
from rulespec.program.masks import mask_of, members
from rulespec.program.notation import names_of, write_value
from rulespec.program.schema import Data, Shape, StateField, Use
from rulespec.program.slots import REPETITIONS, RESTING_AT, RETIRED

# A float32 holds every whole number up to this.
LARGEST = 1 << 24
# Deeper pieces are only in the planes of their slots.
DEEPEST = 8


class Plane(NamedTuple):
    """One value for all cells, or one for each, and the least and the most that any can be."""

    name: str
    values: Any
    least: int = 0
    most: int = 1


class Planes:
    """Encodes observations. The board's first row comes first and the zones' slots fill further rows."""

    def __init__(self, rules: Rules) -> None:
        self._program, self._components, self._schema = rules.program, rules.components, rules.schema
        components, nodes = rules.components, rules.program.graph.nodes
        self._width = components.grid.width or max((zone.size for zone in components.zones.values()), default=1)
        self._cells = self._width * max(1, math.ceil(components.cell_count / self._width))
        asking = [i for i, node in enumerate(nodes) if isinstance(node.action, code.Choose | code.May | code.Turn)]
        self._questions = {index: self._program.span_of(index) for index in asking}
        planes = list(self._planes(Observation(Position.start(rules), 0), ()))
        self.names = [plane.name for plane in planes]
        self.shape = self._cells // self._width, self._width, len(self.names)
        self.least = self._stacked(plane.least for plane in planes)
        self.most = self._stacked(plane.most for plane in planes)

    def of(self, observation: Observation, last_chosen: Iterable[int]) -> NDArray[numpy.float32]:
        return self._stacked(plane.values for plane in self._planes(observation, last_chosen))

    def _stacked(self, layers: Iterable[Any]) -> NDArray[numpy.float32]:
        planes = numpy.empty((self._cells, len(self.names)), numpy.float32)
        for index, values in enumerate(layers):
            planes[:, index] = values
        return planes.clip(-LARGEST, LARGEST).reshape(self.shape)

    def _bits(self, mask: int) -> NDArray[numpy.uint8]:
        packed = numpy.frombuffer(mask.to_bytes(self._cells // 8 + 1, "little"), numpy.uint8)
        return numpy.unpackbits(packed, count=self._cells, bitorder="little")

    def _planes(self, observation: Observation, last_chosen: Iterable[int]) -> Iterator[Plane]:
        count = len(self._components.players)
        seats = [(observation.seat + offset) % count for offset in range(count)]
        yield from self._of_fields(self._schema.pieces, observation, seats)
        yield from self._of_stacks(observation, seats)
        yield Plane("board", self._bits(self._components.grid.cells))
        yield Plane("chosen in the last step", self._bits(mask_of(last_chosen)))
        yield from self._of_fields(self._schema.variables, observation, seats)
        yield from self._of_the_course(observation, seats)

    def _of_stacks(self, observation: Observation, seats: list[int]) -> Iterator[Plane]:
        """Gives each stack's height on its cell, and there too the owner and kind of the first few covered pieces."""
        if not (stacks := self._components.stacks):
            return
        data, covered, heights = observation.data, observation.covered, numpy.zeros(self._cells)
        heights[list(covered)] = [len(slots) for slots in covered.values()]
        yield Plane("covered pieces", heights, most=stacks.most)
        masks = {f"player {number}": self._components.owners + seat for number, seat in enumerate(seats)}
        masks |= {kind.name: kind.slot for kind in self._components.kinds.values()}
        for depth, (name, slot) in product(range(min(stacks.most, DEEPEST)), masks.items()):
            cells = (cell for cell, slots in covered.items() if slots[depth:] and data[slot] >> slots[depth] & 1)
            yield Plane(f"{name} at depth {depth + 1}", self._bits(mask_of(cells)))

    def _of_keys(self, field: StateField, keys: Keys, values: Data, seats: list[int]) -> Iterator[Plane]:
        """Encodes a var of cells on those cells, and any other with planes for each key."""
        if keys.type != types.CELL:
            for key, value in zip(keys.members, values, strict=True):
                label = f" for {write_value(self._components, keys.type, key)}"
                yield from (plane._replace(name=plane.name + label) for plane in self._encoded(field, value, seats))
            return
        spread, holders = numpy.zeros(self._cells, object), self._bits(mask_of(keys.members))
        spread[list(keys.members)] = values
        for name, held, least, most in self._encoded(field._replace(shape=Shape.ARRAY), spread, seats):
            yield Plane(name, held * holders, min(0, least), max(0, most))

    def _of_fields(self, fields: Iterable[StateField], observation: Observation, seats: list[int]) -> Iterator[Plane]:
        data, kinds = observation.data, self._components.kinds.values()
        for field in (field for field in fields if Use.PLANES in field.uses):
            if field.shape == Shape.ARRAY:
                shown = (
                    cell for cell in members(observation.unseen) if f".{field.name}" in observation.glimpse_at(cell)
                )
                holders = self._bits(
                    mask_of(shown) | sum(data[kind.slot] for kind in kinds if field.name in kind.attributes)
                )
                values = numpy.zeros(self._cells, object)
                values[: len(field.slots)] = data[field.run]
                for name, held, least, most in self._encoded(field, values, seats):
                    # A cell with no such piece holds 0, whatever the attribute's domain.
                    yield Plane(name, held * holders, min(0, least), max(0, most))
                continue
            for number, seat in enumerate(seats if field.per_player else [0]):
                whose = f"{' of' if field.declared else ''} player {number}" if field.per_player else ""
                own = tuple(data[slot] for slot in field.slots_of(seat))
                planes = (
                    self._of_keys(field, field.keys, own, seats) if field.keys else self._encoded(field, own[0], seats)
                )
                if field.declared and field.declared.is_secret:
                    is_known = field.slots_of(seat).start not in observation.unknown
                    planes = (Plane(it.name, it.values * is_known, min(0, it.least), max(0, it.most)) for it in planes)
                yield from (plane._replace(name=plane.name + whose) for plane in planes)

    def _encoded(self, field: StateField, value: Any, seats: list[int]) -> Iterator[Plane]:
        """Encodes one value, or an array of them."""
        is_set = field.type.kind in ("set", "steps")
        member = field.type.member if field.type.kind == "set" and field.type.member else field.type
        if member == types.CELL and field.shape != Shape.ARRAY:
            yield Plane(field.name, self._bits(value if is_set else (value >= 0) << max(0, value)))
            return
        if member.kind == "player":
            labels = {seat: f"player {number}" for number, seat in enumerate(seats)}
        elif member.kind in ("enum", "kind"):
            labels = dict(enumerate(names_of(self._components, member)))
        elif member.kind in ("steps", "offset"):
            labels = dict(enumerate(offsets.COMPASS))
        elif is_set:
            labels = {n: str(n) for n in range(self._components.cell_count if member == types.CELL else 64)}
        else:
            yield Plane(field.name, value, *self._bounds(field))
            return
        for index, label in labels.items():
            yield Plane(f"{field.name}: {label}", value >> index & 1 if is_set else value == index)

    def _bounds(self, field: StateField) -> tuple[int, int]:
        """Gives the bounds of a number, a truth value, or a cell that is held as its number."""
        if field.type == types.NUMBER and field.declared:
            # Kinds share an attribute's plane, and each may give it a domain of its own.
            kinds = self._components.kinds.values() if field.shape == Shape.ARRAY and not field.keys else ()
            declared = [kind.attributes[field.name] for kind in kinds if field.name in kind.attributes]
            ends = [end for each in declared or [field.declared] for end in bounds_of(each)]
            return min(ends), max(ends)
        return (types.NOWHERE, self._components.cell_count - 1) if field.type == types.CELL else (0, 1)

    def _of_the_course(self, observation: Observation, seats: list[int]) -> Iterator[Plane]:
        data, program = observation.data, self._program
        for seat, player in enumerate(observation.rules.players):
            yield Plane(f"viewer is {player}", seat == observation.seat)
        for number, seat in enumerate(seats):
            yield Plane(f"player {number} is asked", seat == observation.asked)
            if self._components.can_retire:
                yield Plane(f"player {number} has retired", data[RETIRED] >> seat & 1)
        if program.has_play or program.graph.slots:
            here = self._questions.get(data[RESTING_AT])
            for span in dict.fromkeys(self._questions.values()):
                yield Plane(
                    f"asked at {span.source.path.name if span.source.path else 'line'}:{span.line}", span == here
                )
        yield Plane("within a turn", observation.is_in_turn)
        if program.reads_turns:
            yield Plane("turns", observation.turns, most=LARGEST)
        yield Plane("repetitions", data[REPETITIONS], most=LARGEST)
