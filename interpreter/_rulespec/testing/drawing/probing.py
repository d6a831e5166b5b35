"""Plays turns from made-up positions, under one choice of options.

Some of the work goes to positions in which every turn is played. The survey sorts those turns by what they do, such as
"a `push` that changes three cells and takes a piece". The rest keeps just the pieces of a rare turn, and tries it
again in ever new surroundings. A position in which something breaks is shrunk to the fewest pieces.
"""

import itertools
from collections.abc import Hashable, Sequence
from contextlib import suppress

import attrs

from _rulespec.engines.symbolic.reading import reads_turns
from _rulespec.model import Options, Position, Rules, Step
from _rulespec.model.tables import table_of
from _rulespec.testing.drawing.picks import SMALL, Pick, one_of, seek
from _rulespec.testing.drawing.positions import position_from, shifted, without
from _rulespec.testing.drawing.survey import Sample, Survey, Turn
from _rulespec.testing.search.effort import Allowance
from _rulespec.testing.search.tree import Arena, Case, Fault, TreeNode
from rulespec.errors import RulespecError

KINDS = ("invariant", "error", "stuck")
# In longer rounds, Hypothesis spends most draws on near copies of others.
DRAWS_IN_A_ROUND = 10
MOST_STEPS, LONGEST_TURN = 400, 30
FEW_PIECES, FEW_TURNS = 3, 20


@attrs.frozen
class Unplayed:
    """A fault that shows after `steps` from a made-up position, which `text` and `seed` set up."""

    fault: Fault
    position: Position
    text: str
    steps: tuple[str, ...]
    options: Options
    seed: int


