"""What is known while a game is checked: about the whole of it, and at one place in it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import attrs

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking.growth import will_outgrow
from rulespec.checking.reporting import Caller, Reporter
from rulespec.diagnostics import Span
from rulespec.errors import RulesError, already_reported, mistake
from rulespec.lowering.pieces import Pieces
from rulespec.lowering.values import Arc, Value
from rulespec.program.code import Block, Emit, Expr, Function, Procedure, Var
from rulespec.program.components import Components, Field
from rulespec.program.grid import Grid
from rulespec.program.probes import Layer, Note, Probe
from rulespec.program.schema import Use
from rulespec.program.types import Type
from rulespec.syntax import tree
from rulespec.syntax.errors import too_long_a_chain
from rulespec.variants import Definition, Spec

T = TypeVar("T")
# Few games come this far, so few pay for foreseeing their size.
SIZE_TO_LOOK_AHEAD = 10_000
# The `me` of a place that has none.
NOBODY = Var("me", certain=True)


@attrs.frozen(eq=False, repr=False)
class Entry:
    """A declared name. `keyword` may also be "player", "place" or "value", with `index` saying which."""

    keyword: str
    name: tree.Name
    definition: Definition
    layer: int
    index: int = 0


@attrs.define(eq=False, repr=False)
class Local:
    """A local or a parameter.

    With no type, its own definition was a mistake. `given` is the `given` that its value depends on.
    """

    type: Type | None
    code: Expr
    span: Span
    given: Local | None = None
    depth: int = 0


@attrs.define(eq=False, repr=False)
class Column:
    """One field of a table: its entry for each enum value or edge that has one."""

    definition: Definition
    default: tree.Entry | None = None
    entries: dict[int, tree.Entry] = attrs.Factory(dict)
    # The name of a sheet that adds rows to the table, and has no such column.
    missing_from: str = ""


class Checker:
    def __init__(
        self, spec: Spec, chosen_options: Mapping[str, object], traced: bool = False, noted: bool = False
    ) -> None:
        self.spec, self.declared_kinds = spec, spec.declared("piece")
        self.chosen_options, self.traced, self.noted = chosen_options, traced, noted
        # For `noting.py`: the layers, those whose use cannot be heard, and whether each routine can change the state.
        self.layers: dict[Span, Layer] = {}
        self.notes: list[Note] = []
        self.unheard: set[Span] = set()
        self.acting: dict[Span, bool] = {}
        # Each end's condition, as a function of `me`.
        self.end_conditions: list[Function] = []
        self.report = Reporter(spec)
        self.components = Components()
        self.names: dict[str, Entry] = {}
        self.options: dict[str, Field] = {}
        # By the enum's name, and then the field's.
        self.tables: dict[str, dict[str, Column]] = {}
        # Both by the name of the links.
        self.arcs: dict[str, tuple[Arc, ...]] = {}
        self.link_rows: dict[str, dict[int, tree.Link]] = {}
        self.starting_values: dict[str, tuple[Var, Expr]] = {}
        self.grid: Grid | None = None
        self.broken_attributes: set[str] = set()
        self.has_zones = self.has_kinds = self.reads_turns = self.chance_in_play = False
        self.prefers = False
        # For each move that is played together, by its number: what carries out a player's sealed choice.
        self.sequels: dict[int, Procedure] = {}
        self.kept_positions: set[Use] = set()
        self.used: set[Definition | Span] = set()
        # The variant's names that an inherited rule does not see, since it means the built-in; and where it does.
        self.passed_over: dict[Definition, Span] = {}
        # For `in`: the test of whether a value of some type is in a long constant list.
        self.searches: dict[tuple[Type, Type, Expr], Function] = {}
        # The locals that hold a rolled number, numbered.
        self.dice: dict[Expr, int] = {}
        # The type of what each `choose` picks.
        self.choices: dict[Span, Type] = {}
        self.lets: list[tree.Name] = []
        self.depth = self._size = 0
        self._worked_out: dict[Hashable, tuple[Any, Span | None]] = {}
        self._in_progress: dict[Definition, None] = {}
        self._mentions: dict[Definition, set[Definition]] = {}
        self._mentioned: set[Definition] = set()

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.components)

    @cached_property
    def move_names(self) -> list[str]:
        return list(self.spec.namespaces["move"])

    def context(self, place: Place, me: Expr = NOBODY, dead: bool = False) -> Context:
        return Context(self, place, me, dead)

    def probe(self, probe: Probe, span: Span) -> Block:
        """Gives the code that tells a trace of that line; in an ordinary program, none."""
        return (Emit(probe, span),) if self.traced or self.noted else ()

    def once(self, definition: Definition, variety: Hashable, use: Span, work_out: Callable[[], T]) -> T:
        """Works a definition out once for each variety of use, reporting its mistakes there and then."""
        key = definition, variety
        if key not in self._worked_out:
            result = None
            with self.entering(definition, use), self.report.collecting():
                try:
                    result = work_out()
                finally:
                    read = self.report.newest_read
            self._worked_out[key] = result, read
        found, read = self._worked_out[key]
        self.report.reads(read)
        self.report.reads(definition.declaration.span)
        if found is None:
            raise already_reported()
        known: T = found
        return known

    @contextmanager
    def leniently(self) -> Iterator[None]:
        """Checks something that the game can do without: whatever is wrong with it is neither raised nor reported."""
        kept = self.report, self.passed_over, self._size
        self.report, self.passed_over, self._size = Reporter(self.spec), {}, SIZE_TO_LOOK_AHEAD
        try:
            with suppress(RulesError, TooLarge):
                yield
        finally:
            self.report, self.passed_over, self._size = kept

    @contextmanager
    def entering(self, definition: Definition, use: Span) -> Iterator[None]:
        if definition in self._in_progress:
            raise _recursion(list(self._in_progress)[list(self._in_progress).index(definition) :], use)
        self._in_progress[definition] = None
        try:
            yield
        finally:
            del self._in_progress[definition]

    def mention(self, definition: Definition, use: Span) -> None:
        """Finds recursion among unused definitions, whose calls cannot be followed for want of arguments."""
        if not self._in_progress:
            return
        user = next(reversed(self._in_progress))
        self._mentions.setdefault(user, set()).add(definition)
        self._mentioned.add(definition)
        reached, pending = {definition}, [definition] if user in self._mentioned else []
        while pending:
            fresh = self._mentions.get(pending.pop(), set()) - reached
            reached |= fresh
            pending += fresh
        if user in reached:
            raise _recursion([user, definition], use)

    @contextmanager
    def called_at(self, use: Span, name: str, arguments: list[Value]) -> Iterator[None]:
        self.report.callers.append(Caller(use, name, arguments))
        try:
            yield
        finally:
            self.report.callers.pop()

    def descend(self, span: Span, levels: int = 1) -> None:
        """Counts an expression or a statement against the limits. The caller takes `levels` off `depth` again."""
        self.depth += levels
        self._size += 1
        if self._size > limits.EXPANDED_SIZE or (self._size == SIZE_TO_LOOK_AHEAD and self._will_outgrow()):
            message = f"these rules grow past {limits.EXPANDED_SIZE:,} expressions once every call is worked out"
            hint = "each constant argument makes a new copy of a definition; pass a var, or the name of a `for`"
            raise TooLarge(mistake(self.report.callers[0].span if self.report.callers else span, message, hint))
        if self.depth - levels > limits.CHAIN:
            raise TooLarge(too_long_a_chain(span))
        if len(self.report.found) >= limits.ERRORS:
            raise TooLarge(already_reported())

    def _will_outgrow(self) -> bool:
        return will_outgrow(self.spec, {name: field.default for name, field in self.options.items()})


def _recursion(circle: list[Definition], use: Span) -> RulesError:
    name, *others = dict.fromkeys(definition.declaration.name.text for definition in circle)
    if circle[0].previous and not others:
        hint = f"for the old one, write `{'do ' if isinstance(circle[0].declaration, tree.Routine) else ''}inherited`"
    else:
        hint = "to repeat something, use `while`, `for` or `flood`"
    through = "".join(f", through `{other}`" for other in others[:5])
    return mistake(use, f"`{name}` uses itself{through}, and nothing may be recursive", hint)


class TooLarge(Exception):
    """Stops all checking, since going on would take too long. Its argument is the RulesError to report."""


@attrs.define(eq=False, repr=False)
class Context:
    """What is known at one place in the rules.

    `dead` code is switched off by the options: its names and types are checked, but not its values.
    """

    checker: Checker
    place: Place
    me: Expr
    dead: bool = False
    locals: dict[str, Local] = attrs.Factory(dict)
    # What `inherited` means here: the old definition, its term, and the arguments.
    inherited: tuple[Definition, int, list[Local]] | None = None
    inside_as: bool = False
    is_planned: bool = False
    # How many loops and `as` blocks are open.
    depth: int = 0
    # What the enclosing routine sets each name to, anywhere in it.
    assignments: dict[str, list[tree.Expression]] = attrs.Factory(dict)
    # Every local that the enclosing routine binds.
    bound_somewhere: set[str] = attrs.Factory(set)
    # The `given`s whose step is still being chosen.
    open_givens: set[Local] = attrs.Factory(set)
    # Collects the `given`s that are read, where any may be.
    given_reads: list[tuple[Local, Span]] | None = None
    # The expression that may be a family of sets, and the local that a `break` sets.
    choosing_from: Span | None = None
    is_left: Var | None = None
    # Whether an `if` between the names of kinds gives a kind, and not a set of cells.
    wants_a_kind: bool = False
    # In a noted program, the layer that this is in.
    layer: Span | None = None

    def inner(self, deeper: bool = False) -> Context:
        """Opens a scope, whose locals end with it. The body of a loop or of an `as` is `deeper`."""
        return attrs.evolve(self, locals=dict(self.locals), depth=self.depth + 1 if deeper else self.depth)

    def switched_off(self, off: bool) -> Context:
        return attrs.evolve(self, dead=True) if off and not self.dead else self

    @property
    def components(self) -> Components:
        return self.checker.components

    def grid(self, use: Span) -> Grid:
        board = self.checker.spec.single("board")
        self.checker.report.reads(board.declaration.span if board else None)
        if self.checker.grid is None:
            raise mistake(use, "the board's size depends on this, so it cannot use the board")
        return self.checker.grid

    def misplaced(self, span: Span, word: str, hint: str = "", where: str = "") -> RulesError:
        way_here = [call.note() for call in self.checker.report.callers[:1] if not call.span.holds(span)]
        return mistake(span, f"`{word}` cannot be used {where or self.place.value}", hint, way_here)

    def refuse(self, span: Span, message: str, hint: str = "") -> None:
        """Raises for a wrong value, unless the options have switched this code off."""
        if not self.dead:
            raise mistake(span, message, hint)
