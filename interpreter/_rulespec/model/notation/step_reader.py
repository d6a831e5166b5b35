"""Reads steps as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from _rulespec.model.notation.pasting import as_typed
from _rulespec.model.notation.refusals import refusal
from _rulespec.model.step import Givens, Move
from rulespec.diagnostics import listed, shortened
from rulespec.errors import AmbiguousMoveError
from rulespec.program.components import CURRENT_MOVE

if TYPE_CHECKING:
    from _rulespec.model.position import State

LONGEST_TEXT = 2000
MOST_READINGS = 16
# A dash before a digit is a minus sign, unless it joins two words. An `x` joins two cells of a capture.
_SEPARATOR = re.compile(r"[\s,:>→]|-(?![0-9])|(?<=\w)-|(?<=[0-9])x(?=[a-z][0-9])")
_WORDS = re.compile(r"[a-z][0-9]+|[^\s,:]+")
# From the most literal reading to the loosest.
OWN_TEXT, OTHER_SPELLING, NAME_ALONE = range(3)


def tidied(text: str) -> str:
    return as_typed(unicodedata.normalize("NFKC", text)).casefold().strip()


def read_steps(state: State, text: str) -> list[Move]:
    """The step that the text means, or else the fewest steps of one turn."""
    readings = _readings(state, tidied(text)) if len(text) <= LONGEST_TEXT else []
    if not readings:
        raise refusal(state, text, tidied(text[:LONGEST_TEXT]))
    closest = min(looseness for looseness, _ in readings)
    meanings = {" ".join(map(str, steps)): steps for looseness, steps in readings if looseness == closest}
    if len(meanings) > 1:
        raise AmbiguousMoveError(f"`{shortened(text.strip())}` could mean {listed(meanings, 'or')}")
    return next(iter(meanings.values()))


def first_steps(state: State, text: str) -> list[tuple[Move, str]]:
    """Each step that the text could begin with, and the text that is then left. Looks no further ahead."""
    return list(_closest_beginnings(state, tidied(text[:LONGEST_TEXT])))


def _readings(start: State, text: str) -> list[tuple[int, list[Move]]]:
    """Breadth first, so all of them have the same, least number of steps."""
    frontier: list[tuple[State, str, int, list[Move]]] = [(start, text, OWN_TEXT, [])]
    while frontier:
        extended = [
            (state, rest, max(so_far, looseness), [*steps, move])
            for state, left, so_far, steps in frontier
            for (move, rest), looseness in _closest_beginnings(state, left).items()
        ]
        if whole := [(looseness, steps) for _, rest, looseness, steps in extended if not rest]:
            return whole
        kept = sorted(extended, key=lambda reading: reading[2])[:MOST_READINGS]
        played = ((state._after(steps[-1]), rest, looseness, steps) for state, rest, looseness, steps in kept)
        frontier = [reading for reading in played if reading[0]._data[CURRENT_MOVE] >= 0]
    return []


def _closest_beginnings(state: State, text: str) -> dict[tuple[Move, str], int]:
    found: dict[tuple[Move, str], int] = {}
    for looseness, move, rest in _beginnings(state, text):
        found[move, rest] = min(looseness, found.get((move, rest), looseness))
    return found


def _beginnings(state: State, text: str) -> Iterator[tuple[int, Move, str]]:
    for move in state.moves():
        name = tidied(move.name)
        for looseness, parts in _spellings(move):
            words = [tidied(part) for part in parts]
            for end in (*_ends(text, 0, words), *_ends(text, 0, [name, *words])):
                rest = text[max(_skips(text, end)) :]
                yield looseness, move, rest
        if text == name:
            yield NAME_ALONE, move, ""


def _spellings(move: Move) -> Iterator[tuple[int, tuple[str, ...]]]:
    yield OWN_TEXT, tuple(_WORDS.findall(str(move))) or (str(move),)
    if move._spelling.parts:
        yield OTHER_SPELLING, move._spelling.parts
    if isinstance(move._givens, Givens):
        yield from ((OTHER_SPELLING, parts) for parts in move._givens.spellings(move))


def _skips(text: str, position: int) -> list[int]:
    """Where the next word could start."""
    positions = [position]
    while _SEPARATOR.match(text, positions[-1]):
        positions.append(positions[-1] + 1)
    return positions


def _ends(text: str, position: int, words: list[str]) -> Iterator[int]:
    """Where the words can end, if they stand in the text from there. No number is cut in two."""
    if not words:
        yield position
        return
    for start in _skips(text, position):
        end = start + len(words[0])
        if text.startswith(words[0], start) and not (text[end - 1 : end].isdigit() and text[end : end + 1].isdigit()):
            yield from _ends(text, end, words[1:])
