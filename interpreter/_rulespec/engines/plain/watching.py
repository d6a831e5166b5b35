"""An engine whose chance is decided by whoever watches it, and that tells them what happens to each piece."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from _rulespec.engines.plain.engine import PlainEngine
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.schema import Data, Draft


class WatchedEngine(PlainEngine):
    """Its log must be a `Watcher`."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._module.is_watched = True


class Watcher(ABC):
    """Watches one step."""

    @abstractmethod
    def __call__(self, event: code.Emit, state: Draft, values: Data) -> None: ...

    @abstractmethod
    def draw(self, statement: code.Draw, state: Draft, among: Sequence[int], count: int) -> int: ...

    def fork(self, node: int, is_taken: bool, state: Draft) -> None:  # noqa: B027
        """Hears which way play goes where a choice may or may not follow."""

    def handle(self, handling: code.Handling, state: Draft, values: Data) -> None:  # noqa: B027
        """Hears what happens to some pieces."""

    def label(self, found: Data, given: Data) -> None:  # noqa: B027
        """Hears the values that a `written` has here, and those that came with the step."""


class Dealing(Watcher):
    """A watcher that decides each roll, and each shuffle as a whole."""

    _answers: list[int]

    @abstractmethod
    def roll(self, draw: code.Draw, faces: Sequence[int]) -> int:
        """Gives the index of the face that comes up."""

    @abstractmethod
    def shuffle(self, state: Draft, cells: Sequence[int]) -> list[int]:
        """Gives, for each of the cells, the index of the one whose piece is to land there."""

    def draw(self, statement: code.Draw, state: Draft, among: Sequence[int], count: int) -> int:
        """A shuffle asks once for each cell but the first, from the last one down."""
        if statement.type:
            return self.roll(statement, among)
        if count == len(among):
            sources, lying, self._answers = self.shuffle(state, among), list(range(count)), [0] * count
            for place in reversed(range(count)):
                other = self._answers[place] = lying.index(sources[place])
                lying[other] = lying[place]
        return self._answers[count - 1]
