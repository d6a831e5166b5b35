"""Expressions and statements over a flat state of integers."""

from __future__ import annotations

import enum
from typing import Any

import attrs

from rulespec.diagnostics import Span
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.types import Type


class Var:
    """A local. Two of one name are still two locals. A `certain` one never holds `nothing`."""

    __slots__ = ("certain", "free", "name")

    def __init__(self, name: str, certain: bool = False) -> None:
        self.name = name
        self.certain = certain
        self.free = frozenset([self])


# Among the free locals of whatever reads the state.
STATE = Var("state")
# The cells that a path pattern starts from.
ORIGIN = Var("origin")
Free = frozenset[Var]
STATIC: Free = frozenset()
# Plain text, and the type of each value that is written between.
Wording = tuple[str | Type, ...]


def free_in(*expressions: Expr) -> Free:
    return STATIC.union(*[expression.free for expression in expressions])


@attrs.frozen(eq=False, repr=False)
class Const:
    value: Any
    free: Free = STATIC


@attrs.frozen(eq=False, repr=False)
class Load:
    base: int
    index: Expr | None
    free: Free


@attrs.frozen(eq=False, repr=False)
class Apply:
    op: Op
    arguments: tuple[Expr, ...]
    span: Span | None
    grid: Grid | None
    free: Free


@attrs.frozen(eq=False, repr=False)
class Select:
    condition: Expr
    then: Expr
    otherwise: Expr
    free: Free


@attrs.frozen(eq=False, repr=False)
class Let:
    var: Var
    value: Expr
    body: Expr
    free: Free


@attrs.frozen(eq=False, repr=False)
class Fold:
    """A loop that gives a value.

    `total` begins as `start` and becomes `step` for each `var` of the sequence, stopping once `done` holds.
    """

    var: Var
    sequence: Expr
    total: Var
    start: Expr
    step: Expr
    done: Expr | None
    span: Span
    free: Free


@attrs.frozen(eq=False, repr=False)
class Ranked:
    """The sequence with the highest `key` first, ties in their old order."""

    var: Var
    sequence: Expr
    key: Expr
    span: Span
    free: Free


@attrs.frozen(eq=False, repr=False)
class Function:
    parameters: tuple[Var, ...]
    body: Expr
    span: Span


@attrs.frozen(eq=False, repr=False)
class Call:
    function: Function
    arguments: tuple[Expr, ...]
    free: Free


@attrs.frozen(eq=False, repr=False)
class Fail:
    span: Span
    wording: Wording
    values: tuple[Expr, ...]
    free: Free


@attrs.frozen(eq=False, repr=False)
class Before:
    """`body` in the state as the turn began."""

    body: Expr
    free: Free


@attrs.frozen(eq=False, repr=False)
class CanMove:
    """One that `is_within_a_move` tries the moves with LOOKING_AHEAD as the current move, so that it is not endless."""

    player: Expr
    moves: tuple[int, ...]
    free: Free
    is_within_a_move: bool = False


Expr = Var | Const | Load | Apply | Select | Let | Fold | Ranked | Call | Fail | Before | CanMove


class Mark(enum.Enum):
    """Statements that do nothing but tell where a step stops."""

    EFFECT = enum.auto()
    # The edge of an `as`, the end of a `may`, or the start of a `turn`.
    SEAM = enum.auto()
    # No step answers for a `require` behind either of these.
    CHANCE = enum.auto()
    TURN_END = enum.auto()
    # The moves that were chosen together have all been carried out, and the ends are to be tried.
    TOGETHER_END = enum.auto()
    # Only in the graph, around a loop that holds a choice.
    LOOP_START = enum.auto()
    ROUND_END = enum.auto()
    LOOP_END = enum.auto()


@attrs.frozen(eq=False, repr=False)
class Assign:
    var: Var
    value: Expr


@attrs.frozen(eq=False, repr=False)
class Store:
    target: Load
    value: Expr


@attrs.frozen(eq=False, repr=False)
class If:
    """A branch. It has a span if the author wrote it."""

    condition: Expr
    then: Block
    otherwise: Block = ()
    span: Span | None = None
    traits: Traits = attrs.field(init=False)

    @traits.default
    def _traits(self) -> Traits:
        return traits_of(*self.then, *self.otherwise)


@attrs.frozen(eq=False, repr=False)
class Loop:
    """Runs the body for each `var` of the sequence `subject`; or with no `var`, while `subject` holds."""

    var: Var | None
    subject: Expr
    body: Block
    span: Span | None = None
    traits: Traits = attrs.field(init=False)

    @traits.default
    def _traits(self) -> Traits:
        inner = traits_of(*self.body)
        return inner | Traits.CLOSES_STEP if inner & Traits.ASKS else inner


