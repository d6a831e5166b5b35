"""What is in the box: players, board, zones, kinds of piece and vars, and where a state keeps each."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import attrs

from rulespec.diagnostics import Span
from rulespec.program.borders import CELL, Border, Contact
from rulespec.program.code import Function, Wording
from rulespec.program.grid import Grid
from rulespec.program.looks import Looks
from rulespec.program.masks import mask_of, members, span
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
class Stacks:
    """Where covered pieces lie: in the slots from `first`, with no gaps, by their cells and each from the top down.

    There are at `most` so many, and one slot more for a piece on its way from one stack to another.
    The rest are masks of the state. `tall` has the cells with a covered piece, and `bottoms` the last slot of each.
    `lifted` marks pieces while an effect moves them.
    """

    first: int
    most: int
    tall: int
    bottoms: int
    lifted: int

    @property
    def slots(self) -> int:
        return span(self.first, self.first + self.most)

    def covered_in(self, data: Sequence[int]) -> dict[int, range]:
        """Gives the slots of the covered pieces of each cell that has some, from the top down."""
        ends = [self.first, *(bottom + 1 for bottom in members(data[self.bottoms]))]
        return {cell: range(*pair) for cell, pair in zip(members(data[self.tall]), pairwise(ends), strict=True)}


@attrs.frozen(eq=False, repr=False)
class Keys:
    """What a var is declared `per`, other than players: the set as it is written, and each member's first value."""

    text: str
    type: Type
    members: tuple[int, ...]
    starts: tuple[int, ...]


@attrs.frozen(eq=False, repr=False)
class Field:
    """An option, a var or an attribute.

    `slot` is where its values begin: one for each cell, or for each player and each of its `keys`, or just one.
    """

    name: str
    type: Type
    domain: int | range | None
    span: Span
    default: int = 0
    slot: int = 0
    per_player: bool = False
    is_clock: bool = False
    blank: str = ""
    keys: Keys | None = None
    is_secret: bool = False

    @property
    def each(self) -> int:
        """How many values it has, for each player if it is `per player`."""
        return len(self.keys.members) if self.keys else 1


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

    The cells are the grid's, then the `borders`, the zones' slots, and those of the `stacks`. `cell_names` are what
    each player writes in place of the grid's. Only a game with a `seldom` has the slot `playout`.

    `concealed` is the mask of the pieces that were placed unseen. `glimpses` are, by an attribute, "kind" or "owner",
    the first of one mask for each player: the pieces that they have not seen, but of which they were shown that much.
    `together` holds the players who are choosing at once, and `sealed` what each has chosen, the move from 1 first.
    """

    players: tuple[Player, ...] = ()
    grid: Grid = attrs.Factory(Grid)
    borders: list[Border] = attrs.Factory(list)
    contacts: list[Contact] = attrs.Factory(list)
    zones: dict[str, Zone] = attrs.Factory(dict)
    stacks: Stacks | None = None
    cell_names: list[dict[int, str]] = attrs.Factory(list)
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
    has_teams: bool = False
    owners: int = 0
    unseen: int | None = None
    pools: int | None = None
    concealed: int | None = None
    glimpses: dict[str, int] = attrs.Factory(dict)
    together: int | None = None
    sealed: list[Field] = attrs.Factory(list)
    playout: int | None = None
    size: int = KINDS

    def allocate(self, count: int) -> int:
        self.size += count
        return self.size - count

    def per_player(self, first: int | None) -> range:
        return range(0) if first is None else range(first, first + len(self.players))

    def slots_of(self, variable: Field) -> range:
        return range(variable.slot, variable.slot + variable.each * (len(self.players) if variable.per_player else 1))

    @cached_property
    def kinds_in_order(self) -> tuple[Kind, ...]:
        return tuple(self.kinds.values())

    @property
    def first_slot(self) -> int:
        """The number of the first cell that is off the board."""
        return self.grid.size + len(self.borders)

    @property
    def places(self) -> int:
        """The board's cells, edges and corners."""
        return self.grid.cells | span(self.grid.size, self.first_slot - 1)

    def places_of(self, sort: str, links: str = "") -> int:
        """Gives the cells, the edges or the corners; of the edges, perhaps only those of some links."""
        borders = enumerate(self.borders, self.grid.size)
        wanted = mask_of(cell for cell, border in borders if border.sort == sort and links in ("", border.links))
        return self.grid.cells if sort == CELL else wanted
