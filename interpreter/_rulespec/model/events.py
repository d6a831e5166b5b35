"""What the rules report while they run: each `say`, the end of each turn, and each claim that fails."""

from typing import NamedTuple

from _rulespec.engines.protocol import Listener
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.step import Step
from _rulespec.model.words import sentence_of
from rulespec.diagnostics import Span, shortened
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.game import Invariant
from rulespec.program.notation import write_wording
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import ASKED, ENDING
from rulespec.program.types import CELL, NOWHERE


class Event(NamedTuple):
    """One report. `statement` is the same object each time that the same statement reports."""

    rules: Rules
    statement: code.Emit
    values: Data
    data: Data

    @property
    def keyword(self) -> str:
        return self.statement.keyword

    @property
    def span(self) -> Span:
        return self.statement.span

    @property
    def text(self) -> str:
        return write_wording(self.rules.components, self.statement.wording, self.values)

    @property
    def sentence(self) -> str:
        """Its text as people write it."""
        return sentence_of(self.rules.components, self.statement.wording, self.values)

    @property
    def cells(self) -> set[int]:
        """The cells that its text names."""
        types = [part for part in self.statement.wording if not isinstance(part, str)]
        return {value for type_, value in zip(types, self.values, strict=False) if type_ == CELL} - {NOWHERE}

    @property
    def position(self) -> Position:
        """The game as it stood just then, in the middle of a step: nobody is asked, and it is not over."""
        draft = list(self.data)
        draft[ASKED] = draft[ENDING] = NOWHERE
        return Position(self.rules, tuple(draft))


class TurnEnd(NamedTuple):
    """The moment that a turn ended, which a `play:` may have run on from. `move` is an index."""

    position: Position
    move: int
    seat: int


class Breach(NamedTuple):
    """An `expect` or an invariant that does not hold, with the value of each of its parts."""

    span: Span
    parts: dict[str, str]


def recorder(rules: Rules, events: list[Event]) -> Listener:
    return lambda statement, draft, values: events.append(Event(rules, statement, values, tuple(draft)))


def with_events(position: Position, step: Step) -> tuple[Position, list[Event]]:
    """Plays a step, and gives what it reports along the way too."""
    events: list[Event] = []
    return position.successor(step.candidate, recorder(position.rules, events)), events


def with_turn_ends(position: Position, step: Step) -> tuple[Position, list[TurnEnd]]:
    """Plays a step, and gives the turns that it ends too."""
    ends = []

    def hear(statement: code.Emit, draft: Draft, values: Data) -> None:
        if statement.keyword == "turn":
            ends.append(TurnEnd(Position(position.rules, tuple(draft), position.chapter), *values))

    return position.successor(step.candidate, hear), ends


def first_breach(events: list[Event]) -> Breach | None:
    breach = None
    for event in events:
        if event.keyword == "failed":
            if breach:
                break
            breach = Breach(event.span, {})
        elif event.keyword == "part" and breach:
            breach.parts[" ".join(event.span.text.split())] = shortened(event.text, 200)
    return breach


def deciding_case(invariant: Invariant, seat: int, now: Position, began: Position) -> int | None:
    """Finds the one case by which an invariant holds, if there is only one."""

    def holds(case: code.Function) -> bool:
        try:
            return bool(now.rules.engine.evaluate(case, (*now.data, *began.data), seat))
        except RulesError:
            return False

    held = [number for number, case in enumerate(invariant.cases) if holds(case)]
    return held[0] if len(held) == 1 else None


def breach_of(invariant: Invariant, seat: int, now: Position, began: Position) -> Breach | None:
    """Checks an invariant for a turn that began there. Raises RulesError if it cannot be worked out."""
    events: list[Event] = []
    try:
        now.rules.engine.perform(invariant.check, [*now.data, *began.data], recorder(now.rules, events), seat)
    except RulesError:
        # A part may be one that `and` or `or` would have kept from being worked out.
        if not first_breach(events):
            raise
    return first_breach(events)
