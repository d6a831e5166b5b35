"""A Hypothesis state machine that plays a game, for users to subclass."""

import functools
from typing import ClassVar

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from _rulespec.api.game import Game, Move, State, position_of
from _rulespec.api.starts import AnyOptions, AnyStart, starts
from _rulespec.api.story import Story
from _rulespec.arguments import expect
from _rulespec.model.invariants import broken_between
from _rulespec.testing.drawing.picks import SMALL, picker
from _rulespec.testing.drawing.steps import next_step
from rulespec.diagnostics import Diagnostic, printable


@functools.lru_cache(64)
def _starts_of(machine: type["GameMachine"]) -> st.SearchStrategy[State]:
    expect(getattr(machine, "game", None), Game, f"{machine.__name__}.game is a game, as from rulespec.load(...)")
    return starts(machine.game, machine.options, machine.start)


@st.composite
def _start(draw: st.DrawFn) -> State:
    machine = draw(st.runner())
    machine._salt = picker(draw)(SMALL)
    return draw(_starts_of(machine.__class__))


@st.composite
def _step(draw: st.DrawFn) -> str | None:
    machine = draw(st.runner())
    steps = position_of(machine.state).steps_by_text()
    return next_step(picker(draw), steps, machine._salt) if steps else None


class GameMachine(RuleBasedStateMachine):
    """Plays `game` step by step, and fails when one of the file's invariants does. `state` is the game as it stands.

    A subclass sets `game`, and perhaps `options` and `start`, which are as for `states`.
    """

    game: ClassVar[Game]
    options: ClassVar[AnyOptions] = None
    start: ClassVar[AnyStart] = None
    state: State
    _last: tuple[State, ...] = ()
    _salt = 0

    @initialize(state=_start())
    def begin(self, state: State) -> None:
        self.state = state

    # With a precondition instead, Hypothesis would have no rule left when the game is over.
    @rule(step=_step())
    def go_on(self, step: str | None) -> None:
        if step is not None:
            self.play(step)

    def play(self, move: Move | str) -> None:
        """Plays a step and checks the file's invariants. Override it to keep a model of your own in step."""
        before, self.state = self.state, self.state.play(move)
        self._last = before, self.state
        for invariant, seat, breach in broken_between(position_of(before), position_of(self.state)):
            parts = {"me": before.game.players[seat], **breach.parts}
            lines = str(Diagnostic(f"the invariant `{invariant.name}` does not hold", invariant.span)).split("\n")
            lines += [f"   {label}: {value}" for label, value in parts.items()]
            raise AssertionError("\n".join(map(printable, lines)).removeprefix("error: "))

    def teardown(self) -> None:
        """Adds the game to the report of a failure."""
        if hasattr(self, "state"):
            # A subclass may have set `state` itself.
            note(Story(self._last if self._last and self._last[-1] is self.state else [self.state]))
