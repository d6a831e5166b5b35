"""Positions taken apart into pieces and values, and put together again."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

from _rulespec.engines.dealing import Front, front_at, put_front
from _rulespec.model.history import Origin
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.compiler import compile_spec, read_spec
from rulespec.errors import RulesError
from rulespec.lowering.domains import is_allowed
from rulespec.program import code
from rulespec.program.components import Field
from rulespec.program.masks import mask_of, members, span
from rulespec.program.notation import names_of
from rulespec.program.schema import Data, Draft, Shape, clear
from rulespec.program.slots import FACE_DOWN, FILLED, MOVER, RETIRED
from rulespec.program.types import CELL, NOWHERE, NUMBER, SINGLES, TRUTH

__all__ = ["Checks", "Cover", "Front", "Table", "arranged", "changes", "parents_checks", "table_of", "values_near"]

# Runs a `position` block on a draft, and tells whether it is accepted.
Checks = Callable[[Draft], bool]
NUMBERS_BEYOND = 5


class Cover(NamedTuple):
    """How a face-down piece lies: the seats that have not seen it, and its pool."""

    unseen_by: int
    pool: int


class Table(NamedTuple):
    """All that position text says. `values` has one for each var, or for each player of a `per player` var."""

    pieces: Mapping[int, Front]
    covers: Mapping[int, Cover]
    values: tuple[int, ...]
    mover: int
    retired: int
    # Which cells have covered pieces, and the last slot of each.
    stacks: tuple[int, ...] = ()


def _value_slots(rules: Rules) -> list[int]:
    return [slot for field in rules.schema.variables for slot in field.slots]


def table_of(position: Position) -> Table:
    parts, data = position.rules.components, position.data
    unseen = list(enumerate(parts.per_player(parts.unseen)))
    covers = {
        cell: Cover(mask_of(seat for seat, slot in unseen if data[slot] >> cell & 1), data[(parts.pools or 0) + cell])
        for cell in members(data[FACE_DOWN])
    }
    pieces = {cell: front_at(parts, data, cell) for cell in members(data[FILLED])}
    values = tuple(data[slot] for slot in _value_slots(position.rules))
    stacks = (data[parts.stacks.tall], data[parts.stacks.bottoms]) if parts.stacks else ()
    return Table(pieces, covers, values, data[MOVER], data[RETIRED], stacks)


def arranged(start: Position, table: Table, checks: Checks | None = None) -> Position | None:
    """Gives the position that the table's text would, with the seed of that start; None if it is refused.

    `checks` stand in for the file's `position` block. Raises RulesError if the rules break down.
    """
    rules, draft = start.rules, list(start.data)
    parts = rules.components
    clear(draft, start.filled, rules.schema.piece_masks, rules.schema.piece_arrays)
    for cell, front in table.pieces.items():
        put_front(parts, draft, cell, front)
        if (cover := table.covers.get(cell)) and parts.pools is not None and parts.unseen is not None:
            draft[FACE_DOWN] |= 1 << cell
            draft[parts.pools + cell] = cover.pool
            for seat in members(cover.unseen_by):
                draft[parts.unseen + seat] |= 1 << cell
    for slot, value in zip(_value_slots(rules), table.values, strict=True):
        draft[slot] = value
    draft[MOVER], draft[RETIRED] = table.mover, table.retired
    if stacks := parts.stacks:
        draft[stacks.tall], draft[stacks.bottoms] = tall, bottoms = table.stacks or (0, 0)
        if tall & ~draft[FILLED] or draft[FILLED] & stacks.slots != span(stacks.first, bottoms.bit_length() - 1):
            return None
    if not (checks(draft) if checks else _accepts(rules, rules.program.position, draft)):
        return None
    return Position(rules, rules.engine.resume(draft), None, Origin(start.origin.seed if start.origin else 0))


class _RefusedError(Exception):
    pass


def _accepts(rules: Rules, block: code.Procedure | None, draft: Draft) -> bool:
    def hear(event: code.Emit, draft: Draft, values: Data) -> None:
        if event.keyword == "refuse":
            raise _RefusedError

    try:
        if block:
            words = 1 + sum(len(field.slots) for field in rules.schema.variables if not field.keys)
            rules.plain_engine.perform(block, draft, hear, *[words][: len(block.parameters)])
    except _RefusedError:
        return False
    return True


def parents_checks(rules: Rules) -> Checks | None:
    """Gives the `position` block that a variant lost by changing play, if it still makes sense in the variant."""
    ancestor = rules.spec
    with suppress(RulesError):
        while not ancestor.single("position") and ancestor.parent:
            ancestor = read_spec(ancestor.parent)
        if ancestor is not rules.spec and ancestor.single("position"):
            spec = rules.spec.with_examples([])
            spec.namespaces = spec.namespaces | {"position": ancestor.namespaces["position"]}
            program = compile_spec(spec, rules.chosen)
            if program.components.size == rules.components.size:
                return lambda draft: _accepts(rules, program.position, draft)
    return None


def changes(before: Position, after: Position) -> int:
    """Gives the mask of the cells whose pieces or vars differ."""
    old, new, schema, cells = before.data, after.data, before.rules.schema, 0
    for field in schema.pieces:
        if (was := old[field.run]) != (now := new[field.run]):
            for cell, (one, other) in enumerate(zip(was, now, strict=True)):
                cells |= one ^ other if field.shape == Shape.MASK else (one != other) << cell
    for field in schema.variables:
        if field.keys and field.keys.type == CELL:
            entries = zip(cycle(field.keys.members), old[field.run], new[field.run])
            cells |= mask_of(cell for cell, one, other in entries if one != other)
    if stacks := before.rules.components.stacks:
        under, over = before.covered, after.covered
        cells = cells & ~stacks.slots | mask_of(
            c for c in under | over if len(under.get(c, ())) != len(over.get(c, ()))
        )
    return cells


def values_near(rules: Rules, field: Field, seen: Sequence[int]) -> list[int]:
    """Lists what a var or an attribute may hold, given what it has held. Those values come first."""
    others: Sequence[int] = ()
    if field.type == NUMBER:
        ends = (field.domain[0], field.domain[-1]) if isinstance(field.domain, range) else members(field.domain or 0)
        others = [*range(max(seen) + 1, max(seen) + NUMBERS_BEYOND), *(n + 1 for n in seen), *ends]
    elif field.type == TRUTH:
        others = (0, 1)
    elif field.type.kind in SINGLES and field.type.kind != "cell":
        others = range(len(names_of(rules.components, field.type, False)))
    elif field.type.kind == "cell" and any(cell != NOWHERE and cell < rules.components.grid.size for cell in seen):
        others = members(rules.components.grid.cells)
    elif field.type.member:
        others = [value & ~(1 << member) for value in seen[:NUMBERS_BEYOND] for member in members(value)]
    return [value for value in dict.fromkeys([*seen, *others]) if is_allowed(field, value)]
