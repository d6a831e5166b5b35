"""Defines a learner's planes as expressions, which either engine can work out on a censored state.

Players are counted on from the viewer, who is player 0.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, product
from typing import NamedTuple

from rulespec.lowering import expressions as build
from rulespec.lowering.domains import bounds_of
from rulespec.lowering.expressions import ONE, load
from rulespec.lowering.stacks import pile_of
from rulespec.program import code, offsets, types
from rulespec.program.code import Const, Expr, Var
from rulespec.program.components import Keys
from rulespec.program.game import Program
from rulespec.program.masks import mask_of
from rulespec.program.notation import names_of, write_value
from rulespec.program.operations import Op
from rulespec.program.schema import Shape, StateField, Use
from rulespec.program.slots import ASKED, CURRENT_MOVE, REPETITIONS, RESTING_AT, RETIRED, TURNS

# A float32 holds every whole number up to this. A value beyond is clipped.
LARGEST = 1 << 24
# Deeper pieces are only in the planes of their slots.
DEEPEST = 8
# The viewer's seat, whether the state is uncensored, the cells chosen in the last step, and the cell being painted.
VIEWER, SEES_ALL, CHOSEN, CELL = (Var(name) for name in ("viewer", "sees all", "chosen", "cell"))


class Plane(NamedTuple):
    """Holds `value` on the cells of the mask `where`, and 0 on the rest. Only the value may read CELL."""

    name: str
    where: Expr
    value: Expr = ONE
    least: int = 0
    most: int = 1

    @property
    def varies(self) -> bool:
        """Whether its value has to be worked out for each cell."""
        return CELL in self.value.free


class Run(NamedTuple):
    """Planes that follow each other from `first`, and that vary over the same cells."""

    first: int
    where: Expr
    values: list[Expr]


class PlaneRules:
    """The planes of one game. The board's first row comes first and the zones' slots fill further rows."""

    def __init__(self, program: Program) -> None:
        self._program, self._parts, schema = program, program.components, program.schema()
        parts, count = self._parts, len(program.components.players)
        width = parts.grid.width or max((zone.size for zone in parts.zones.values()), default=1)
        rows = max(1, math.ceil(parts.cell_count / width))
        self.cells = rows * width
        self._everywhere = Const((1 << self.cells) - 1)
        self._seats = [build.lookup(((seat + on) % count for seat in range(count)), VIEWER) for on in range(count)]
        self.planes = [
            *self._of_fields(schema.pieces),
            *self._of_stacks(),
            Plane("board", Const(parts.grid.cells)),
            Plane("chosen in the last step", CHOSEN),
            *self._of_fields(schema.variables),
            *self._of_the_course(),
        ]
        self.shape = rows, width, len(self.planes)
        self.runs = list[Run]()
        for where, alike in groupby(enumerate(self.planes), lambda it: it[1].where if it[1].varies else None):
            if where is not None:
                indices, planes = zip(*alike, strict=True)
                self.runs.append(Run(indices[0], where, [plane.value for plane in planes]))

    def _of_stacks(self) -> Iterator[Plane]:
        """Gives each stack's height on its cell, and there too the owner and kind of the first few covered pieces."""
        if not (stacks := self._parts.stacks):
            return
        tall, covered = load(stacks.tall), build.intersection(pile_of(stacks, CELL), stacks.slots)
        yield Plane("covered pieces", tall, build.count(covered), most=stacks.most)
        masks = {f"player {number}": load(self._parts.owners, seat) for number, seat in enumerate(self._seats)}
        masks |= {kind.name: load(kind.slot) for kind in self._parts.kinds.values()}
        pile = Var("pile")
        for depth, (name, mask) in product(range(min(stacks.most, DEEPEST)), masks.items()):
            slot = build.intersection(build.shift(build.bit(build.apply(Op.LOWEST, pile)), depth), pile)
            is_there = build.let(pile, covered, build.some(build.intersection(slot, mask)))
            yield Plane(f"{name} at depth {depth + 1}", tall, is_there)

    def _of_fields(self, fields: Iterable[StateField]) -> Iterator[Plane]:
        for field in (field for field in fields if Use.PLANES in field.uses):
            if field.shape == Shape.ARRAY:
                yield from map(_with_zero, self._encoded(field, self._holders(field), load(field.slots.start, CELL)))
                continue
            is_secret = bool(field.declared and field.declared.is_secret)
            for number, seat in enumerate(self._seats if field.per_player else [build.ZERO]):
                whose = f"{' of' if field.declared else ''} player {number}" if field.per_player else ""
                is_known = SEES_ALL if is_secret and (number or not field.per_player) else ONE
                where = build.select(is_known, self._everywhere, 0)
                if field.keys:
                    planes = self._of_keys(field, field.keys, where, seat)
                else:
                    planes = self._encoded(field, where, load(field.slots.start, seat))
                for plane in map(_with_zero, planes) if is_secret else planes:
                    yield plane._replace(name=plane.name + whose)

    def _holders(self, attribute: StateField) -> Expr:
        """Gives the cells on which the viewer knows an attribute: with its piece's kind, or shown alone."""
        parts = self._parts
        known: list[Expr] = [load(kind.slot) for kind in parts.kinds.values() if attribute.name in kind.attributes]
        if parts.unseen is not None and (shown := parts.glimpses.get(f".{attribute.name}")) is not None:
            known.append(build.select(SEES_ALL, 0, build.intersection(load(parts.unseen, VIEWER), load(shown, VIEWER))))
        return build.union(*known)

    def _of_keys(self, field: StateField, keys: Keys, where: Expr, seat: Expr) -> Iterator[Plane]:
        """Encodes a var of cells on those cells, and any other with planes for each key."""

        def at(index: build.Operand) -> Expr:
            return load(field.slots.start, build.add(build.apply(Op.MULTIPLY, seat, len(keys.members)), index))

        if keys.type == types.CELL:
            indices = {cell: index for index, cell in enumerate(keys.members)}
            value = at(build.lookup((indices.get(cell, 0) for cell in range(self.cells)), CELL))
            where = build.intersection(where, mask_of(keys.members))
            yield from map(_with_zero, self._encoded(field._replace(shape=Shape.ARRAY), where, value))
            return
        for index, key in enumerate(keys.members):
            label = f" for {write_value(self._parts, keys.type, key)}"
            yield from (plane._replace(name=plane.name + label) for plane in self._encoded(field, where, at(index)))

    def _encoded(self, field: StateField, where: Expr, value: Expr) -> Iterator[Plane]:
        is_set = field.type.kind in ("set", "steps")
        member = field.type.member if field.type.kind == "set" and field.type.member else field.type
        if member == types.CELL and field.shape != Shape.ARRAY:
            yield Plane(field.name, build.intersection(where, value if is_set else build.bit(value)))
            return
        labels: Iterable[tuple[build.Operand, str]]
        if member.kind == "player":
            labels = ((seat, f"player {number}") for number, seat in enumerate(self._seats))
        elif member.kind in ("enum", "kind"):
            labels = enumerate(names_of(self._parts, member))
        elif member.kind in ("steps", "offset"):
            labels = enumerate(offsets.COMPASS)
        elif is_set:
            labels = ((n, str(n)) for n in range(self._parts.cell_count if member == types.CELL else 64))
        else:
            yield Plane(field.name, where, value, *self._bounds(field))
            return
        for index, label in labels:
            yield Plane(f"{field.name}: {label}", where, (build.has if is_set else build.equal)(value, index))

    def _bounds(self, field: StateField) -> tuple[int, int]:
        """Gives the bounds of a number, a truth value, or a cell that is held as its number."""
        if field.type == types.NUMBER and field.declared:
            # Kinds share an attribute's plane, and each may give it a domain of its own.
            kinds = self._parts.kinds.values() if field.shape == Shape.ARRAY and not field.keys else ()
            declared = [kind.attributes[field.name] for kind in kinds if field.name in kind.attributes]
            ends = [end for each in declared or [field.declared] for end in bounds_of(each)]
            return min(ends), max(ends)
        return (types.NOWHERE, self._parts.cell_count - 1) if field.type == types.CELL else (0, 1)

    def _of_the_course(self) -> Iterator[Plane]:
        program, everywhere = self._program, self._everywhere
        for own, player in enumerate(self._parts.players):
            yield Plane(f"viewer is {player.name}", everywhere, build.equal(VIEWER, own))
        for number, seat in enumerate(self._seats):
            yield Plane(f"player {number} is asked", everywhere, build.equal(load(ASKED), seat))
            if self._parts.can_retire:
                yield Plane(f"player {number} has retired", everywhere, build.has(load(RETIRED), seat))
        if program.has_play or program.graph.slots:
            asks = [isinstance(node.action, code.Choose | code.May | code.Turn) for node in program.graph.nodes]
            spans = [program.span_of(node) if is_asking else None for node, is_asking in enumerate(asks)]
            numbers = {span: number for number, span in enumerate(dict.fromkeys(spans))}
            here = build.lookup((numbers[span] for span in spans), load(RESTING_AT))
            for span, number in numbers.items():
                if span is not None:
                    name = f"asked at {span.source.path.name if span.source.path else 'line'}:{span.line}"
                    yield Plane(name, everywhere, build.equal(here, number))
        yield Plane("within a turn", everywhere, build.less(-1, load(CURRENT_MOVE)))
        if program.reads_turns:
            yield Plane("turns", everywhere, load(TURNS), most=LARGEST)
        yield Plane("repetitions", everywhere, load(REPETITIONS), most=LARGEST)


def _with_zero(plane: Plane) -> Plane:
    """Widens the bounds of a plane that may be blank somewhere, whatever its field's domain."""
    return plane._replace(least=min(0, plane.least), most=max(0, plane.most))
