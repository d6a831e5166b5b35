"""What a built-in is."""

import enum
from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

import attrs

from rulespec.diagnostics import Span
from rulespec.lowering.values import Value
from rulespec.program.code import Expr, Var
from rulespec.program.components import Components
from rulespec.program.grid import Grid
from rulespec.program.schema import Use
from rulespec.program.types import Type

F = TypeVar("F", bound=Callable[..., Expr | Value])

# A parameter of this type reaches the built-in as a Value. Others are converted, and reach it as code.
ANYTHING = Type("value")
# The name of a move, which reaches the built-in as the move's number.
MOVE = Type("move")
# The name of some links, which reaches the built-in with the set of cells of each chain.
LINKS = Type("links")
# Words in double quotes, which reach the built-in as they are.
TEXT = Type("text")


class Place(enum.Enum):
    """Where in a file something is worked out. The values finish the phrase "cannot be used ..."."""

    CONSTANT = "in a value that is fixed before the game starts"
    HOLES = "in the board's holes"
    START = "in a starting value"
    SETUP = "in `setup`"
    PLAY = "in `play`"
    POSITION = "in `position`"
    MOVE = "within a move"
    END = "in an end, a score or a hint"
    INVARIANT = "in an invariant that is checked after each turn"
    FINAL = "in an `at end` invariant"
    EXAMPLE = "in an example"
    LOOK = "in what players see"
    TOLD = "in a `told`"
    UNUSED = "anywhere"


LOOKING = Place.LOOK, Place.TOLD
# The places that allow a built-in, and the advice for any other.
Where = tuple[frozenset[Place], str]
ANYWHERE: Where = frozenset(Place), ""


class Site(Protocol):
    """Where a built-in is used."""

    span: Span

    @property
    def me(self) -> Expr: ...

    @property
    def components(self) -> Components: ...

    @property
    def grid(self) -> Grid: ...

    def refuse(self, message: str, hint: str = "") -> None:
        """Reports a mistake here, unless the options have switched this code off."""

    def score_of(self, player: Expr) -> Expr: ...

    def teams(self) -> list[Expr]: ...

    def is_within_a_move(self) -> bool: ...

    def ordinary_moves(self) -> tuple[int, ...]: ...

    def note_that_turns_are_read(self) -> None: ...

    def keep_positions(self, use: Use) -> None: ...


@attrs.frozen(eq=False, repr=False)
class Builtin:
    """A built-in's entry.

    `form` is how the reference writes it: `[...]` is optional, and `...` repeats the last parameter. `lower` returns a
    Value if `result` is ANYTHING, and otherwise code.
    """

    name: str
    form: str
    parameters: tuple[Type, ...]
    result: Type
    documentation: str
    lower: Callable[..., Expr | Value]
    places: frozenset[Place]
    advice: str
    # Whether it means anything in a game with those components.
    applies: Callable[[Components], object]

    def accepts(self, count: int) -> bool:
        required = len(self.parameters) - ("[" in self.form)
        return count >= required and (count <= len(self.parameters) or "..." in self.form)


class Loop(NamedTuple):
    variable: Var
    sequence: Expr
    condition: Expr


@attrs.frozen(eq=False, repr=False)
class Comprehension:
    """A checked value with its loops, the outermost first. `member` is the last one's variable as the file sees it."""

    loops: list[Loop]
    member: Value
    value: Value


BUILTINS: dict[str, Builtin] = {}
# `c.name`
MEMBERS: dict[str, Builtin] = {}
# `name(value for x in S)`
REDUCERS: dict[str, Builtin] = {}


def documentation_of(lower: Callable[..., object]) -> str:
    return " ".join((lower.__doc__ or "").split())


def builtin(
    form: str,
    parameters: list[Type],
    result: Type,
    documentation: str = "",
    where: Where = ANYWHERE,
    applies: Callable[[Components], object] = lambda _: True,
) -> Callable[[F], F]:
    """Registers a function as a built-in. Its docstring is what the reference and editors show, unless one is given."""

    def register(lower: F) -> F:
        table = MEMBERS if form.startswith("c.") else REDUCERS if " for " in form else BUILTINS
        name = form.removeprefix("c.").partition("(")[0].removesuffix("[")
        meaning, allowed = documentation or documentation_of(lower), where[0] | {Place.UNUSED}
        table[name] = Builtin(name, form, tuple(parameters), result, meaning, lower, allowed, where[1], applies)
        return lower

    return register
