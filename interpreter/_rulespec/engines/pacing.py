"""Cuts a long run of numbered games into batches, which grow until each takes about as long as is wanted."""

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

R = TypeVar("R")


def timed(play: Callable[[range], R], numbers: range) -> tuple[R, float]:
    """Plays a batch, and measures how many games it played a second."""
    started = time.perf_counter()
    return play(numbers), len(numbers) / (time.perf_counter() - started + 1e-9)


class Pace:
    """Yields batches of about `seconds` each. None reaches across a multiple of `round_size`."""

    def __init__(self, numbers: range, seconds: float, round_size: int = 0) -> None:
        self._numbers, self._seconds, self._round_size, self._size = numbers, seconds, round_size or numbers.stop, 1

    def __iter__(self) -> Iterator[range]:
        first = self._numbers.start
        while first < self._numbers.stop:
            stop = min(first + self._size, self._numbers.stop, (first // self._round_size + 1) * self._round_size)
            yield range(first, stop)
            first = stop

    def noted(self, result: R, games_a_second: float) -> R:
        """Sizes the next batches by how fast one went, and passes its result on."""
        self._size = max(1, min(int(games_a_second * self._seconds), 4 * self._size))
        return result
