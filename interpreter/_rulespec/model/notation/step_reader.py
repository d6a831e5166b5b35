"""Reads steps as people type them."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import product

from _rulespec.engines.candidates import chosen
from _rulespec.model.figures import figure_at
from _rulespec.model.notation.pasting import as_typed
from _rulespec.model.notation.refusals import refusal
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.step import Step
from _rulespec.model.words import in_words
from rulespec.diagnostics import listed, shortened
from rulespec.errors import AmbiguousMoveError
from rulespec.program.code import Choose
from rulespec.program.masks import members
from rulespec.program.notation import NONE, write_value
from rulespec.program.types import CELL, Type

LONGEST_TEXT = 2000
MOST_READINGS = 16
# A dash before a digit is a minus sign, unless it joins two words. An `x` joins two cells of a capture.
_SEPARATOR = re.compile(r"[\s,:>→]|-(?![0-9])|(?<=\w)-|(?<=[0-9])x(?=[a-z]?[0-9])")
# What notations add after a step, for a hit, a check or a blunder, or put between the steps of a turn.
REMARKS = "*+#!?/()"
_WORDS = re.compile(r"[a-z][0-9]+|[^\s,:]+")
# From the most literal reading to the loosest.
OWN_TEXT, OTHER_SPELLING, NAME_ALONE, OTHER_NAMES = range(4)
# The members of one choice, which may come in any order. Each has one or more names.
Group = tuple[tuple[str, ...], ...]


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
    typed = tidied(text) if len(text) <= LONGEST_TEXT else ""
    texts = filter(None, dict.fromkeys((typed, _without_remarks(position.rules, typed))))
    readings = next(filter(None, (_readings(position, each) for each in texts)), None)
    if not readings:
        raise refusal(position, text, tidied(text[:LONGEST_TEXT]))
    closest = min(looseness for looseness, _ in readings)
    meanings = {" ".join(map(str, steps)): steps for looseness, steps in readings if looseness == closest}
    if closest == OTHER_NAMES and len({_look(position, steps) for steps in meanings.values()}) == 1:
        # Of two dice that show the same, either will do.
        return next(iter(meanings.values()))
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
    if not all(rest for _, rest in found):
        return found
    return dict.fromkeys(_by_other_names(position, text), OTHER_NAMES) | found


def _by_other_names(position: Position, text: str) -> Iterator[tuple[Step, str]]:
    names = names_in(position)
    for step in position.legal_steps():
        if groups := _groups(position, step, names):
            for end in (*_ends(text, 0, groups), *_ends(text, 0, [((tidied(step.name),),), *groups])):
                yield step, _after_a_step(position.rules, text, end)


def names_in(position: Position) -> Callable[[Type, int], tuple[str, ...]]:
    """Gives what lists all that the asked player may type for a value. A slot can be named by the piece in it."""
    components, by_cell = position.rules.components, defaultdict[int, list[str]](list)
    for name, cell in position.rules.topology.known(position.asked).items():
        by_cell[cell] += (name.replace("-", dash) for dash in ("-", " ", " - "))

    @functools.cache
    def names(type: Type, value: int) -> tuple[str, ...]:
        own = [write_value(components, type, value, position.asked, spelled) for spelled in (True, False)]
        others = [*by_cell[value], *_faces(position, value)] if type == CELL else [in_words(components, type, value)]
        return tuple(dict.fromkeys(map(tidied, (*own, *others))))

    return names


def _faces(position: Position, cell: int) -> list[str]:
    is_seen = (position.filled & ~position.unseen_by(position.asked)) >> cell & 1
    if cell < position.rules.components.first_slot or not is_seen:
        return []
    figure = figure_at(position, cell, forgiving=True)
    return [text for text in (figure.piece.shown, figure.name) if text.strip()]


def _groups(position: Position, step: Step, names: Callable[[Type, int], tuple[str, ...]]) -> list[Group]:
    def group(type: Type, value: int) -> Group:
        if type.kind != "set" or not type.member:
            return (names(type, value),)
        return tuple(names(type.member, member) for member in members(value)) or ((NONE,),)

    made = chosen(position.rules.program, step.candidate)
    return [group(asked.type, value) for _, asked, value in made if isinstance(asked, Choose) and not asked.given]


def _look(position: Position, steps: list[Step]) -> Hashable:
    """Gives what is equal for two readings that differ only in which of some like pieces they take first."""

    def look(type: Type, value: int) -> tuple[str, ...]:
        return tuple(_faces(position, value) if type == CELL else ()) or (str(value),)

    return steps[0].name, *(tuple(sorted(group)) for group in _groups(position, steps[0], look)), *steps[1:]


def _beginnings(position: Position, text: str) -> Iterator[tuple[int, Step, str]]:
    for step in position.legal_steps():
        name = tidied(step.name)
        for looseness, parts in _spellings(position, step):
            if parts and tidied(parts[0]) not in text:
                continue
            words: list[Group] = [((tidied(part),),) for part in parts]
            for end in (*_ends(text, 0, words), *_ends(text, 0, [((name,),), *words])):
                yield looseness, step, _after_a_step(position.rules, text, end)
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


def _after_a_step(rules: Rules, text: str, end: int) -> str:
    """Gives the text that follows a step. It keeps an `x`, which may be a column, and a sign that is a spelling."""
    while _SEPARATOR.match(text, end) and not re.match("x[0-9]", text[end:]) and text[end] not in _written_with(rules):
        end += 1
    return text[end:]


def _without_remarks(rules: Rules, text: str) -> str:
    own = "".join(_written_with(rules))
    return "".join(" " if sign in REMARKS and sign not in own else sign for sign in text).strip()


@functools.lru_cache(maxsize=64)
def _written_with(rules: Rules) -> set[str]:
    """Gives the spellings of a game's values, and the remarks that its `written`s and its cells' names use."""
    parts = rules.components
    fixed = [part for label in rules.program.labels for part in label.wording if isinstance(part, str)]
    fixed += (name for seat in range(len(parts.players)) for name in rules.topology.known(seat))
    spellings = {word for words in parts.spellings.values() for word in words}
    return {
        *spellings,
        *(kind.spelling for kind in parts.kinds.values()),
        *{*REMARKS} & {*"".join(fixed)},
    }


def after_group(text: str, group: Group) -> str | None:
    """Gives what is left of the text after those members, if it begins with them."""
    return next((text[max(_skips(text, end)) :] for end in _ends(text, 0, [group])), None)


def _ends(text: str, at: int, groups: list[Group]) -> Iterator[int]:
    """Yields where the groups can end, if they stand in the text from there. No number is cut in two."""
    if not groups:
        yield at
        return
    group, *later = groups
    # Of members that share a name, the first stands for all, or every order of them would be tried.
    firsts = {word: index for index, names in reversed([*enumerate(group)]) for word in names}
    for start, (word, index) in product(_skips(text, at), firsts.items()):
        end = start + len(word)
        if text.startswith(word, start) and not (word[-1:].isdigit() and text[end : end + 1].isdigit()):
            others = group[:index] + group[index + 1 :]
            yield from _ends(text, end, [others, *later] if others else later)
