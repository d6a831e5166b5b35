"""Looks for faults in positions that nobody has played to.

Some of the work goes to positions in which every turn is played. The survey sorts those turns by what they do, such as
"a `push` that changes three cells and takes a piece". The rest keeps just the pieces of a rare turn, and tries it
again in ever new surroundings. A position in which something breaks is shrunk to the fewest pieces.
"""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress

import attrs

from _rulespec import shell
from _rulespec.model import Options, Position, Step
from _rulespec.model.rules import settings, written
from _rulespec.model.scene import referee_scene
from _rulespec.model.tables import table_of
from _rulespec.render import plain_text
from _rulespec.testing.drawing.picks import SMALL, Pick, one_of, seek, some_options
from _rulespec.testing.drawing.positions import position_from, shifted, without
from _rulespec.testing.drawing.survey import Sample, Survey, Turn
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.tree import Case, Fault, TreeNode
from rulespec import sources
from rulespec.diagnostics import counted, listed
from rulespec.errors import RulesError, RulespecError

EFFORT = 2 * SECOND
KINDS = ("invariant", "error", "stuck")
# In longer rounds, Hypothesis spends most draws on near copies of others.
DRAWS_IN_A_ROUND = 10
MOST_STEPS, LONGEST_TURN = 400, 30
SURVEYS_SHARE, SHRINKING_SHARE = 0.15, 0.25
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


def unplayed(oracle: Oracle, seed: int = 0, effort: float = EFFORT) -> list[Unplayed]:
    """Gives one position for each invariant or error that it can show. A game with `play:` has none."""
    program = oracle.editions.rules.program
    if program.has_play:
        return []
    found: dict[Hashable, Unplayed] = {}
    allowance, searches = Allowance(oracle.meter, effort), _Searches(oracle, found, seed, effort)
    with _leaving_no_footprints(oracle):
        for number in itertools.count():
            if not (allowance and (search := searches.next(number))):
                break
            search.run_round(seed << 32 | number, allowance, effort * SHRINKING_SHARE)
    return list(found.values())


@contextmanager
def _leaving_no_footprints(oracle: Oracle) -> Iterator[None]:
    """A rule that runs only in a made-up position has still not run in a game."""
    prints = oracle.editions.footprints
    moves, ends, branches = prints.moves.copy(), prints.ends.copy(), prints.branches.copy()
    try:
        yield
    finally:
        prints.moves &= moves
        prints.ends &= ends
        prints.branches &= branches


class _Search:
    """The search under one choice of options."""

    def __init__(self, oracle: Oracle, options: Options, seed: int, found: dict[Hashable, Unplayed]) -> None:
        self.oracle, self.options, self.found = oracle, options, found
        self.survey = Survey(oracle.editions.get(options), seed)
        self._tried: set[Hashable] = set()
        self._faulty: list[tuple[Fault, TreeNode, int]] = []
        self._lead = 0

    def run_round(self, seed: int, allowance: Allowance, shrinking_effort: float) -> None:
        # Hypothesis needs a pick to mean the same throughout, so what a round learns serves the next.
        meter, turns = self.oracle.meter, self.survey.telling_turns() if self._lead > 0 else []

        def try_one(pick: Pick) -> bool:
            sample = shifted(pick, self.survey, one_of(pick, turns or self.survey.samples))
            last = position_from(pick, self.survey, sample, lambda position: self._try(position, sample))
            if last and not sample.steps:
                self._try(last, sample, is_last=True)
            return False

        before = meter.spent
        seek(try_one, seed, meter, lambda: allowance and not self._faulty, DRAWS_IN_A_ROUND)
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
        """Plays the sample's turn, or else every turn if that is cheap or the last chance. Tells whether there is one."""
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
        self._faulty += [(fault, node, last_mover) for fault in _faults(node) if fault.key not in self.found]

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
            pairs = zip(table.values, survey.usual_values, strict=True)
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


def _faults(node: TreeNode) -> list[Fault]:
    return [fault for fault in node.faults if fault.kind in KINDS]


class _Searches:
    """Deals the rounds out. Every other one has the default options, and new options come in while they are cheap."""

    def __init__(self, oracle: Oracle, found: dict[Hashable, Unplayed], seed: int, effort: float) -> None:
        self._oracle, self._found, self._seed = oracle, found, seed
        self._left = effort * SURVEYS_SHARE
        self._choices: list[Options] = [oracle.space.fixed, oracle.space.smallest]
        self._begun: list[_Search] = []
        if oracle.space.size > 1:
            seek(self._draw_options, seed, oracle.meter, lambda: True, 8)
        self._choices = [each for n, each in enumerate(self._choices) if each not in self._choices[:n]]

    def _draw_options(self, pick: Pick) -> bool:
        self._choices.append(some_options(pick, self._oracle.space))
        return False

    def next(self, number: int) -> _Search | None:
        while self._choices and (not self._begun or (number % 2 and self._left > 0)):
            before, search = self._oracle.meter.spent, None
            with suppress(RulesError):
                search = _Search(self._oracle, self._choices.pop(0), self._seed, self._found)
            self._left -= self._oracle.meter.spent - before
            if search and search.survey.samples:
                self._begun.append(search)
                return search
        return self._begun[number // 2 % len(self._begun) if number % 2 else 0] if self._begun else None


def unplayed_text(warning: Unplayed) -> list[list[str]]:
    """Gives the paragraphs of the warning."""
    fault, position, rules = warning.fault, warning.position, warning.position.rules
    lines = str(attrs.evolve(fault.diagnostic, severity="warning")).split("\n")
    lines += [f"   {label}: {value}" for label, value in fault.facts.items()]
    words = settings(warning.options)
    flags = [f"--set {name}={written(value)}" for name, value in warning.options.items()]
    if rules.program.chance_in_play:
        words.append(f"seed {warning.seed}")
        flags.append(f"--seed {warning.seed}")
    start = f"a made-up position of {counted(position.filled.bit_count(), 'piece')}"
    heading = f"It fails from {start}{f', with {listed(words)}' if words else ''}{', after:' if warning.steps else '.'}"
    source = rules.spec.source
    game = rules.name if source.path is None or source.path.parent == sources.LIBRARY else source.name
    command = ["rulespec play", shell.quoted(game), *flags, "--position", shell.quoted(warning.text)]
    return [
        lines,
        plain_text.wrapped(heading, " ".join(warning.steps)),
        plain_text.indented(plain_text.draw(referee_scene(position))),
        [
            "Play may never reach this position. If it cannot, refuse it in the `position` block.",
            f"To open it: {' '.join(command)}",
        ],
    ]


def unplayed_json(warning: Unplayed) -> dict[str, object]:
    """Gives it with the keys of a failure, and `position` in place of `record`."""
    fault, rules = warning.fault, warning.position.rules
    place = {"file": fault.diagnostic.file, "line": fault.diagnostic.line, "message": fault.diagnostic.message}
    case = Case(rules.options, warning.seed, warning.steps).fields()
    what = {"game": rules.name, "kind": fault.kind, "name": fault.name}
    return {**what, **place, "values": dict(fault.facts), **case, "position": warning.text}
