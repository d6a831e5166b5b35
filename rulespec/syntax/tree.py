"""The tree that a rule file parses to. Every node knows its span."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from rulespec.diagnostics import Span


@attrs.frozen(eq=False, repr=False)
class Name:
    span: Span
    text: str


@attrs.frozen(eq=False, repr=False)
class Number:
    span: Span
    value: int


@attrs.frozen(eq=False, repr=False)
class Text:
    span: Span
    value: str


@attrs.frozen(eq=False, repr=False)
class Operation:
    """The operator is its words and signs without the operands: `+`, `not in`, `if else`, `[ ]`, `set`, `list`."""

    span: Span
    operator: str
    operands: tuple[Expression, ...]


@attrs.frozen(eq=False, repr=False)
class Call:
    span: Span
    function: Name
    arguments: tuple[Expression, ...]


@attrs.frozen(eq=False, repr=False)
class Member:
    span: Span
    subject: Expression
    name: Name


@attrs.frozen(eq=False, repr=False)
class Generator:
    """`value for variable in source if condition`, or with no value `{variable in source where condition}`."""

    span: Span
    value: Expression | None
    variable: Name
    source: Expression
    condition: Expression | None


Expression = Name | Number | Text | Operation | Call | Member | Generator
Settings = tuple[tuple[Name, Expression], ...]


@attrs.frozen(eq=False, repr=False)
class Statement:
    """Told apart by keyword. `name` is the local that it binds, and `operands` are its expressions as written.

    The operands of `place` are the kind, the target and the owner if there is one; its keyword is `place at` or
    `place in`. The span of a statement with a block is its first line.
    """

    span: Span
    keyword: str
    operands: tuple[Expression, ...] = ()
    name: Name | None = None
    body: Block = ()
    otherwise: Block = ()
    settings: Settings = ()


Block = tuple[Statement, ...]


def walk(block: Block) -> Iterator[Statement]:
    pending = list(reversed(block))
    while pending:
        statement = pending.pop()
        yield statement
        pending += reversed(statement.body + statement.otherwise)


@attrs.frozen(eq=False, repr=False)
class Declaration:
    """A plain Declaration is one that could not be parsed. Those that a game has one of are named by their keyword."""

    span: Span
    keyword: str
    name: Name


@attrs.frozen(eq=False, repr=False)
class Heading(Declaration):
    """`language`, `game`, `about` or `include`."""

    texts: tuple[Text, ...]


@attrs.frozen(eq=False, repr=False)
class Change(Declaration):
    """`replace` or `extend` a declaration; or `drop` one, of which only the keyword and the name are given."""

    subject: Declaration


Seat = tuple[Name, Text | None, Name | None]


@attrs.frozen(eq=False, repr=False)
class Players(Declaration):
    seats: tuple[Seat, ...]
    seating: Expression | None


@attrs.frozen(eq=False, repr=False)
class Quantity(Declaration):
    """An option, a var or an attribute with its starting value, or a zone with its size."""

    value: Expression
    domain: Expression | None
    per_player: bool
    is_clock: bool = False
    blank: Text | None = None


@attrs.frozen(eq=False, repr=False)
class Enum(Declaration):
    values: tuple[Name, ...]
    spellings: tuple[Text | None, ...]


@attrs.frozen(eq=False, repr=False)
class Board(Declaration):
    hex: bool
    width: Expression
    height: Expression
    holes: Expression | None
    along: Name | None


# Each cell of a chain, with the sign that leads to it: "-", "->", or nothing for the first.
Chain = tuple[tuple[str, Name], ...]


@attrs.frozen(eq=False, repr=False)
class Links(Declaration):
    chains: tuple[Chain, ...]


@attrs.frozen(eq=False, repr=False)
class Piece(Declaration):
    neutral: bool
    attributes: tuple[Quantity, ...]
    letters: Text | None
    shown: Text | None
    spelling: Text | None


@attrs.frozen(eq=False, repr=False)
class Formula(Declaration):
    """`let`, `pattern`, `hint` or `score`. Only a score has several terms."""

    parameters: tuple[Name, ...]
    terms: tuple[Expression, ...]
    condition: Expression | None


@attrs.frozen(eq=False, repr=False)
class Routine(Declaration):
    """`rule`, `move`, `setup` or `play`."""

    parameters: tuple[Name, ...]
    body: Block
    condition: Expression | None
    priority: str
    written: Text | None
    is_planned: bool


@attrs.frozen(eq=False, repr=False)
class End(Declaration):
    before: Name | None
    condition: Expression
    outcome: str
    players: Expression | None


@attrs.frozen(eq=False, repr=False)
class Invariant(Declaration):
    after: tuple[Name, ...]
    at_end: bool
    condition: Expression


@attrs.frozen(eq=False, repr=False)
class Example(Declaration):
    options: Settings
    body: Block
