"""Draws positions that nobody has played to.

Pieces thrown on the board at random hardly ever make a valid position. So a draw starts from one that is valid, and
takes only steps that keep it so. Say that the sample is a chess game in which a pawn is about to take another.

1. It is thinned, perhaps to the two pawns and the two kings: play has never shown more or fewer kings.
2. It is edited a few times: a rook is put on the pawns' row, a king is moved next to them, a var gets another value.

An edit that the file refuses is left out, so no draw is ever rejected. Picks of 0 mean no piece and no edit.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from _rulespec.model import Position
from _rulespec.model.tables import Table
from _rulespec.testing.drawing.edits import Edit, Editor, packed
from _rulespec.testing.drawing.picks import LARGE, SMALL, Pick, one_of
from _rulespec.testing.drawing.survey import Sample, Survey
from rulespec.errors import RulesError
from rulespec.program.masks import mask_of, members

MOST_EDITS = 24
# Of every 16 pieces that could go, how many stay.
DENSITIES, FULL = (0, 0, 0, 0, 1, 3, 8, 16), 16
MOST_REPAIRS = 12


def position_from(
    pick: Pick, survey: Survey, sample: Sample, suits: Callable[[Position], bool] = lambda position: True
) -> Position | None:
    """Thins a sample and edits it. `suits` sees each valid position on the way, and may turn an edit down.

    It gives None only where the sample is not valid with the seed that was drawn.
    """
    seed = pick(SMALL) if survey.rules.program.chance_in_play else 0
    editor = Editor(pick, survey, sample)
    edits = editor.edits()
    # One in as many as this is the last. Drawn before the thinning, they keep their meaning when that shrinks.
    choices = [None, *edits * (12 // len(edits))] if edits else [None]
    chosen: list[tuple[Edit, int, int]] = []
    # What can be neither added nor taken away would otherwise stay too often where it is.
    chosen += [(editor.move, pick(SMALL), pick(LARGE)) for _ in range(pick(4) if editor.move in edits else 0)]
    while len(chosen) < MOST_EDITS and (edit := one_of(pick, choices)):
        chosen.append((edit, pick(SMALL), pick(LARGE)))
    table, position = _thinned(pick, survey, sample, seed)
    if position:
        suits(position)
    for edit, what, where in chosen:
        edited = edit(table, what, where)
        if edited != table and (found := survey.valid(edited, sample.last_mover, seed)) and suits(found):
            table, position = edited, found
    return position


def shifted(pick: Pick, survey: Survey, sample: Sample) -> Sample:
    """Moves a sample's turn to another part of the board, if it can be played there."""
    grid, table = survey.rules.components.grid, sample.table
    cells = members(sample.cells)
    if not cells or sample.cells & ~grid.cells:
        return sample
    rows, columns = zip(*(divmod(cell, grid.width) for cell in cells), strict=True)
    east = pick(grid.width - max(columns) + min(columns)) - min(columns)
    north = pick(grid.height - max(rows) + min(rows)) - min(rows)
    for shift in (north * grid.width + east, east, north * grid.width):
        goals = {cell: cell + shift for cell in cells}
        focus = mask_of(goals.values())
        pieces = {cell: front for cell, front in table.pieces.items() if not (focus | sample.cells) >> cell & 1}
        pieces |= {goal: table.pieces[cell] for cell, goal in goals.items() if cell in table.pieces}
        values = tuple(goals.get(n, n) if i in survey.cell_values else n for i, n in enumerate(table.values))
        steps = tuple((name, frozenset(goals.get(cell, cell) for cell in chosen)) for name, chosen in sample.steps)
        lost = (front[:2] for cell, front in table.pieces.items() if (focus & ~sample.cells) >> cell & 1)
        if not (focus & ~grid.cells or table.covers or survey.counted.intersection(lost)):
            moved = table._replace(pieces=pieces, values=values)
            with suppress(RulesError):
                position = survey.valid(moved, sample.last_mover)
                if position and any((step.name, step.cells) == steps[0] for step in position.offered().values()):
                    return Sample(moved, sample.last_mover, steps, focus)
    return sample


def without(survey: Survey, table: Table, cells: Sequence[int]) -> Table:
    """Takes the pieces on those cells away."""
    gone = set(cells)
    return packed(survey, table._replace(pieces={c: front for c, front in table.pieces.items() if c not in gone}))


def _thinned(pick: Pick, survey: Survey, sample: Sample, seed: int) -> tuple[Table, Position | None]:
    density, whole = one_of(pick, DENSITIES[: 5 if sample.steps else None]), sample.table

    def goes(cell: int) -> bool:
        stay = FULL if sample.cells >> cell & 1 else density
        # The lowest pick takes even a piece that is meant to stay, so that it can be shrunk away.
        return not stay or pick(4 * FULL) < max(1, 4 * (FULL - stay))

    pending = [[cell for cell, front in whole.pieces.items() if front[:2] not in survey.counted and goes(cell)]]
    gone: list[int] = []
    position = None
    # If they cannot all go, half of them are tried, and so on.
    for _ in range(MOST_REPAIRS):
        cells = pending.pop(0)
        if thinner := survey.valid(without(survey, whole, gone + cells), sample.last_mover, seed):
            gone, position = gone + cells, thinner
        elif len(cells) > 1:
            pending += [cells[: len(cells) // 2], cells[len(cells) // 2 :]]
        if not pending:
            break
    return without(survey, whole, gone), position or survey.valid(whole, sample.last_mover, seed)
