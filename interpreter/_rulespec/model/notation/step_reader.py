"""Reads steps as people type them."""

import re
import unicodedata
from collections.abc import Iterator

from _rulespec.model.notation.pasting import as_typed
from _rulespec.model.notation.refusals import refusal
from _rulespec.model.position import Position
from _rulespec.model.step import Step
from rulespec.diagnostics import listed, shortened
from rulespec.errors import AmbiguousMoveError

LONGEST_TEXT = 2000
MOST_READINGS = 16
# A dash before a digit is a minus sign, unless it joins two words. An `x` joins two cells of a capture.
_SEPARATOR = re.compile(r"[\s,:>→]|-(?![0-9])|(?<=\w)-|(?<=[0-9])x(?=[a-z][0-9])")
_WORDS = re.compile(r"[a-z][0-9]+|[^\s,:]+")
# From the most literal reading to the loosest.
OWN_TEXT, OTHER_SPELLING, NAME_ALONE = range(3)


def tidied(text: str) -> str:
    return (text if text.isascii() else as_typed(unicodedata.normalize("NFKC", text))).casefold().strip()


def played(position: Position, text: str) -> Position:
    """Plays the steps that the text means."""
    for step in read_steps(position, text):
        position = position.after(step)
    return position


def read_steps(position: Position, text: str, exact_first: bool = True) -> list[Step]:
    """Finds the step that the text means, or else the fewest steps of one turn. Raises an error that says why not."""
    if exact_first and (exact := position.steps_by_text().get(text)):
        return [exact]
    readings = _readings(position, tidied(text)) if len(text) <= LONGEST_TEXT else []
    if not readings:
        raise refusal(position, text, tidied(text[:LONGEST_TEXT]))
    closest = min(looseness for looseness, _ in readings)
    meanings = {" ".join(map(str, steps)): steps for looseness, steps in readings if looseness == closest}
    if len(meanings) > 1:
        raise AmbiguousMoveError(f"`{shortened(text.strip())}` could mean {listed(meanings, 'or')}")
    return next(iter(meanings.values()))


def first_steps(position: Position, text: str) -> list[tuple[Step, str]]:
    """Lists each step that the text could begin with, and the text that is then left. Looks no further ahead."""
    return list(_closest_beginnings(position, tidied(text[:LONGEST_TEXT])))


def _readings(start: Position, text: str) -> list[tuple[int, list[Step]]]:
    """Finds the ways to read the whole text. It goes breadth first, so all have the same, least number of steps."""
    frontier: list[tuple[Position, str, int, list[Step]]] = [(start, text, OWN_TEXT, [])]
    while frontier:
        extended = [
            (position, rest, max(so_far, looseness), [*steps, step])
            for position, left, so_far, steps in frontier
            for (step, rest), looseness in _closest_beginnings(position, left).items()
        ]
        if whole := [(looseness, steps) for _, rest, looseness, steps in extended if not rest]:
            return whole
        kept = sorted(extended, key=lambda reading: reading[2])[:MOST_READINGS]
        onward = ((position.after(steps[-1]), rest, looseness, steps) for position, rest, looseness, steps in kept)
        frontier = [reading for reading in onward if reading[0].is_in_turn]
    return []


def _closest_beginnings(position: Position, text: str) -> dict[tuple[Step, str], int]:
    found: dict[tuple[Step, str], int] = {}
    for looseness, step, rest in _beginnings(position, text):
        found[step, rest] = min(looseness, found.get((step, rest), looseness))
    return found


def _beginnings(position: Position, text: str) -> Iterator[tuple[int, Step, str]]:
    for step in position.legal_steps():
        name = tidied(step.name)
        for looseness, parts in _spellings(position, step):
            if parts and tidied(parts[0]) not in text:
                continue
            words = [tidied(part) for part in parts]
            for end in (*_ends(text, 0, words), *_ends(text, 0, [name, *words])):
                yield looseness, step, text[max(_skips(text, end)) :]
        if text == name:
            yield NAME_ALONE, step, ""


def _spellings(position: Position, step: Step) -> Iterator[tuple[int, tuple[str, ...]]]:
    yield OWN_TEXT, tuple(_WORDS.findall(step.text)) or (step.text,)
    if step.parts:
        yield OTHER_SPELLING, step.parts
    if step.has_given:
        yield from ((OTHER_SPELLING, parts) for parts in position.givens.spellings(step))


def _skips(text: str, at: int) -> list[int]:
    """Lists where the next word could start."""
    starts = [at]
    while _SEPARATOR.match(text, starts[-1]):
        starts.append(starts[-1] + 1)
    return starts


def _ends(text: str, at: int, words: list[str]) -> Iterator[int]:
    """Yields where the words can end, if they stand in the text from there. No number is cut in two."""
    if not words:
        yield at
        return
    for start in _skips(text, at):
        end = start + len(words[0])
        if text.startswith(words[0], start) and not (text[end - 1 : end].isdigit() and text[end : end + 1].isdigit()):
            yield from _ends(text, end, words[1:])
