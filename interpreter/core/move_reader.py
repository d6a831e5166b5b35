"""Reads steps as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from interpreter.core.moves import Givens, Move
from interpreter.core.refusals import refusal
from rulespec.diagnostics import listed, shortened
from rulespec.errors import AmbiguousMoveError
from rulespec.program.components import CURRENT_MOVE

if TYPE_CHECKING:
    from interpreter.core.state import State

LONGEST_TEXT = 2000
# A dash before a digit is a minus sign, unless it joins two words. An `x` joins two cells of a capture.
_SEPARATOR = re.compile(r"[\s,:>→]|-(?![0-9])|(?<=\w)-|(?<=[0-9])x(?=[a-z][0-9])")
_WORDS = re.compile(r"[^\s,:]+")
# From the most literal reading to the loosest.
OWN_TEXT, OTHER_SPELLING, NAME_ALONE = range(3)


def tidied(text: str) -> str:
    return re.sub("[‐‑‒–—−]", "-", unicodedata.normalize("NFKC", text)).casefold().strip().lstrip("\ufeff")


def read_steps(state: State, text: str) -> list[Move]:
    """The step that the text means, or the steps of one turn."""
    readings = list(_readings(state, tidied(text))) if len(text) <= LONGEST_TEXT else []
    if not readings:
        raise refusal(state, text, tidied(text)[:LONGEST_TEXT])
    best = min((len(steps), looseness) for looseness, steps in readings)
    meanings = {" ".join(map(str, steps)): steps for looseness, steps in readings if (len(steps), looseness) == best}
    if len(meanings) > 1:
        raise AmbiguousMoveError(f"`{shortened(text.strip())}` could mean {listed(meanings, 'or')}")
    return next(iter(meanings.values()))


def first_steps(state: State, text: str) -> list[tuple[Move, str]]:
    """Each step that the text could begin with, and the text that is then left. Looks no further ahead."""
    return list(dict.fromkeys((move, rest) for _, move, rest in _beginnings(state, tidied(text)[:LONGEST_TEXT])))


def _readings(state: State, text: str) -> Iterator[tuple[int, list[Move]]]:
    beginnings = list(dict.fromkeys(_beginnings(state, text)))
    whole = [(looseness, [move]) for looseness, move, rest in beginnings if not rest]
    yield from whole
    for looseness, move, rest in () if whole else beginnings:
        following = state._after(move)
        if following._data[CURRENT_MOVE] >= 0:
            for later_looseness, steps in _readings(following, rest):
                yield max(looseness, later_looseness), [move, *steps]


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
