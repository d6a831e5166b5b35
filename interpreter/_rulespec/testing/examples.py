"""Runs the examples of a rule file."""

from collections.abc import Iterator
from contextlib import suppress

import attrs

from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Position, Rules
from _rulespec.model.events import Event, first_breach
from _rulespec.model.notation.position_reader import UNCHECKED
from _rulespec.model.notation.step_reader import played
from _rulespec.model.sandbox import Sandbox
from _rulespec.testing.search.options import Editions
from _rulespec.testing.search.tree import Case
from rulespec import errors
from rulespec.compiler import read_spec
from rulespec.diagnostics import Diagnostic, Span, listed, shortened
from rulespec.errors import PositionError, RulesError, RulespecError, mistake
from rulespec.program.game import Example


@attrs.frozen
class FailedExample:
    """An example that does not hold. `position` is the game as it stood then, if it got as far as starting."""

    example: Example
    diagnostic: Diagnostic
    parts: dict[str, str]
    position: Position | None


def failed_examples(rules: Rules) -> Iterator[FailedExample]:
    return (result for result in run_examples(Editions(rules, Meter())) if isinstance(result, FailedExample))


def run_examples(editions: Editions) -> Iterator[FailedExample | Case]:
    """Runs each example with the options that it names, and the others at their defaults.

    One that holds gives the steps that it played before it arranged any pieces itself. Those are a real game, in which
    the invariants must hold; a position made up for an example need not keep them.
    """
    for index, example in enumerate(editions.rules.program.examples):
        try:
            rules = editions.get(example.options)
            run = _Run(rules, rules.program.examples[index])
            yield run.failure() or Case(example.options, example.seed, run.last_real.history)
        except RulesError as error:
            yield FailedExample(example, error.diagnostics[0], {}, None)


def inherited_games(rules: Rules) -> Iterator[Case]:
    """Yields the games in the examples of a variant's ancestors. They go where the authors knew that rules matter."""
    spec = rules.spec
    with suppress(RulesError):
        while spec.parent:
            spec = read_spec(spec.parent)
            results = run_examples(Editions(Rules(spec, {}), Meter())) if spec.examples else ()
            yield from (result for result in results if isinstance(result, Case) and result.steps)


def illustrated_examples(rules: Rules) -> Iterator[tuple[Example, list[tuple[str, Position]], bool]]:
    """Yields each example with some of its positions under captions, and whether it holds."""
    editions = Editions(rules, Meter())
    for index, example in enumerate(rules.program.examples):
        try:
            edition = editions.get(example.options)
            run = _Run(edition, edition.program.examples[index])
        except RulesError:
            yield example, [], False
            continue
        holds = run.failure() is None
        yield example, run.frames or [("the position", run.position)], holds


class _Run(Sandbox):
    """Carries out an example's own statements, up to its first `expect` that fails."""

    def __init__(self, rules: Rules, example: Example) -> None:
        super().__init__(Position.start(rules, example.seed))
        self.example, self.last_real = example, self.position
        self.frames: list[tuple[str, Position]] = []
        self._events: list[Event] = []
        self._failed_at: Position | None = None

    def failure(self) -> FailedExample | None:
        try:
            self.run(self.example)
        except RulesError as error:
            if not self._failed_at:
                return FailedExample(self.example, error.diagnostics[0], {}, self.position)
        self.position = self._failed_at or self.position
        breach = first_breach(self._events)
        diagnostic = Diagnostic("this does not hold", breach and breach.span)
        return breach and FailedExample(self.example, diagnostic, breach.parts, self.position)

    def hear(self, event: Event) -> None:
        self._events.append(event)
        if event.keyword == "failed":
            self._failed_at = self._failed_at or self.position
        elif not self._failed_at:
            try:
                self._obey(event)
            except RulesError:
                raise
            except RulespecError as error:
                raise mistake(event.span, str(error)) from None

    def _obey(self, event: Event) -> None:
        match event.keyword:
            case "position":
                self._lay_out(event.text)
            case "refused":
                self._expect_refusal(event.text, event.span)
            case "moves":
                self._play(event.text)
            case "legal":
                played(self.position, event.text)
            case "illegal":
                self._refuse(event.text, event.span)

    def _lay_out(self, text: str) -> None:
        spec = self.position.rules.spec
        try:
            self.lay_out(text, self.example.seed)
        except PositionError:
            # The example may be older than the checks that it inherits.
            checks = spec.single("position")
            if not checks or spec.layer_of(checks.declaration.span) == spec.layer_of(self.example.span):
                raise
            self.lay_out(f"{text} {UNCHECKED}", self.example.seed)

    def _expect_refusal(self, text: str, span: Span) -> None:
        """Fails for a text that is accepted, and for one that cannot be read at all."""
        before = self.position
        self.lay_out(f"{text} {UNCHECKED}", self.example.seed)
        self.position = before
        with suppress(PositionError):
            self.lay_out(text, self.example.seed)
            raise mistake(span, "this position is accepted")

    def _play(self, text: str) -> None:
        is_real = self.position.data == self.last_real.data and self.position.chapter is self.last_real.chapter
        if not self.frames or self.frames[-1][1] != self.position:
            self.frames.append((f"before {shortened(text)}", self.position))
        for step in text.split():
            self.position = played(self.position, step)
        self.frames.append((f"after {shortened(text)}", self.position))
        if is_real:
            self.last_real = self.position

    def _refuse(self, text: str, span: Span) -> None:
        try:
            steps = played(self.position, text).history[len(self.position.history) :]
        except (errors.IllegalMoveError, errors.UnreadableMoveError):
            return
        except errors.AmbiguousMoveError as error:
            raise mistake(span, f"this is legal: {error}") from None
        raise mistake(span, f"`{text}` is legal here" + (f", as {listed(steps)}" if steps != (text,) else ""))
