"""What a few games show of a game's positions and turns, and which made-up positions are valid."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from _rulespec.model import Position, Rules, Step
from _rulespec.model.events import breach_of
from _rulespec.model.invariants import broken_by
from _rulespec.model.tables import Checks, Cover, Front, Table, arranged, changes, parents_checks, table_of, values_near
from rulespec.errors import RulesError
from rulespec.program.game import Invariant
from rulespec.program.types import CELL

STEPS, GAME_LENGTHS = 450, (150, 50, 50) * 7
POSITIONS_KEPT = 60
# A piece's kind and owner.
Sort = tuple[int, int]


class Sample(NamedTuple):
    """A valid position, and the seat that moved last.

    It may come with steps, each as its move and the cells that it chooses, and the mask of the cells that they change.
    """

    table: Table
    last_mover: int
    steps: tuple[tuple[str, frozenset[int]], ...] = ()
    cells: int = 0


class Turn(NamedTuple):
    """A turn that was played. `earlier` is the one that led to it, if any did."""

    start: Position
    last_mover: int
    steps: tuple[Step, ...]
    end: Position
    earlier: "Turn | None" = None


class Survey:
    """Plays a few games, and notes which pieces stand where, what the vars and attributes hold, and what turns do.

    `counted` are the sorts of piece of which there were always as many, and `fixed` those that never moved either.
    """

    def __init__(self, rules: Rules, seed: int = 0) -> None:
        """Raises RulesError if the set-up breaks down."""
        self.rules, self._starts = rules, {0: Position.set_up(rules, 0)}
        turns = list(_turns(rules, random.Random(seed)))
        # Invariants need not hold at the start.
        played = [(turn.start, turn.last_mover) for turn in turns if turn.earlier]
        played = played or [(self.start(0), (self.start(0).asked - 1) % len(rules.players))]
        samples = [Sample(table_of(position), last) for position, last in played[:: len(played) // POSITIONS_KEPT + 1]]
        tables = [table_of(self.start(0)), *(sample.table for sample in samples)]
        self._note_pieces(tables)
        fields = [var for var in rules.components.variables.values() for _ in rules.components.slots_of(var)]
        columns = zip(fields, zip(*(table.values for table in tables), strict=True), strict=True)
        self.values = [values_near(rules, field, list(dict.fromkeys(held))) for field, held in columns]
        self.cell_values = [index for index, field in enumerate(fields) if field.type == CELL]
        starting = zip(fields, tables[0].values, strict=True)
        self.simplest_values = [0 if field.type.member else value for field, value in starting]
        self._conditions = _conditions(rules, played)
        self._checks = self._borrowed_checks(tables[1:])
        self.samples = [sample for sample in samples if self.valid(sample.table, sample.last_mover)]
        self._met: Counter[Hashable] = Counter()
        self._kept: dict[Hashable, Sample] = {}
        for turn in turns:
            self.meet(turn)

    def _note_pieces(self, tables: list[Table]) -> None:
        fronts, haunts = defaultdict[Sort, set[Front]](set), defaultdict[Sort, set[int]](set)
        for cell, front in dict.fromkeys(pair for table in tables for pair in table.pieces.items()):
            fronts[front[:2]].add(front)
            haunts[front[:2]].add(cell)
        self.fronts = {sort: sorted(found) for sort, found in fronts.items()}
        self.haunts = {sort: sorted(found) for sort, found in haunts.items()}
        counts = [Counter(front[:2] for front in table.pieces.values()) for table in tables]
        self.counted = {sort for sort in fronts if len({count[sort] for count in counts}) == 1}
        self.fixed = {sort for sort in self.counted if len(haunts[sort]) == counts[0][sort]}
        self.covers: dict[int, Cover | None] = {c: table.covers.get(c) for table in tables for c in table.pieces}
        # A pack of cards is only ever moved about.
        is_a_pack = len({tuple(sorted(table.pieces.values())) for table in tables}) == 1
        self.attributes: dict[int, list[list[int]]] = {}
        for index, kind in enumerate(self.rules.components.kinds.values()):
            seen = [front.attributes for found in fronts.values() for front in found if front.kind == index]
            if seen and kind.attributes and not is_a_pack:
                columns = zip(kind.attributes.values(), zip(*seen, strict=True), strict=True)
                self.attributes[index] = [values_near(self.rules, field, sorted(set(held))) for field, held in columns]

    def _borrowed_checks(self, tables: list[Table]) -> Checks | None:
        """Takes over a parent's `position` block as far as play bears it out: its refusals, and then its tidying."""
        if checks := parents_checks(self.rules):
            with suppress(RulesError):
                tidied = [arranged(self.start(0), table, checks) for table in tables]
                if all(tidied):
                    agrees = tables == [table_of(position) for position in tidied if position]
                    return checks if agrees else lambda draft: checks(draft.copy())
        return None

    def start(self, seed: int) -> Position:
        if seed not in self._starts:
            self._starts[seed] = Position.set_up(self.rules, seed)
        return self._starts[seed]

    def valid(self, table: Table, last_mover: int, seed: int = 0) -> Position | None:
        """Gives the table's position, if the file accepts it, it keeps the invariants, and it is not over."""
        with suppress(RulesError):
            position = arranged(self.start(seed), table, self._checks)
            if position and not position.over:
                for invariant, for_all in self._conditions:
                    if not _holds(invariant, position, None if for_all else last_mover):
                        return None
                return position
        return None

    def meet(self, turn: Turn) -> int:
        """Sorts a turn by what it does, and keeps the first of each sort. Gives the count of its sort so far."""
        cells, gain = changes(turn.start, turn.end), turn.end.filled.bit_count() - turn.start.filled.bit_count()
        sort = turn.end.ending or (turn.steps[0].name, min(cells.bit_count(), 6), max(-4, min(gain, 2)))
        self._met[sort] += 1
        if sort not in self._kept:
            steps: tuple[tuple[str, frozenset[int]], ...] = ()
            # Where the file would tidy its position, only the turn before can lead there.
            for each in filter(None, [turn, turn.earlier]):
                table, steps = table_of(each.start), (*((step.name, step.cells) for step in each.steps), *steps)
                cells |= changes(each.start, each.end)
                if (again := self.valid(table, each.last_mover)) and table_of(again) == table:
                    self._kept[sort] = Sample(table, each.last_mover, steps, cells)
                    break
        return self._met[sort]

    def telling_turns(self) -> list[Sample]:
        """Lists the turns kept, each the more often the rarer it is and the more cells it changes."""
        worths = {
            sort: (1 if isinstance(sort, str) else 1 + min(sample.cells.bit_count(), 3) ** 2) / self._met[sort] ** 0.75
            for sort, sample in self._kept.items()
        }
        best = max(worths.values(), default=0)
        return [self._kept[sort] for sort, worth in worths.items() for _ in range(round(8 * worth / best))]


