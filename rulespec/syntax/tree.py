"""The tree that a rule file parses to. Every node knows its span."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar, dataclass_transform

import attrs

from rulespec.diagnostics import Span


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(attrs.field,))
class _Frozen:
    """Makes each subclass a frozen attrs class that is compared by identity."""

    def __init_subclass__(cls) -> None:
        attrs.frozen(cls, eq=False, repr=False, slots=False)


class Node(_Frozen):
    span: Span


N = TypeVar("N", bound=Node)


def changed(node: N, **fields: Any) -> N:
    return type(node)(**vars(node) | fields)


class Name(Node):
    text: str


class Number(Node):
    value: int


class Text(Node):
    value: str


class Operation(Node):
    """An operator with its operands.

    The operator is its words and signs without the operands: `+`, `not in`, `if else`, `[ ]`, `set`, `list`.
    """

    operator: str
    operands: tuple[Expression, ...]


class Call(Node):
    function: Name
    arguments: tuple[Expression, ...]


class Member(Node):
    subject: Expression
    name: Name


class Loop(Node):
    """`for variable in source if condition`."""

    variable: Name
    source: Expression
    condition: Expression | None


class Generator(Node):
    """A value with its loops, the outermost first; or with no value, `{variable in source where condition}`."""

    value: Expression | None
    loops: tuple[Loop, ...]


Expression = Name | Number | Text | Operation | Call | Member | Generator
Settings = tuple[tuple[Name, Expression], ...]


class Let(Node):
    name: Name
    value: Expression


class Mannered(Node):
    """A statement that can be done `secretly` or `openly`; or a `place`, "face down" or "unseen"."""

    manner: str = attrs.field(default="", kw_only=True)


class Choose(Mannered):
    """`choose` or `given`. With an `amount`, it picks a set of so many members."""

    keyword: str
    name: Name
    source: Expression
    written: Text | None = None
    amount: Expression | None = None
    told: Look | None = None


class Roll(Mannered):
    name: Name
    source: Expression


class Set(Node):
    target: Expression
    value: Expression


class Require(Mannered):
    condition: Expression


class Prefer(Node):
    worth: Expression


class Seldom(Node):
    condition: Expression


class Break(Node):
    pass


class New(Node):
    """`new step`."""


class Do(Node):
    rule: Name | Call


class Say(Node):
    text: Text


class Tell(Node):
    listeners: Expression
    text: Text


class Refuse(Node):
    text: Text


class Turn(Node):
    moves: tuple[Name, ...]
    is_together: bool = False


class Place(Mannered):
    """Puts a piece on every cell of the target (`at`), or on the first empty one (`in`)."""

    owner: Expression | None
    kind: Expression
    settings: Settings
    everywhere: bool
    target: Expression


class Effect(Mannered):
    """A statement that is only keywords and values. Its entry in `rulespec.builtins.effects` says what it does."""

    keyword: str
    operands: tuple[Expression, ...]


class Seed(Node):
    value: Expression


class Expect(Node):
    condition: Expression


class Script(Node):
    """`position`, `refused`, `moves`, `legal` or `illegal`: text that an example hands to whoever runs it."""

    keyword: str
    text: Text


class If(Node):
    """An `if` with its `else`. An `elif` is an If alone in `otherwise`."""

    condition: Expression
    body: Block
    otherwise: Block


class While(Node):
    condition: Expression
    body: Block


class For(Node):
    name: Name
    source: Expression
    order: Expression | None
    body: Block


class As(Node):
    player: Expression
    body: Block


class May(Mannered):
    body: Block
    otherwise: Block


# A binding's name lasts to the end of the block that it stands in. The span of a compound is its first line.
Binding = Let | Choose | Roll
Command = Set | Require | Prefer | Seldom | Break | New | Do | Say | Tell | Refuse | Turn | Place | Effect
Claim = Seed | Expect | Script
Compound = If | While | For | As | May
Statement = Binding | Command | Claim | Compound
Block = tuple[Statement, ...]


def walk(block: Block) -> Iterator[Statement]:
    """Yields every statement, nested ones too, in the order of the text."""
    pending = list(reversed(block))
    while pending:
        statement = pending.pop()
        yield statement
        if isinstance(statement, Compound):
            pending += reversed(statement.body + (statement.otherwise if isinstance(statement, If | May) else ()))


class Declaration(Node):
    """A named part of a file.

    A plain Declaration is one that could not be parsed. Those that a game has one of are named by their keyword.
    """

    keyword: str
    name: Name
    looks: tuple[Look, ...] = attrs.field(default=(), kw_only=True)


class Look(Node):
    """Says how something is shown: a `shade`, a `fence`, a `panel` or `names`; or a clause about something.

    That is the `sort` with that name. `at` is the `choose` that it stands in, if it does.
    """

    keyword: str
    values: tuple[Expression, ...]
    name: Name
    sort: str = ""
    condition: Expression | None = None
    at: Span | None = None


class Looks(Declaration):
    """A declaration of nothing but its `looks`."""


class Heading(Declaration):
    """`language`, `game`, `about`, `group` or `include`."""

    texts: tuple[Text, ...]


class Change(Declaration):
    """`replace`, `extend` or `added` before a declaration; or `drop`, of which only keyword and name are given."""

    subject: Declaration


Seat = tuple[Name, Text | None, Name | None]


class Players(Declaration):
    seats: tuple[Seat, ...]
    seating: Expression | None


class Quantity(Declaration):
    """An option, a var or an attribute with its starting value, or a zone with its size."""

    value: Expression
    domain: Expression | None
    per_player: bool
    is_clock: bool = False
    blank: Text | None = None
    # What else a var is `per`.
    keys: Expression | None = None
    is_secret: bool = attrs.field(default=False, kw_only=True)


class Entry(Node):
    """One value in a row of a table, with its field's name if that is given. From a sheet, it says `where` it is."""

    name: Name | None
    value: Expression
    where: str = ""


