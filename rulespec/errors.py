"""Every error that rulespec raises for bad input."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rulespec import limits
from rulespec.diagnostics import Diagnostic, Span, printable

STEPS_SHOWN = 200

T = TypeVar("T")
U = TypeVar("U")


class RulespecError(Exception):
    """The base of them all."""

    def __str__(self) -> str:
        return printable(super().__str__())


class RulesError(RulespecError):
    """A rule file cannot be found, read or accepted."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class PlayError(RulesError):
    """The rules went wrong during a game, after `steps`."""

    def __init__(self, diagnostic: Diagnostic, steps: Iterable[str], start: str = "", stuck: bool = False) -> None:
        super().__init__([diagnostic])
        self.steps = tuple(steps)
        self._start = start
        self.stuck = stuck

    def __str__(self) -> str:
        shown = " ".join(self.steps[-STEPS_SHOWN:])
        if len(self.steps) > STEPS_SHOWN:
            shown = f"({len(self.steps) - STEPS_SHOWN} earlier steps) {shown}"
        where = f"after the steps: {shown}" if self.steps else "before any step was played"
        return f"{super().__str__()}\n{printable(where)}" + (f"\n{printable(self._start)}" if self._start else "")

    def __reduce__(self) -> tuple[type["PlayError"], tuple[Diagnostic, tuple[str, ...], str, bool]]:
        return PlayError, (self.diagnostics[0], self.steps, self._start, self.stuck)


class UnreadableMoveError(RulespecError):
    """The text is no move of this game."""


class IllegalMoveError(RulespecError):
    """The move is not legal here."""


class AmbiguousMoveError(RulespecError):
    """The text could mean several legal moves."""


class PositionError(RulespecError):
    """Position text, or the name of a cell or a player, does not fit the game."""


class RecordError(RulespecError):
    """A record is damaged, or does not fit the game."""


class SampleError(RulespecError):
    """No state that fits a view was found within the work allowed."""


def message_of(error: RulespecError) -> str:
    """Words an error for a user. One about the rules has its own `error:` in front already."""
    return str(error) if isinstance(error, RulesError) else f"error: {error}"


def mistake(span: Span | None, message: str, hint: str = "", notes: Iterable[tuple[Span, str]] = ()) -> RulesError:
    return RulesError([Diagnostic(message, span, hint, tuple(notes))])


def already_reported() -> RulesError:
    """Abandons something that depends on a mistake, without a second message."""
    return RulesError([])


def each(items: Iterable[T], check: Callable[[T], U]) -> list[U]:
    """Checks them all, even after one fails, until there are as many errors as are ever shown."""
    results: list[U] = []
    errors: list[Diagnostic] = []
    has_failed = False
    for item in items:
        try:
            results.append(check(item))
        except RulesError as error:
            has_failed = True
            errors += error.diagnostics
            if len(errors) >= limits.ERRORS:
                break
    if has_failed:
        raise RulesError(errors)
    return results
