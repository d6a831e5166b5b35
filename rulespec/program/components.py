"""What is in the box: players, board, zones, kinds of piece and vars, and where a state keeps each."""

import attrs

from rulespec.diagnostics import Span
from rulespec.program.code import Function, Wording
from rulespec.program.grid import Grid
from rulespec.program.looks import Looks
from rulespec.program.slots import KINDS
from rulespec.program.types import Type


@attrs.frozen(eq=False, repr=False)
class Player:
    name: str
    spelling: str
    facing: int


@attrs.frozen(eq=False, repr=False)
class Zone:
    """A run of cells off the board. Of a `per player` zone, each player has `size` slots, in seat order."""

    name: str
    first: int
    size: int
    per_player: bool


@attrs.frozen(eq=False, repr=False)
class Field:
    """An option, a var or an attribute. `slot` is where the values begin: one for each player or cell, or just one."""

    name: str
    type: Type
    domain: int | range | None
    span: Span
    default: int = 0
    slot: int = 0
    per_player: bool = False
    is_clock: bool = False
    blank: str = ""


@attrs.frozen(eq=False, repr=False)
class Kind:
    """A kind of piece. `shown` is its wording, with a function from the attributes to the tuple of its values."""

    name: str
    slot: int
    neutral: bool
    attributes: dict[str, Field]
    letters: str
    span: Span
    spelling: str
    shown: tuple[Wording, Function] | None = None

    @property
    def defaults(self) -> tuple[int, ...]:
        return tuple(field.default for field in self.attributes.values())


@attrs.define(eq=False, repr=False)
class Components:
    """All the parts of a game. It is filled in while the game is checked, and never changed after.

    `spellings` are those of each enum's values, and `also_read` their further ones. `links` are pairs of cells, from
    and to.
    `owners` and `unseen` are each the first of one mask for each player. `pools` is the first of one number for each
    cell, 0 for no pool. Only a game that can hide a piece has the last two. A slot of an empty cell always holds 0.
    """

    players: tuple[Player, ...] = ()
    grid: Grid = attrs.Factory(Grid)
    zones: dict[str, Zone] = attrs.Factory(dict)
    cell_count: int = 0
    enums: dict[str, tuple[str, ...]] = attrs.Factory(dict)
    spellings: dict[str, tuple[str, ...]] = attrs.Factory(dict)
    also_read: dict[str, dict[str, int]] = attrs.Factory(dict)
    links: dict[str, tuple[tuple[int, int], ...]] = attrs.Factory(dict)
    kinds: dict[str, Kind] = attrs.Factory(dict)
    attributes: dict[str, Field] = attrs.Factory(dict)
    variables: dict[str, Field] = attrs.Factory(dict)
    looks: Looks = attrs.Factory(Looks)
    can_retire: bool = False
    owners: int = 0
    unseen: int | None = None
    pools: int | None = None
    size: int = KINDS

    def allocate(self, count: int) -> int:
        self.size += count
        return self.size - count

    def per_player(self, first: int | None) -> range:
        return range(0) if first is None else range(first, first + len(self.players))

    def slots_of(self, variable: Field) -> range:
        return range(variable.slot, variable.slot + (len(self.players) if variable.per_player else 1))
