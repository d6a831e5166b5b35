"""How a position came about. It is no part of what makes two positions equal."""

from __future__ import annotations

from typing import NamedTuple

from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.notation import write_wording
from rulespec.program.schema import Data, Draft

Said = list[tuple[code.Wording, Data]]


class Origin(NamedTuple):
    """Where a game began: its seed, and the position text if that was not the usual start."""

    seed: int
    position: str | None = None


class Chapter:
    """What one step made public, with a link to the chapter before. The first is the set-up, and has no step."""

    __slots__ = ("previous", "said", "step")

    def __init__(self, previous: Chapter | None = None, step: str | None = None) -> None:
        self.previous, self.step = previous, step
        self.said: Said = []

    def hear(self, event: code.Emit, draft: Draft, values: Data) -> None:
        """Keeps what the rules say. It is the engine's log while the step is played."""
        if event.keyword == "say":
            self.said.append((event.wording, values))

    def lines(self, components: Components) -> list[str]:
        return [write_wording(components, wording, values) for wording, values in self.said]

    def from_the_start(self) -> list[Chapter]:
        chapters = [self]
        while previous := chapters[-1].previous:
            chapters.append(previous)
        return chapters[::-1]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the chain as a list, since a long game is deeper than pickle can recurse."""
        return _relink, ([(chapter.step, chapter.said) for chapter in self.from_the_start()],)


def _relink(chapters: list[tuple[str | None, Said]]) -> Chapter | None:
    last = None
    for step, said in chapters:
        last = Chapter(last, step)
        last.said = said
    return last
