"""Moves states and steps into a workspace and out of it."""

from collections.abc import Iterator

from _rulespec.engines.candidates import Candidate, answers
from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import NUMBER, Shape
from _rulespec.engines.native.layout import Layout, from_words, to_words
from _rulespec.engines.native.workspace import Workspace
from rulespec.program import code
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import POSITIONS


def put_state(layout: Layout, space: Workspace, data: Data | Draft, place: int = workspace.FRAMES) -> bool:
    """Writes a state into the workspace, and returns whether it fitted."""
    words, positions = layout.pack(data), data[POSITIONS] or ()
    fits = len(words) == layout.words <= workspace.FRAME_WORDS and len(positions) <= workspace.MOST_POSITIONS
    if fits:
        space.write(place, words)
        space.write(workspace.POSITIONS, positions)
    return fits


def get_state(layout: Layout, space: Workspace, place: int = workspace.FRAMES) -> Draft:
    data = layout.unpack(space.read(place, layout.words))
    data[POSITIONS] = tuple(sorted(space.read(workspace.POSITIONS, data[POSITIONS]))) or 0
    return data


def _shape_of_answer(layout: Layout, node: int) -> Shape:
    action = layout.program.graph.nodes[node].action
    return tuple(layout.shapes[value] for value in action.values) if isinstance(action, code.Label) else NUMBER


def step_words(layout: Layout, candidate: Candidate) -> list[int]:
    parts = answers(layout.program, candidate)
    return [word for node, _, value in parts for word in (node, *to_words(value, _shape_of_answer(layout, node)))]


def steps_in(layout: Layout, words: list[int], head: int) -> Iterator[Candidate]:
    """Reads steps. Each is `head` words, the first of them its length, and then its own."""
    start = 0
    while start < len(words):
        own = iter(words[start + head : start + head + words[start]])
        yield tuple(part for node in own for part in (node, from_words(own, _shape_of_answer(layout, node))))
        start += head + words[start]