@attrs.frozen(eq=False, repr=False)
class Procedure:
    name: str
    parameters: tuple[Var, ...]
    body: Block
    traits: Traits
    span: Span | None
    # Part of a planned move: a step is legal only if the turn can be finished after it.
    is_planned: bool = False


@attrs.frozen(eq=False, repr=False)
class Do:
    procedure: Procedure
    arguments: tuple[Expr, ...]


@attrs.frozen(eq=False, repr=False)
class Require:
    condition: Expr
    span: Span


@attrs.frozen(eq=False, repr=False)
class Draw:
    """Sets `var` to a random number from 0 to one less than `count`.

    That is an index `among` the faces of a `roll`, which have a `type`; or with none, among the cells of a `shuffle`.
    """

    var: Var
    count: Expr
    among: Expr
    span: Span
    type: Type | None = None


class Handled(enum.Enum):
    """What can happen to pieces. Each comment gives the values that go with it."""

    SWAPPED = enum.auto()  # two cells
    SHIFTED = enum.auto()  # the first of the covered pieces' slots that move, and by how many
    REMOVED = enum.auto()  # this and the rest: the cells
    PLACED = enum.auto()
    HIDDEN = enum.auto()
    FORGOTTEN = enum.auto()
    SHOWN = enum.auto()  # and to whom


@attrs.frozen(eq=False, repr=False)
class Handling:
    """Tells a watcher what happens to pieces, in a game that can hide some. Ordinary play passes over it."""

    what: Handled
    values: tuple[Expr, ...]
    span: Span | None = None


@attrs.frozen(eq=False, repr=False)
class Remember:
    """Adds the digest of these slots to the state's positions, and sets its repetitions."""

    slots: tuple[int, ...]


@attrs.frozen(eq=False, repr=False)
class Emit:
    """Tells whoever runs the game of a `say`, of the end of a `turn`, that choices made together are `opened`, or of
    one of an example's own statements. A `say` that `is_private` has its listeners as a further, last value.

    `dice` are for scenes alone: for each value that is a rolled number, which `roll` it is from, and its index.
    """

    keyword: str
    span: Span
    wording: Wording = ()
    values: tuple[Expr, ...] = ()
    dice: tuple[tuple[int, int], ...] = ()
    is_private: bool = False


@attrs.frozen(eq=False, repr=False)
class Choose:
    """A choice. Engines pick a set by a few numbers, each of which `is_silent`: the Label after them has the set."""

    var: Var
    sequence: Expr
    type: Type
    chooser: Expr
    given: bool
    span: Span
    is_silent: bool = False
    is_secret: bool = False


@attrs.frozen(eq=False, repr=False)
class May:
    body: Block
    chooser: Expr
    span: Span
    is_secret: bool = False
    traits: Traits = attrs.field(init=False)

    @traits.default
    def _traits(self) -> Traits:
        return Traits.ASKS | Traits.CLOSES_STEP | traits_of(*self.body)


@attrs.frozen(eq=False, repr=False)
class Turn:
    """One that `is_sealed` is one player's part of a turn taken together: its move only notes what was chosen."""

    moves: tuple[int, ...]
    span: Span
    is_sealed: bool = False


@attrs.frozen(eq=False, repr=False)
class Label:
    """The text of the step that is being chosen, or only of the choice just made.

    With a `choice`, its one value is the answer to that, as players know it.
    """

    wording: Wording
    values: tuple[Expr, ...]
    of_choice: bool = False
    choice: Choose | None = None


Report = Emit | Handling
Statement = Mark | Assign | Store | If | Loop | Do | Require | Draw | Remember | Report | Choose | May | Turn | Label
Block = tuple[Statement, ...]


class Traits(enum.IntFlag):
    """What a statement may do, on some path."""

    NONE = 0
    ASKS = enum.auto()
    CLOSES_STEP = enum.auto()
    REQUIRES = enum.auto()


def traits_of(*statements: Statement) -> Traits:
    traits = Traits.NONE
    for statement in statements:
        match statement:
            case Mark():
                traits |= Traits.CLOSES_STEP
            case Require():
                traits |= Traits.REQUIRES
            case Choose() | Label():
                traits |= Traits.ASKS
            case Turn():
                traits |= Traits.ASKS | Traits.CLOSES_STEP
            case If() | Loop() | May():
                traits |= statement.traits
            case Do():
                traits |= statement.procedure.traits
    return traits
