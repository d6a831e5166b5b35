"""A whole game, ready to run."""

import attrs

from rulespec.diagnostics import Diagnostic, Span
from rulespec.program.code import Choose, Const, Function, Label, May, Procedure, Turn, Var
from rulespec.program.components import Components, Field
from rulespec.program.graph import Node
from rulespec.program.schema import Schema

OptionValue = int | bool | str


@attrs.frozen(eq=False, repr=False)
class MoveRule:
    """A `move` of the rule file. The procedure takes the player. `priority` is "forced", "fallback" or empty."""

    name: str
    priority: str
    procedure: Procedure
    span: Span


@attrs.frozen(eq=False, repr=False)
class Invariant:
    """What must hold after the turns of `moves`, or at the end. `check` takes `me`, and reports like an `expect`.

    `condition` only tells whether it holds. `cases` are the sides of its outermost `or`, or else the condition itself.
    """

    name: str
    moves: frozenset[int] | range
    at_end: bool
    check: Procedure
    span: Span
    condition: Function
    cases: tuple[Function, ...]


@attrs.frozen(eq=False, repr=False)
class Example:
    """An `example` block. It has a procedure only in a program built with the options that it asks for."""

    title: str
    options: dict[str, OptionValue]
    seed: int
    procedure: Procedure | None
    span: Span


@attrs.frozen(eq=False, repr=False)
class Graph:
    """The nodes of a game's course.

    `start` sets the game up and leads to `begin`. `resume` goes on from a position.
    `move_entries` are the moves' first nodes.
    """

    nodes: list[Node]
    start: int
    begin: int
    resume: int
    move_entries: list[int]
    slots: dict[Var, int]


@attrs.frozen(eq=False, repr=False)
class Program:
    """A spec with its options settled, lowered to a graph of code.

    A state is `components.size` slots, then `graph.slots`. Score terms and the hint take a player. `position` tidies
    or refuses what is read from text.

    It `has_private_facts` if a player can know what others do not, besides the pieces that they have seen. `meant`
    are the statements that are done `openly`. `teams` has each seat's team if that is fixed, or the seat alone.
    """

    name: str
    title: str
    about: str
    header: Span
    fingerprint: str
    options: dict[str, Field]
    components: Components
    moves: tuple[MoveRule, ...]
    ends: dict[str, Span]
    score: tuple[Function, ...]
    hint: Function | None
    position: Procedure | None
    invariants: tuple[Invariant, ...]
    examples: tuple[Example, ...]
    graph: Graph
    has_play: bool
    prefers: bool
    reads_turns: bool
    chance_in_play: bool
    has_private_facts: bool
    meant: frozenset[Span]
    has_payoff: bool
    teams: tuple[int, ...]
    warnings: tuple[Diagnostic, ...]

    @property
    def has_hint(self) -> bool:
        """Whether it has a hint that can tell two positions apart."""
        return self.hint is not None and not isinstance(self.hint.body, Const)

    @property
    def keeps_secrets(self) -> bool:
        """Whether anything can be hidden, other than what is being chosen together."""
        return self.has_private_facts or self.components.unseen is not None

    @property
    def has_secrets(self) -> bool:
        """Whether a player can ever lack something of the state."""
        return self.keeps_secrets or self.components.together is not None

    @property
    def is_cooperative(self) -> bool:
        """Whether all the players, or the only one, are one team."""
        return self.teams[0].bit_count() == len(self.teams)

    @property
    def labels(self) -> list[Label]:
        return [node.action for node in self.graph.nodes if isinstance(node.action, Label)]

    def schema(self) -> Schema:
        return Schema(self.components, self.reads_turns, self.chance_in_play)

    def by_priority(self, turn: Turn) -> list[list[int]]:
        """Groups a turn's moves by priority. The turn offers the steps of the first group that has any."""
        groups = ([m for m in turn.moves if self.moves[m].priority == rank] for rank in ("forced", "", "fallback"))
        return [group for group in groups if group]

    def span_of(self, node: int) -> Span:
        """Finds where that node asks its question."""
        action = self.graph.nodes[node].action
        return action.span if isinstance(action, Choose | May | Turn) else self.header
