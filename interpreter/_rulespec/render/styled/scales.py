"""The sizes at which a board can be drawn."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from _rulespec.render.faces import Face
from _rulespec.render.layout import Layout
from _rulespec.render.styled.lines import measure
from _rulespec.render.styled.tiles import CARD_HEIGHT, WIDE_TILE, Tile, card_width

WIDEST_CHIP = 5
NARROWEST_CARD = 7
# A longer name or note is cut short on the board, and read under the cursor.
WIDEST_HEADING = 9


class Scale(NamedTuple):
    """The columns that a piece takes, and how far it is to the next cell.

    A cell may have a row `above` its piece for its name and its vars, and rows `below` for the rest of its stack.
    """

    inner: int
    across: int
    down: int
    has_cards: bool = False
    above: int = 0
    below: int = 0

    @property
    def tall(self) -> int:
        return self.above + (CARD_HEIGHT if self.has_cards else 1) + self.below


def scales(layout: Layout, tiles: Collection[Tile], faces: list[Face], colour: bool) -> Iterator[Scale]:
    """Yields the scales that suit those faces, from the one that shows the most to the smallest."""
    scene = layout.scene
    chip = max(1, *(measure(face.short) for face in faces), *map(measure, layout.column_labels))
    heading = min(WIDEST_HEADING, max((measure(tile.heading) for tile in tiles), default=0))
    above = int(bool(heading) or scene.has_notes)

    def grown(found: list[Scale], above: int, below: int) -> Iterator[Scale]:
        return (scale._replace(down=scale.down + above + below, above=above, below=below) for scale in found)

    if chip > WIDEST_CHIP or any(face.arrows for face in faces):
        card = max(NARROWEST_CARD, *map(card_width, faces)) | 1
        yield from grown(_for_cards(layout, card), int(above or bool(scene.covered)), 0)
        # An endless table soon outgrows cards.
        if not scene.window or chip > NARROWEST_CARD:
            return
    least = max([chip, *(tile.least_width for tile in tiles)])
    # A board that is long and low has the room for towers.
    depths = (4, 2, 1) if layout.width > 2 * layout.height else (1,)
    for below in depths if scene.is_stacking and not layout.grid.hex else ():
        for inner in (WIDE_TILE, 5, 3) if below == 1 else (3,):
            yield from grown(_for_chips(layout, max(inner, least, heading), colour), above, below)
    if above:
        yield from grown(_for_chips(layout, max(least, heading), colour), 1, 0)
    yield from _for_chips(layout, max([least, *(min(WIDEST_HEADING, tile.row_width) for tile in tiles)]), colour)


def _for_cards(layout: Layout, card: int) -> list[Scale]:
    is_hex, is_parted = layout.grid.hex, layout.links or layout.scene.fences
    if layout.sightings:
        return [Scale(card, card + 3, CARD_HEIGHT + 1, True)]
    apart = Scale(card, card + 4 + is_hex, CARD_HEIGHT + 1, True)
    return [apart] if is_parted else [apart, Scale(card, card + 2 + is_hex, CARD_HEIGHT, True)]


def _for_chips(layout: Layout, chip: int, colour: bool) -> list[Scale]:
    scene, odd, roomy = layout.scene, chip | 1, max(3, chip | 1)
    # A wall or a fence needs a row and a column between the cells.
    parted = [Scale(roomy, roomy + 3, 2), Scale(odd, odd + 3, 2)]
    if layout.sightings:
        return parted
    if edges := [link.edge for link in layout.links if link.edge is not None]:
        gap = odd + max(measure(scene.captions.get(edge, "")) for edge in edges) | 1
        return [Scale(odd, odd + gap + 4, 4), Scale(odd, odd + gap + 2, 2)]
    if layout.grid.hex:
        return [Scale(roomy, roomy + 1, 2), Scale(odd, odd + 1, 1)][: 1 if scene.fences else 2]
    if scene.fences:
        return parted
    if layout.links:
        return [*parted, Scale(chip, chip + 1, 1)]
    small = [Scale(chip, chip + 2, 1), Scale(chip, chip + 1, 1)]
    if scene.is_lined:
        return [parted[1], *small]
    return [Scale(roomy, roomy + 2, 2), *small] if colour else small
