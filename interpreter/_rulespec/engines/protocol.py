"""What every engine can do. It runs a program on bare tuples of integers, and knows no names and no text."""

from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeVar

from _rulespec.engines.candidates import Candidate
from rulespec.errors import RulespecError
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.schema import Data, Draft

Listener = Callable[[code.Emit, Draft, Data], None]
# None plays quietly. False is a trial, to see whether a `require` refuses the step.
Log = Listener | Literal[False] | None
L = TypeVar("L", bound=Callable[..., None])


def by_ear(listener: L) -> L:
    """Marks a listener that reads no state, and need not be told where turns end. Machine code can play to such."""
    listener.is_by_ear = True  # type: ignore[attr-defined]
    return listener


class DisagreementError(RulespecError):
    """The engines disagree, which is a fault of rulespec and not of the rules."""

    def __init__(self, how: str) -> None:
        super().__init__(f"{how}, which is a bug in rulespec; please report it, and meanwhile use `--engine core`")


class Engine(Protocol):
    """Runs one program, for one thread. Its methods raise RulesError when the rules go wrong."""

    program: Program

    def start(self, seed: int, log: Log = None) -> Data:
        """Sets the game up, and runs to its first question."""

    def resume(self, state: Draft, log: Log = None) -> Data:
        """Goes on from a position that has no past: tries the ends, and begins a turn."""

    def candidates(self, data: Data) -> list[Candidate]:
        """Lists the legal steps, in order. Where a `given` is still read, each has the first member that allows it."""

    def numbers(self, data: Data) -> list[int] | None:
        """Gives a number for each of the candidates, if that is quicker. A number always stands for the same one."""
        return None

    def every_way(self, data: Data) -> list[Candidate]:
        """Lists each legal step once for each value of its `given`s."""

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        """Plays a legal step, and runs to the next question."""

    def evaluate(self, function: code.Function, data: Data, *arguments: int) -> Any:
        """Works out an expression."""

    def perform(self, procedure: code.Procedure, state: Draft, log: Log, *arguments: int) -> None:
        """Runs statements that ask nothing, changing the state in place."""
