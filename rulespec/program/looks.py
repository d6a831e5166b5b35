"""What a rule file says that players see. No engine reads any of it."""

import enum

import attrs

from rulespec.diagnostics import Span
from rulespec.program.code import Function
from rulespec.program.types import Type

# What a hole writes: its value, the piece on that cell now or before the step, or the comment above that enum value.
Aspect = enum.Enum("Aspect", "VALUE PIECE EARLIER_PIECE ABOUT")


@attrs.frozen(eq=False, repr=False)
class Hole:
    """A value in a look."""

    type: Type
    function: Function
    aspect: Aspect = Aspect.VALUE


@attrs.frozen(eq=False, repr=False)
class Look:
    """A text with holes in it, or holes alone. Each of those, and the condition, takes the values that it `reads`."""

    parts: tuple[str | Hole, ...]
    condition: Hole | None
    reads: dict[str, Type]
    span: Span


@attrs.frozen(eq=False, repr=False)
class Telling:
    """A `told`: of a move or of every choice with that name, or of the one `choose` that stands at `at`."""

    sort: str
    name: str
    at: Span | None
    look: Look


@attrs.define(eq=False, repr=False)
class Looks:
    """All of a game's looks. Where several may apply, they are in the order in which to try them.

    `names` are by namespace and name, `pieces` by keyword and kind, and `orders` by zone. A shade's holes are its cells
    and its player, and a fence's are its regions. `helpers` are where the definitions stand that only looks use.
    `cell_names` are what each player is shown in place of the grid's, and `captions` the fields of links.
    """

    names: dict[tuple[str, str], str] = attrs.Factory(dict)
    pieces: dict[tuple[str, str], list[Look]] = attrs.Factory(dict)
    orders: dict[str, tuple[str, ...]] = attrs.Factory(dict)
    quiet: set[str] = attrs.Factory(set)
    is_lined: bool = False
    cell_names: list[dict[int, str]] = attrs.Factory(list)
    captions: dict[int, str] = attrs.Factory(dict)
    shades: list[Look] = attrs.Factory(list)
    fences: list[Look] = attrs.Factory(list)
    panels: list[Look] = attrs.Factory(list)
    tellings: list[Telling] = attrs.Factory(list)
    helpers: set[Span] = attrs.Factory(set)

    def called(self, name: str, space: str = "name") -> str:
        return self.names.get((space, name)) or name.replace("_", " ").strip()
