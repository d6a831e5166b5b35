"""Moves states, steps and events into a workspace and out of it."""

import struct
from collections.abc import Iterator

from _rulespec.engines.candidates import Candidate, answers
from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import NUMBER, Shape, words_of
from _rulespec.engines.native.layout import Layout, from_words, to_words
from _rulespec.engines.native.workspace import Workspace
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import POSITIONS
from rulespec.program.walking import within


def put_state(layout: Layout, space: Workspace, data: Data | Draft, place: int = workspace.FRAMES) -> bool:
    """Writes a state into the workspace, and returns whether it fitted."""
    positions = data[POSITIONS] or ()
    fits = layout.words <= workspace.FRAME_WORDS and len(positions) <= workspace.MOST_POSITIONS
    if fits:
        layout.packing.write(space.unsigned, place, data)
        if positions:
            struct.pack_into(f"{len(positions)}Q", space.unsigned, 8 * workspace.POSITIONS, *positions)
    return fits


def get_state(layout: Layout, space: Workspace, place: int = workspace.FRAMES) -> Data:
    return layout.packing.read(space.unsigned, place)


def events_of(program: Program) -> list[code.Emit]:
    """Lists the events that machine code tells of, by their places here: all but the ends of turns."""
    actions = within((node.action for node in program.graph.nodes), lambda part: not isinstance(part, code.Expr))
    return [action for action in actions if isinstance(action, code.Emit) and action.keyword != "turn"]


def events_in(layout: Layout, events: list[code.Emit], words: memoryview) -> list[tuple[code.Emit, Data]]:
    """Reads events. Each is its number, and then its values."""
    found, start = [], 0
    while start < len(words):
        event = events[words[start]]
        shape = tuple([layout.shapes[value] for value in event.values])
        found.append((event, from_words(iter(words[start + 1 :]), shape)))
        start += 1 + words_of(shape)
    return found


def shape_of_answer(layout: Layout, node: int) -> Shape:
    action = layout.program.graph.nodes[node].action
    return tuple(layout.shapes[value] for value in action.values) if isinstance(action, code.Label) else NUMBER


def step_words(layout: Layout, candidate: Candidate) -> list[int]:
    parts = answers(layout.program, candidate)
    return [word for node, _, value in parts for word in (node, *to_words(value, shape_of_answer(layout, node)))]


def step_from(layout: Layout, words: list[int]) -> Candidate:
    own = iter(words)
    return tuple([part for node in own for part in (node, from_words(own, shape_of_answer(layout, node)))])


def steps_in(layout: Layout, words: list[int], head: int) -> Iterator[Candidate]:
    """Reads steps. Each is `head` words, the first of them its length, and then its own."""
    start = 0
    while start < len(words):
        yield step_from(layout, words[start + head : start + head + words[start]])
        start += head + words[start]