class Probe:
    """Adds to `found` what it finds. `idle_rounds` counts the last rounds that met no new position."""

    def __init__(
        self, oracle: Arena, rules: Rules, options: Options, seed: int, found: dict[Hashable, Unplayed]
    ) -> None:
        self.oracle, self.options, self.found = oracle, options, found
        self.survey = Survey(rules, seed)
        self._tried: set[Hashable] = set()
        self._faulty: list[tuple[Fault, TreeNode, int]] = []
        self._lead = self.idle_rounds = 0
        # `turns` is 0 in a made-up position, however late in a game its pieces are.
        self._about_turns = {each.name for each in rules.program.invariants if reads_turns(each)}

    def run_round(self, seed: int, allowance: Allowance, shrinking_effort: float) -> None:
        # Hypothesis needs a pick to mean the same throughout, so what a round learns serves the next.
        meter, turns = self.oracle.meter, self.survey.telling_turns() if self._lead > 0 else []

        def try_one(pick: Pick) -> bool:
            sample = shifted(pick, self.survey, one_of(pick, turns or self.survey.samples))
            last = position_from(pick, self.survey, sample, lambda position: self._try(position, sample))
            if last and not sample.steps:
                self._try(last, sample, is_last=True)
            return False

        before, tried = meter.spent, len(self._tried)
        seek(try_one, seed, meter, lambda: allowance and not self._faulty, DRAWS_IN_A_ROUND)
        self.idle_rounds = self.idle_rounds + 1 if len(self._tried) == tried else 0
        self._lead += (meter.spent - before) * (-1 if turns else 2)
        while self._faulty:
            fault, node, last_mover = self._faulty.pop(0)
            if fault.key not in self.found and (shown := self._shrunk(fault, node, last_mover, shrinking_effort)):
                self.found[fault.key] = shown

    @property
    def _arranging_cost(self) -> int:
        return 150 + self.survey.rules.components.cell_count

    def _root(self, position: Position) -> TreeNode:
        node = TreeNode(self.oracle, position.rules, Case(self.options, position.origin.seed if position.origin else 0))
        node.reached = position
        return node

    def _try(self, position: Position, sample: Sample, is_last: bool = False) -> bool:
        """Plays the sample's turn, or else every turn where that is worth while. Tells whether there is one."""
        self.oracle.meter.spent += self._arranging_cost
        if not (sample.steps or is_last or position.filled.bit_count() <= FEW_PIECES):
            return True
        root = self._root(position)
        has_turn = any(not sample.steps or (step.name, step.cells) == sample.steps[0] for step in root.steps().values())
        # Being stuck is a fault of the turn before, and here there was none.
        root.faults = tuple(fault for fault in root.faults if fault.kind != "stuck")
        self._note(root, sample.last_mover)
        if (key := (position.key(), sample.steps)) not in self._tried:
            self._tried.add(key)
            self._every_turn(root, sample)
        return has_turn

    def _note(self, node: TreeNode, last_mover: int) -> None:
        faults = (fault for fault in node.faults if fault.kind in KINDS and fault.name not in self._about_turns)
        self._faulty += [(fault, node, last_mover) for fault in faults if fault.key not in self.found]

    def _every_turn(self, root: TreeNode, sample: Sample) -> None:
        """Plays every turn from there; or if the sample has steps, those that are like them."""
        pending: list[tuple[TreeNode, tuple[Step, ...]]] = []

        def go_on(node: TreeNode, steps: tuple[Step, ...]) -> None:
            like = sample.steps[len(steps) : len(steps) + 1]
            onward = (step for step in node.steps().values() if not like or (step.name, step.cells) in like)
            pending.extend((node, (*steps, step)) for step in onward if len(steps) < LONGEST_TURN)

        go_on(root, ())
        for node, steps in itertools.islice(pending, MOST_STEPS):
            after = node.after(steps[-1].text)
            self.oracle.meter.spent += 20
            if after.reached and not after.faults:
                if after.position.is_in_turn or len(steps) < len(sample.steps):
                    go_on(after, steps)
                elif not sample.steps:
                    turn = Turn(root.position, sample.last_mover, steps, after.position)
                    if self.survey.meet(turn) <= FEW_TURNS:
                        # This shows whether the game is stuck there, which is too slow to ask after every turn.
                        after.steps()
            self._note(after, sample.last_mover)

    def _shows(self, fault: Fault, position: Position, steps: Sequence[str]) -> Fault | None:
        last = self._root(position).follow(steps)
        return next((own for own in last.faults if own.key == fault.key and last.depth == len(steps)), None)

    def _shrunk(self, fault: Fault, node: TreeNode, last_mover: int, effort: float) -> Unplayed | None:
        survey, path, seed = self.survey, node.path(), node.start.seed
        # The later of two turns is enough, if its position stands by itself.
        for start in [each for each in path[:-1] or path if each.position.offers_moves][::-1]:
            table, steps = table_of(start.position), node.case().steps[start.depth :]
            last = path[0].position.asked if start.depth else last_mover
            if (position := survey.valid(table, last, seed)) and self._shows(fault, position, steps):
                break
        else:
            return None
        shown = [position]

        def still_shows(pick: Pick) -> bool:
            gone = [cell for cell, front in table.pieces.items() if front[:2] not in survey.counted and not pick(SMALL)]
            pairs = zip(table.values, survey.simplest_values, strict=True)
            values = tuple(value if value == usual or pick(SMALL) else usual for value, usual in pairs)
            self.oracle.meter.spent += self._arranging_cost
            simpler = survey.valid(without(survey, table, gone)._replace(values=values), last, seed)
            if simpler and self._shows(fault, simpler, steps):
                shown.append(simpler)
                return True
            return False

        allowance = Allowance(self.oracle.meter, effort)
        seek(still_shows, seed, self.oracle.meter, lambda: allowance, DRAWS_IN_A_ROUND)
        text = min(reversed(shown), key=lambda each: each.filled.bit_count()).text()
        # It is read back from its text, as the user's will be.
        with suppress(RulespecError):
            position = Position.start(survey.rules, seed, text)
            if final := self._shows(fault, position, steps):
                return Unplayed(final, position, text, steps, self.options, seed)
        return None