class Row(Node):
    entries: tuple[Entry, ...]


class Enum(Declaration):
    values: tuple[Name, ...]
    # Of each value: how it is written, and then how else it may be typed.
    spellings: tuple[tuple[Text, ...], ...]
    header: Row | None
    rows: tuple[Row | None, ...]
    sheet: Text | None


class Trait(Node):
    """What follows a board's size: `without`, `along`, `with`, `wrapping`, `endless` or `stacking`."""

    keyword: str
    values: tuple[Expression, ...]


class Site(Node):
    """A place on a map."""

    name: Name
    column: Expression
    row: Expression
    looks: tuple[Look, ...]


class Board(Declaration):
    """A board. A map has `sites` and no `size`, and an endless table need have neither."""

    hex: bool
    size: tuple[Expression, ...]
    traits: tuple[Trait, ...]
    sites: tuple[Site, ...]

    def trait(self, keyword: str) -> Trait | None:
        return next((trait for trait in self.traits if trait.keyword == keyword), None)


class Link(Node):
    """A cell of a chain, with the sign that leads to it: "-", "->", or nothing for the first."""

    sign: str
    name: Name
    row: Row | None


class Links(Declaration):
    chains: tuple[tuple[Link, ...], ...]
    header: Row | None


class Piece(Declaration):
    neutral: bool
    attributes: tuple[Quantity, ...]
    letters: Text | None
    shown: Text | None
    spelling: Text | None


class Formula(Declaration):
    """`let`, `pattern`, `hint`, `score` or `teams`. Only the last two have several terms. A `payoff` is a score."""

    parameters: tuple[Name, ...]
    terms: tuple[Expression, ...]
    condition: Expression | None
    # The name of the cells that a pattern starts from.
    origin: Name | None = None
    is_payoff: bool = False


class Routine(Declaration):
    """`rule`, `move`, `setup`, `play`, `before turn` or `position`. A rule may be only for some `cases`."""

    parameters: tuple[Name, ...]
    body: Block
    condition: Expression | None
    priority: str
    written: Text | None
    is_planned: bool
    cases: tuple[Name, ...] = ()


class End(Declaration):
    before: Name | None
    condition: Expression
    outcome: str
    players: Expression | None


class Invariant(Declaration):
    after: tuple[Name, ...]
    at_end: bool
    condition: Expression


class Example(Declaration):
    options: Settings
    body: Block
