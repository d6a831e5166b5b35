"""Runs the examples of a rule file."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from _rulespec.model.history import Chapter, Origin
from _rulespec.model.notation.position_reader import read_position
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.testing.assertions import Verdict
from _rulespec.testing.search.effort import Meter
from _rulespec.testing.search.options import Editions
from _rulespec.testing.search.tree import Case
from rulespec.diagnostics import Diagnostic, listed, shortened
from rulespec.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    RulesError,
    RulespecError,
    UnreadableMoveError,
    mistake,
)
from rulespec.program import code
from rulespec.program.components import ASKED, MOVER, RESTING_AT
from rulespec.program.game import Example
from rulespec.syntax import tree
from rulespec.variants import Spec


@attrs.frozen
class FailedExample:
    """`state` is the game as it stood then, if it got as far as starting."""

    example: Example
    diagnostic: Diagnostic
    parts: dict[str, str]
    state: State | None


def with_examples(spec: Spec, examples: Iterable[tree.Example]) -> Spec:
    """In place of its own. They may come from another file."""
    other = copy.copy(spec)
    other.examples = list(examples)
    return other


def failed_examples(game: Game) -> Iterator[FailedExample]:
    return (result for result in run_examples(Editions(game, Meter())) if isinstance(result, FailedExample))


def run_examples(editions: Editions) -> Iterator[FailedExample | Case]:
    """Each runs with the options that it names, and the others at their defaults.

    One that holds gives the steps that it played before it arranged any pieces itself. Those are a real game, in which
    the invariants must hold; a position made up for an example need not keep them.
    """
    for index, example in enumerate(editions.game._program.examples):
        try:
            game = editions.get(example.options)
            run = _Run(game, game._program.examples[index])
            yield run.failure() or Case(example.options, example.seed, run.real_steps)
        except RulesError as error:
            yield FailedExample(example, error.diagnostics[0], {}, None)


def illustrated_examples(game: Game) -> Iterator[tuple[Example, list[tuple[str, State]], bool]]:
    """Each with some of its states under captions, and whether it holds."""
    editions = Editions(game, Meter())
    for index, example in enumerate(game._program.examples):
        try:
            edition = editions.get(example.options)
            run = _Run(edition, edition._program.examples[index])
        except RulesError:
            yield example, [], False
            continue
        holds = run.failure() is None
        yield example, run.frames or [("the position", run.state)], holds


class _Run:
    def __init__(self, game: Game, example: Example) -> None:
        self.game, self.example = game, example
        self.verdict = Verdict(game._program.components)
        self.state = self.last_real = game.start(example.seed)
        self.frames: list[tuple[str, State]] = []

    @property
    def real_steps(self) -> tuple[str, ...]:
        return self.last_real.steps

    def failure(self) -> FailedExample | None:
        assert self.example.procedure
        data = list(self.state._data)
        try:
            self.game._engine.perform(self.example.procedure, data, self.hear)
        except RulesError as error:
            if self.verdict.span is None:
                return FailedExample(self.example, error.diagnostics[0], {}, self.state_of(data))
        if self.verdict.span:
            diagnostic = Diagnostic("this does not hold", self.verdict.span)
            return FailedExample(self.example, diagnostic, self.verdict.parts, self.state)
        return None

    def state_of(self, data: list[Any]) -> State:
        """The example's own statements may have changed the pieces, or who is to move."""
        asking = self.game._engine.nodes[data[RESTING_AT]].action
        if isinstance(asking, code.Turn) or isinstance(getattr(asking, "chooser", None), code.Load):
            data[ASKED] = data[MOVER]
        return State(self.game, tuple(data), self.state._chapter, self.state._origin)

    def hear(self, event: code.Emit, data: list[Any], values: tuple[Any, ...]) -> None:
        has_failed = self.verdict.span is not None
        self.verdict.hear(event, data, values)
        if has_failed or event.keyword in ("say", "part"):
            return
        self.state = self.state_of(data)
        try:
            if event.keyword != "failed":
                getattr(self, event.keyword)(str(event.wording[0]), event)
        except RulesError:
            raise
        except RulespecError as error:
            raise mistake(event.span, str(error)) from None
        finally:
            data[:] = self.state._data

    def position(self, text: str, event: code.Emit) -> None:
        if not self.game._program.has_play:
            self.state = self.game.position(text, self.example.seed)
            return
        # The play goes on from where it stands, with these pieces.
        data = list(self.state._data)
        read_position(self.game._program.components, text, data)
        self.state = State(self.game, self.state_of(data)._data, Chapter(), Origin(self.example.seed, text))

    def moves(self, text: str, event: code.Emit) -> None:
        is_real = self.state._data == self.last_real._data and self.state._chapter is self.last_real._chapter
        if not self.frames or self.frames[-1][1] != self.state:
            self.frames.append((f"before {shortened(text)}", self.state))
        for step in text.split():
            self.state = self.state.play(step)
        self.frames.append((f"after {shortened(text)}", self.state))
        if is_real:
            self.last_real = self.state

    def legal(self, text: str, event: code.Emit) -> None:
        self.state.play(text)

    def illegal(self, text: str, event: code.Emit) -> None:
        try:
            played = self.state.play(text).steps[len(self.state.steps) :]
        except (IllegalMoveError, UnreadableMoveError):
            return
        except AmbiguousMoveError as error:
            raise mistake(event.span, f"this is legal: {error}") from None
        raise mistake(event.span, f"`{text}` is legal here" + (f", as {listed(played)}" if played != (text,) else ""))
