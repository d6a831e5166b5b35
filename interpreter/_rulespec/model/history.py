"""How a state came about. It is no part of what makes two states equal."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulespec.program import code
from rulespec.program.components import Components
from rulespec.program.notation import write_wording


class Origin(NamedTuple):
    seed: int
    position: str | None = None


class Chapter:
    """What one step did, with a link to the chapter before. The first is the set-up, and has no step.

    It is the engine's log while the step is played.
    """

    __slots__ = ("previous", "said", "step")

    def __init__(self, previous: "Chapter | None" = None, step: str | None = None) -> None:
        self.previous = previous
        self.step = step
        self.said: list[tuple[code.Wording, tuple[Any, ...]]] = []

    def hear(self, event: code.Emit, state: list[Any], values: tuple[Any, ...]) -> None:
        if event.keyword == "say":
            self.said.append((event.wording, values))

    def lines(self, components: Components) -> list[str]:
        return [write_wording(components, wording, values) for wording, values in self.said]

    def from_the_start(self) -> list["Chapter"]:
        return list(self._backward())[::-1]

    def _backward(self) -> Iterator["Chapter"]:
        chapter: Chapter | None = self
        while chapter:
            yield chapter
            chapter = chapter.previous

    def __reduce__(self) -> tuple[Any, ...]:
        """Flat, since a long game is deeper than pickle can recurse."""
        return _relink, ([(chapter.step, chapter.said) for chapter in self.from_the_start()],)


def _relink(chapters: list[tuple[str | None, Any]]) -> Chapter | None:
    last = None
    for step, said in chapters:
        last = Chapter(last, step)
        last.said = said
    return last