def _turns(rules: Rules, chance: random.Random) -> Iterator[Turn]:
    """Plays games, each up to the first thing that goes wrong in it."""
    left, tried = STEPS, set[Hashable]()
    for length in GAME_LENGTHS:
        with suppress(RulesError):
            began = position = Position.set_up(rules, chance.randrange(1 << 20))
            earlier, steps = None, list[Step]()
            for _ in range(min(left, length)):
                if not (offered := [*position.offered().values()]):
                    break
                if position.offers_moves:
                    began, steps = position, []
                step, left = _varied(position, offered, tried, chance), left - 1
                if any(broken_by(position, step, began)):
                    break
                position = position.successor(step.candidate)
                steps.append(step)
                if began.offers_moves and not position.is_in_turn:
                    last = earlier.start.asked if earlier else (began.asked - 1) % len(rules.players)
                    yield (earlier := Turn(began, last, tuple(steps), position, earlier))


def _varied(position: Position, steps: Sequence[Step], tried: set[Hashable], chance: random.Random) -> Step:
    """Picks a step of a shape that has not been tried, or else gives each move the same chance."""
    filled, by_sort = position.filled, defaultdict[Hashable, list[Step]](list)
    for step in steps:
        low, high = min(step.cells, default=0), max(step.cells, default=0)
        if (shape := (step.name, high - low, (filled >> low & 1) + (filled >> high & 1))) not in tried:
            tried.add(shape)
            return step
        by_sort[step.sort].append(step)
    return chance.choice(chance.choice([*by_sort.values(), steps]))


def _conditions(rules: Rules, played: list[tuple[Position, int]]) -> list[tuple[Invariant, bool]]:
    """Finds the invariants that speak of one state, and whether each does so of all players or just the last mover.

    They are those that hold in every played position for a turn that changes nothing.
    """
    found = []
    for invariant in rules.program.invariants:
        if not invariant.at_end and all(_holds(invariant, position, last) for position, last in played):
            found.append((invariant, all(_holds(invariant, position, None) for position, _ in played)))
    return found


def _holds(invariant: Invariant, position: Position, seat: int | None) -> bool:
    seats = range(len(position.rules.players)) if seat is None else [seat]
    try:
        return not any(breach_of(invariant, me, position, position) for me in seats)
    except RulesError:
        return False
