"""How a position came about. It is no part of what makes two positions equal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.protocol import by_ear
from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.notation import write_wording
from rulespec.program.schema import Data, Draft

if TYPE_CHECKING:
    from _rulespec.model.step import Step

EVERYBODY = -1


class Line(NamedTuple):
    """What a `say` or a `tell` said, and the mask of those who heard it."""

    wording: code.Wording
    values: Data
    dice: tuple[tuple[int, int], ...]
    listeners: int = EVERYBODY


class Origin(NamedTuple):
    """Where a game began: its seed, and the position text if that was not the usual start."""

    seed: int
    position: str | None = None


class Chapter:
    """One step and what it said, with a link to the chapter before. The first is the start, and has no step.

    Only in a game with secrets does it keep the states `before` and after the step, and the steps that were `offered`.
    It `opens` the choices of a turn taken together. The first `is_set_up` unless the game began from a position.
    """

    STORED: ClassVar[tuple[str, ...]] = ("step", "candidate", "said", "before", "data", "opens", "is_set_up")
    before: Data = ()
    data: Data = ()
    offered: list[Step] | None = None
    opens = is_set_up = False
    # What each seat has been found to know, up to here.
    sights: dict[int, Any] | None = None

    def __init__(self, previous: Self | None = None, step: str | None = None, candidate: Candidate = ()) -> None:
        self.previous, self.step, self.candidate = previous, step, candidate
        self.said: list[Line] = []

    @property
    def is_hidden(self) -> bool:
        """Whether a step was made, and no more is known of it."""
        return self.step is not None and not self.candidate

    @by_ear
    def hear(self, event: code.Emit, draft: Draft, values: Data) -> None:
        """Keeps what the rules say. It is the engine's log while the step is played."""
        if event.keyword == "say":
            own, listeners = (values[:-1], values[-1]) if event.is_private else (values, EVERYBODY)
            self.said.append(Line(event.wording, own, event.dice, listeners))
        elif event.keyword == "opened":
            self.opens = True

    def lines(self, components: Components) -> list[str]:
        return [write_wording(components, line.wording, line.values) for line in self.said]

    def from_the_start(self) -> list[Self]:
        chapters = [self]
        while previous := chapters[-1].previous:
            chapters.append(previous)
        return chapters[::-1]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the chain as a list, since a long game is deeper than pickle can recurse."""
        rows = [{name: it for name, it in vars(each).items() if name in self.STORED} for each in self.from_the_start()]
        return _relink, (type(self), rows)


def _relink(kind: type[Chapter], rows: list[dict[str, object]]) -> Chapter | None:
    last = None
    for row in rows:
        vars(last := kind(last)).update(row)
    return last
