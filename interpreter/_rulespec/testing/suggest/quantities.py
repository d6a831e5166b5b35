"""The numbers that an invariant could be about, and their values around each turn of many games."""

import enum
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from _rulespec.model import Position, Rules
from _rulespec.model.events import TurnEnd
from _rulespec.model.expression import Expression
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.tree import TreeNode
from rulespec.errors import RulesError
from rulespec.program.components import Components
from rulespec.program.types import NUMBER

Values = tuple[int, ...]


class Interest(enum.IntEnum):
    """How much is worth saying about a quantity. Each level includes those before it."""

    CONSTANT = enum.auto()
    TRENDS = enum.auto()
    EVERYTHING = enum.auto()


class Quantity(NamedTuple):
    """A number to watch. It is `personal` if it depends on `me`. The language itself keeps it within `limits`."""

    text: str
    label: str
    interest: Interest
    personal: bool = False
    counts_pieces: bool = True
    limits: tuple[float, float] = (0, float("inf"))


def _of_pieces(components: Components, has_secrets: bool) -> Iterator[Quantity]:
    owned = [name for name, kind in components.kinds.items() if not kind.neutral]
    room = (0, components.grid.cells.bit_count())
    if components.kinds and components.grid.size:
        yield Quantity("count(occupied)", "pieces", Interest.EVERYTHING, limits=room)
    if owned and len(components.players) > 1:
        yield Quantity("count(mine)", "my_pieces", Interest.EVERYTHING, True, limits=room)
        yield Quantity("count(theirs)", "their_pieces", Interest.TRENDS, True, limits=room)
    for name, kind in components.kinds.items():
        if len(components.kinds) > 1 or components.zones:
            yield Quantity(f"count({name})", name, Interest.TRENDS)
        if len(components.kinds) > 1 and name in owned:
            yield Quantity(f"count(mine & {name})", f"my_{name}", Interest.CONSTANT, True)
        for field in kind.attributes.values():
            if field.type == NUMBER:
                yield Quantity(f"sum(c.{field.name} for c in {name})", f"{name}_{field.name}", Interest.TRENDS)
    if has_secrets:
        yield Quantity("count(face_down)", "face_down", Interest.EVERYTHING)
    for name, zone in components.zones.items():
        yield Quantity(f"count({name})", name, Interest.EVERYTHING, zone.per_player, False, (0, zone.size))


def _of_variables(components: Components) -> Iterator[Quantity]:
    anything = (float("-inf"), float("inf"))
    for name, field in components.variables.items():
        if field.keys:
            total = f"sum({name}(x) for x in {field.keys.text})"
            yield from [Quantity(total, name, Interest.EVERYTHING, field.per_player, False)] * (field.type == NUMBER)
        elif field.type == NUMBER:
            limits = (field.domain[0], field.domain[-1]) if isinstance(field.domain, range) else anything
            yield Quantity(name, name, Interest.EVERYTHING, field.per_player, False, limits)
            if field.per_player and len(components.players) > 1:
                yield Quantity(f"sum({name}(p) for p in players)", f"all_{name}", Interest.CONSTANT, False, False)
        elif field.type.kind == "set":
            yield Quantity(f"count({name})", name, Interest.TRENDS, field.per_player, False)


@attrs.define
class Measurements:
    """What was seen. `reached` has, for a quantity, value and direction, the seeds of the games that got it there."""

    quantities: list[Quantity]
    changes: dict[str, set[Values]] = attrs.Factory(lambda: defaultdict(set))
    turns: dict[str, int] = attrs.Factory(lambda: defaultdict(int))
    values: set[Values] = attrs.Factory(set)
    reached: dict[tuple[int, int, int], set[int]] = attrs.Factory(lambda: defaultdict(set))


class Recorder(Oracle):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        components = rules.components
        quantities = [*_of_pieces(components, rules.program.has_secrets), *_of_variables(components)]
        self.seen = Measurements([each for each in quantities if _is_a_number(rules, each.text)])
        self._lists: dict[Rules, Expression] = {}

    def turn_ended(self, node: TreeNode, end: TurnEnd, began: Position) -> None:
        super().turn_ended(node, end, began)
        rules, seen = node.rules, self.seen
        if not seen.quantities:
            return
        if rules not in self._lists:
            texts = ", ".join(quantity.text for quantity in seen.quantities)
            self._lists[rules] = Expression(rules, f"[{texts}]")
        before, after = (self._lists[rules].value(position, end.seat) for position in (began, end.position))
        name = rules.program.moves[end.move].name
        seen.turns[name] += 1
        seen.changes[name].add(tuple(new - old for old, new in zip(before, after, strict=True)))
        seen.values.add(after)
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            if old != new:
                seen.reached[index, new, 1 if new > old else -1].add(node.start.seed)


def _is_a_number(rules: Rules, text: str) -> bool:
    """Tells whether a text is a number in these rules, which may have given a built-in name another meaning."""
    try:
        return Expression(rules, text).type == NUMBER
    except RulesError:
        return False
