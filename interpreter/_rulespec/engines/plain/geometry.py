"""Writes patterns that are known in advance, as shifts and tables."""

from _rulespec.engines.plain.writer import Writer
from rulespec.program import offsets
from rulespec.program.grid import Grid

MOST_SHIFTS = 64


def shifted(mask: str, distance: int) -> str:
    return mask if distance == 0 else f"{mask} << {distance}" if distance > 0 else f"{mask} >> {-distance}"


def from_one_cell(writer: Writer, grid: Grid, pattern: int, cell: str) -> str:
    def table() -> tuple[int, ...]:
        slots_and_nothing = writer.module.program.components.cell_count - grid.size + 1
        return (*(grid.spread(pattern, 1 << index) for index in range(grid.size)), *[0] * slots_and_nothing)

    return f"{writer.module.shared((grid, pattern), table)}[{cell}]"


def from_cells(writer: Writer, grid: Grid, pattern: int, cells: str) -> str:
    constant, pattern = writer.module.constant, grid.unrolled(pattern)
    if pattern.bit_count() > MOST_SHIFTS:
        return f"SPREAD({constant(grid)}, {constant(pattern)}, {cells})"
    cells = writer.named(cells)
    terms = []
    for norths, easts in offsets.columns_by_rows(pattern).items():
        sideways = "({})".format(" | ".join(shifted(f"({cells} & {constant(grid.staying_on(e))})", e) for e in easts))
        sideways = writer.named(sideways) if len(norths) > 1 else sideways
        terms += [shifted(sideways, north * grid.width) for north in norths]
    return f"(({' | '.join(terms or '0')}) & {constant(grid.cells)})"


def flood_fill(writer: Writer, grid: Grid, pattern: int, start: str, through: str) -> str:
    allowed = writer.named(f"({through} & {writer.module.constant(grid.cells)})")
    unreached, frontier = writer.fresh(), writer.fresh()
    writer.line(f"{unreached} = {allowed}")
    writer.line(f"{frontier} = {start} & {allowed}")
    with writer.block(f"while {frontier}"):
        writer.line(f"{unreached} ^= {frontier}")
        writer.line(f"{frontier} = {from_cells(writer, grid, pattern, frontier)} & {unreached}")
    return f"({allowed} ^ {unreached})"
