"""What a built-in is."""

import enum
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import attrs

from rulespec.diagnostics import Span
from rulespec.lowering.values import Value
from rulespec.program.code import Expr, Var
from rulespec.program.components import Components
from rulespec.program.grid import Grid
from rulespec.program.types import Type

F = TypeVar("F", bound=Callable[..., Any])

# A parameter of this type reaches the built-in as a Value. Any other is converted, and reaches it as code.
ANYTHING = Type("value")
# The name of a move, which reaches the built-in as the move's number.
MOVE = Type("move")
# The name of some links, which reaches the built-in as the set of cells of each chain.
LINKS = Type("links")


class Place(enum.Enum):
    """Where in a file something is worked out. The values finish the phrase "cannot be used ..."."""

    CONSTANT = "in a value that is fixed before the game starts"
    HOLES = "in the board's holes"
    START = "in a starting value"
    SETUP = "in `setup`"
    PLAY = "in `play`"
    MOVE = "within a move"
    END = "in an end, a score or a hint"
    INVARIANT = "in an invariant that is checked after each turn"
    FINAL = "in an `at end` invariant"
    EXAMPLE = "in an example"
    UNUSED = "anywhere"


class Site(Protocol):
    """Where a built-in is used."""

    @property
    def components(self) -> Components: ...

    @property
    def grid(self) -> Grid: ...

    @property
    def me(self) -> Expr: ...

    @property
    def span(self) -> Span: ...

    def refuse(self, message: str, hint: str = "") -> None:
        """Raises, unless the options have switched this code off."""

    def score_of(self, player: Expr) -> Expr: ...

    def ordinary_moves(self) -> tuple[int, ...]: ...

    def note_that_turns_are_read(self) -> None: ...

    def keep_positions(self) -> None: ...


@attrs.frozen(eq=False, repr=False)
class Builtin:
    """`form` is how the reference writes it: `[...]` is optional, and `...` repeats the last parameter.

    With a `result` of ANYTHING, `lower` returns a Value; otherwise, code.
    """

    name: str
    form: str
    parameters: tuple[Type, ...]
    result: Type
    documentation: str
    lower: Callable[..., Any]
    topic: str
    places: frozenset[Place]
    advice: str

    def accepts(self, count: int) -> bool:
        required = len(self.parameters) - ("[" in self.form)
        return count >= required and (count <= len(self.parameters) or "..." in self.form)


@attrs.frozen(eq=False, repr=False)
class Comprehension:
    """`value for variable in sequence if condition`. `member` is the variable as the file sees it."""

    variable: Var
    sequence: Expr
    member: Value
    value: Value
    condition: Expr


BUILTINS: dict[str, Builtin] = {}
# `c.name`
MEMBERS: dict[str, Builtin] = {}
# `name(value for x in S)`
REDUCERS: dict[str, Builtin] = {}


def builtin(
    form: str,
    parameters: list[Type],
    result: Type,
    documentation: str,
    places: frozenset[Place] = frozenset(Place),
    advice: str = "",
) -> Callable[[F], F]:
    def register(lower: F) -> F:
        table = MEMBERS if form.startswith("c.") else REDUCERS if " for " in form else BUILTINS
        name, topic = form.removeprefix("c.").partition("(")[0], lower.__module__.rpartition(".")[2]
        allowed = places | {Place.UNUSED}
        table[name] = Builtin(name, form, tuple(parameters), result, documentation, lower, topic, allowed, advice)
        return lower

    return register
