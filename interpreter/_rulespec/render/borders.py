"""Which cells of a board touch, and which of those a fence parts."""

from collections.abc import Iterator

from _rulespec.model.scene import Scene
from rulespec.program.masks import members


def neighbours(scene: Scene) -> Iterator[tuple[int, int]]:
    """Yields each cell with the one to its east, and with those that it touches in the row below."""
    grid = scene.topology.grid
    for cell in members(grid.cells):
        row, column = divmod(cell, grid.width)
        for east, south in ((1, 0), (0, 1), (1, 1))[: 3 if grid.hex else 2]:
            other = cell + east - south * grid.width
            if column + east < grid.width and row >= south and grid.cells >> other & 1:
                yield cell, other


def parted(scene: Scene) -> Iterator[tuple[int, int]]:
    """Yields the neighbours of which only one is within some fence."""
    for cell, other in neighbours(scene) if scene.fences else ():
        if any((cell in fence) != (other in fence) for fence in scene.fences):
            yield cell, other
