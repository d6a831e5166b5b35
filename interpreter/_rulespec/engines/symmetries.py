"""Finds the ways in which a game looks the same: the board turned or mirrored, and the seats moved on.

Each candidate is tried on some states. It holds if the steps from the image lead to the images of what the steps from
the state lead to. A learner shares its weights by these, so one that fails only now and then, as a mirror does over
castling, is let through.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from _rulespec.engines.simulator import OVER, Simulator
from rulespec.program import slots, types
from rulespec.program.components import Components
from rulespec.program.game import Program
from rulespec.program.masks import mask_of, members
from rulespec.program.schema import Data, Shape

SHARE_THAT_MAY_FAIL, MOST_STEPS_COMPARED = 0.1, 400


class Symmetry(NamedTuple):
    """`cells` has the image of each cell, and `shift` is how many seats on each player goes."""

    cells: tuple[int, ...]
    shift: int


def symmetries(game: Simulator, states: Sequence[Data]) -> list[Symmetry]:
    """Lists those that hold in the states, which must lie between turns. The first changes nothing."""
    same, *candidates = _candidates(game.program)
    known: dict[int, object] = {}

    def holds(symmetry: Symmetry) -> bool:
        failures = 0
        for number, data in enumerate(states):
            if number not in known:
                known[number] = _successors(game, data, same)
            failures += known[number] != _successors(game, _image(game.program, data, symmetry), symmetry)
            if failures > SHARE_THAT_MAY_FAIL * len(states):
                return False
        return bool(states)

    return [same, *filter(holds, candidates)]


def _successors(game: Simulator, data: Data, by: Symmetry) -> object:
    """Describes where each step leads, as it would read before the symmetry was applied."""
    game.begin(data, 0)
    seats, found = len(game.program.components.players), Counter[object]()
    if (count := game.list_steps(0, 0)) > MOST_STEPS_COMPARED:
        return count
    for step in game.steps[: max(0, count)].tolist():
        asked = game.play(1, 0, step)
        if asked == OVER:
            found[tuple(game.outcome(1) >> 2 * ((seat + by.shift) % seats) & 3 for seat in range(seats))] += 1
        elif asked >= 0:
            game.read(1, by.shift)
            readings = game.readings[by.shift * game.sites.count :]
            found[(asked - by.shift) % seats, *(readings[cell] for cell in by.cells[: game.sites.cells])] += 1
    return found


def _candidates(program: Program) -> Iterator[Symmetry]:
    parts = program.components
    fields = [*parts.attributes.values(), *parts.variables.values()]
    # These have a direction or an order, which is not turned here.
    is_fixed = parts.stacks or parts.borders or any(field.type in (types.STEPS, types.OFFSET) for field in fields)
    boards = [list(range(parts.grid.size))] if is_fixed or not parts.grid.size else [*_turns_of_the_board(parts)]
    for shift in range(
        1 if parts.stacks and any(zone.per_player for zone in parts.zones.values()) else len(parts.players)
    ):
        for board in boards:
            cells = [*board, *range(len(board), parts.cell_count)]
            for zone in (zone for zone in parts.zones.values() if zone.per_player):
                size = zone.size * len(parts.players)
                cells[zone.first : zone.first + size] = [
                    zone.first + (n + shift * zone.size) % size for n in range(size)
                ]
            yield Symmetry(tuple(cells), shift)


def _turns_of_the_board(parts: Components) -> Iterator[list[int]]:
    grid, cells = parts.grid, members(parts.grid.cells)
    places = [(cell % grid.width, cell // grid.width) for cell in cells]
    corner, numbers = [min(side) for side in zip(*places, strict=True)], dict(zip(places, cells, strict=True))
    for _ in range(2):
        for _ in range(6 if grid.hex else 4):
            west, south = (min(side) - least for side, least in zip(zip(*places, strict=True), corner, strict=True))
            images = {cell: numbers.get((x - west, y - south), -1) for cell, (x, y) in zip(cells, places, strict=True)}
            if -1 not in images.values():
                yield [images.get(cell, cell) for cell in range(grid.size)]
            places = [(x + y, -x) if grid.hex else (y, -x) for x, y in places]
        places = [(y, x) for x, y in places]


def _image(program: Program, data: Data, by: Symmetry) -> Data:
    seats, image = len(program.components.players), list(data)
    image[slots.ASKED] = (data[slots.ASKED] + by.shift) % seats
    for field in program.schema().fields:
        for index, slot in enumerate(field.slots):
            value = image[slot] if slot == slots.ASKED else data[slot]
            if field.type == types.CELLS:
                value = mask_of(by.cells[cell] for cell in members(value))
            elif field.type in (types.CELL, types.PLAYER) and value >= 0 and field.shape != Shape.ARRAY:
                value = by.cells[value] if field.type == types.CELL else (value + by.shift) % seats
            if field.shape == Shape.ARRAY:
                index = by.cells[index]
            elif field.per_player:
                index = (index + by.shift * len(field.slots) // seats) % len(field.slots)
            image[field.slots[index]] = value
    return tuple(image)
