"""How a position came about. It is no part of what makes two positions equal."""

from __future__ import annotations

from typing import NamedTuple

from _rulespec.engines.candidates import Candidate
from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.notation import write_wording
from rulespec.program.schema import Data, Draft


class Line(NamedTuple):
    """What a `say` said."""

    wording: code.Wording
    values: Data
    dice: tuple[tuple[int, int], ...]


class Origin(NamedTuple):
    """Where a game began: its seed, and the position text if that was not the usual start."""

    seed: int
    position: str | None = None


class Chapter:
    """What one step made public, with a link to the chapter before. The first is the set-up, and has no step."""

    __slots__ = ("candidate", "previous", "said", "step")

    def __init__(self, previous: Chapter | None = None, step: str | None = None, candidate: Candidate = ()) -> None:
        self.previous, self.step, self.candidate = previous, step, candidate
        self.said: list[Line] = []

    def hear(self, event: code.Emit, draft: Draft, values: Data) -> None:
        """Keeps what the rules say. It is the engine's log while the step is played."""
        if event.keyword == "say":
            self.said.append(Line(event.wording, values, event.dice))

    def lines(self, components: Components) -> list[str]:
        return [write_wording(components, wording, values) for wording, values, _ in self.said]

    def from_the_start(self) -> list[Chapter]:
        chapters = [self]
        while previous := chapters[-1].previous:
            chapters.append(previous)
        return chapters[::-1]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the chain as a list, since a long game is deeper than pickle can recurse."""
        return _relink, ([(chapter.step, chapter.candidate, chapter.said) for chapter in self.from_the_start()],)


def _relink(chapters: list[tuple[str | None, Candidate, list[Line]]]) -> Chapter | None:
    last = None
    for step, candidate, said in chapters:
        last = Chapter(last, step, candidate)
        last.said = said
    return last
