"""Walks all of a game's states, breadth first, and gives up early on a game that has too many."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def walk(
    starts: Iterable[T],
    following: Callable[[T], Iterable[T]],
    key: Callable[[T], Hashable],
    most_states: int,
    foresight: int = 2,
) -> bool:
    """Calls `following` once for each key that can be reached, and tells whether it got through them all.

    It gives up as soon as the level that is `foresight` steps ahead looks set to have too many.
    """
    seen: set[Hashable] = set()
    arrivals, sizes = starts, [1]
    while True:
        level = []
        for state in arrivals:
            if (found := key(state)) not in seen:
                seen.add(found)
                level.append(state)
            if len(seen) > most_states:
                return False
        if not level:
            return True
        sizes.append(len(level))
        # The first levels say little: a set-up may have many outcomes, and a first step many answers.
        growth = min(sizes[-1] / sizes[-2], sizes[-2] / sizes[-3]) if len(sizes) > 3 else 0
        if sizes[-1] * growth**foresight > most_states:
            return False
        arrivals = (onward for state in level for onward in following(state))
