"""The pieces on one cell, from the top down."""

from collections.abc import Callable
from itertools import groupby

from _rulespec.model.scene import Figure, Mark, Scene
from _rulespec.render.faces import described


def stack_at(scene: Scene, cell: int) -> list[Figure]:
    return [scene.figures[slot] for slot in (cell, *scene.covered.get(cell, ())) if slot in scene.figures]


def marked_with(scene: Scene, mark: Mark) -> set[int]:
    """Finds the cells with that mark. A covered piece lends its mark to the cell that it lies on."""
    cells = {slot: cell for cell, slots in scene.covered.items() for slot in slots}
    return {cells.get(cell, cell) for cell, other in scene.marks.items() if other is mark}


def _runs(scene: Scene, cell: int, name: Callable[[Figure], str], times: str) -> list[str]:
    runs = ((text, len([*alike])) for text, alike in groupby(map(name, stack_at(scene, cell))))
    return [f"{text}{times}{count}" if count > 1 else text for text, count in runs]


def spelled(scene: Scene, cell: int) -> str:
    """Writes a whole stack in one word: `x/o*2` is an x on two o's."""
    return "/".join(_runs(scene, cell, lambda figure: figure.label, "*"))


def told(scene: Scene, cell: int) -> str:
    """Tells in words all that lies on a cell, and its vars."""
    words = " on ".join(_runs(scene, cell, described, " ×")) or described(None)
    return f"{words} ({scene.notes[cell]})" if cell in scene.notes else words
