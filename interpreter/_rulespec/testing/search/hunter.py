"""Runs the guided search on one choice of options, and turns what it finds into games for the plain engine to judge."""

import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from _rulespec.engines.native.code_analysis import size_of
from _rulespec.engines.native.gauges import AMOUNT, CONDITION, PLACE
from _rulespec.engines.native.kernels import Linked
from _rulespec.engines.native.probe import GAUGES, LAST_BIT, Probe, ProbedRules
from _rulespec.engines.protocol import DisagreementError
from _rulespec.model import Position
from _rulespec.model.state_diff import BOOKKEEPING, PLAY, SCORES
from _rulespec.testing.search.effort import CLOCK_FACTOR, CLOCK_MARGIN, SECOND, Allowance
from _rulespec.testing.search.kernel import walker
from _rulespec.testing.search.kernel.explorer import AIM, CLIMB, CUT, DEAL, LURE, PLAY_OUT, VARY, WANDER, WAYS, Explorer
from _rulespec.testing.search.kernel.walker import ANYBODY, EVENT, MOBILITY, NEVER, NO_NODE, RIVALS, Column, Costs
from _rulespec.testing.search.tree import Fault, TreeNode

# Each way's share of the work.
HUNTING = {WANDER: 3, VARY: 3, CLIMB: 3, DEAL: 1, LURE: 5}
SHORTENING = {CUT: 2, AIM: 3}
# The kernel counts its work in nanoseconds, and looks at the clock after each slice.
NANOSECONDS, SLICE = 1000, SECOND // 20
SWEEP_SHARE, FIRST_GAMES = 0.08, 10_000
# A search is stale once it has found nothing new for so long, and for three quarters of its time.
PATIENCE = SECOND
# Rules whose steps are more work than is usual get more time, up to a point.
USUAL_STEP, SLOWEST = 1000, 2
MOST_COLUMNS, MOST_LURES = 600, 8
FAULT_OF_KIND = {
    "error": walker.BREAKDOWN,
    "stuck": walker.BREAKDOWN,
    PLAY: walker.OTHER_PLAY,
    SCORES: walker.OTHER_SCORES,
    BOOKKEEPING: walker.OTHER_BOOKKEEPING,
}


def fault_number(fault: Fault, node: TreeNode) -> int | None:
    """Gives the kernel's number for a fault, if it is one that the kernel can see."""
    if fault.kind != "invariant":
        return FAULT_OF_KIND.get(fault.kind)
    names = [invariant.name for invariant in node.rules.program.invariants]
    return walker.FIRST_INVARIANT + min(names.index(str(fault.name)), LAST_BIT)


def _columns(probes: Sequence[Probe]) -> list[Column]:
    """Lists the columns as the kernel wants them: each player's mobility, then the conditions, then the rest."""
    seats = range(len(probes[0].program.components.players))
    columns = [Column(MOBILITY) for _ in seats]
    for sort in (CONDITION, AMOUNT, PLACE, EVENT):
        # Two games have their pieces in the same places for as long as they are searched.
        for side, probe in enumerate(probes[:1] if sort == PLACE else probes):
            instruments, first = probe.instruments, GAUGES + side * RIVALS
            for index, gauge in enumerate(instruments.gauges):
                for seat in () if gauge.sort != sort else seats if instruments.is_of_mover(index) else [ANYBODY]:
                    columns.append(Column(sort, first + index, seat, gauge.claim, gauge.lean))
            first += len(instruments.gauges)
            columns += [Column(sort, first + index) for index in range(len(instruments.events)) if sort == EVENT]
    return columns[:MOST_COLUMNS]


def _costs(sides: Sequence[ProbedRules], width: int) -> Costs:
    """Guesses the costs from the size of the code. Over the library, most real ones are within a factor of two."""
    play, listed = 45 + width, 0
    for rules in sides:
        size, words = rules.compiled.size, 1 + rules.layout.program.components.cell_count // 64
        play += size // 115 + rules.layout.words // 2
        play += words * sum(size_of({}, gauge.reading) for gauge in rules.instruments.gauges) // 12
        listed += rules.tries_steps * size * (15 + words * words) // 25_000
    return Costs(play, listed)


class Hunter:
    """One kernel, with its own archive and its own chance. `root` starts a game with its options."""

    def __init__(self, root: TreeNode, sides: Sequence[ProbedRules], has_chance: bool, seed: int) -> None:
        self.root = root
        self.is_whole = self.is_late = self._has_swept = False
        self._probes = self._game, *rivals = [Probe(rules, seed) for rules in sides]
        self._columns = _columns(self._probes)
        costs = _costs(sides, len(self._columns))
        self.kernel = Explorer(self._game, next(iter(rivals), None), self._columns, costs)
        self.kernel.has_chance = int(has_chance)
        self._call = Linked(self.kernel).call
        self._call("add_node", NO_NODE, 0, 0)

    def stop(self) -> None:
        self._game.stop()

    def follow(self, last: TreeNode) -> None:
        """Plays a known game for as far as it is legal here, so that the search may go on from it."""
        kernel, call = self.kernel, self._call
        call("visit", call("add_node", NO_NODE, last.start.seed, 0))
        for node, onward in pairwise(last.path()[: walker.LONGEST]):
            count, step = call("list_here"), node.steps()[onward.step]
            choice = self._game.place_among(node.depth, count, step.candidate) if kernel.height == node.depth else None
            if choice is None or not call("try_step", node.depth, choice, count):
                return
        call("list_here")

    def lure_to(self, positions: Sequence[Position]) -> None:
        self.kernel.lures = len(positions[:MOST_LURES])
        for number, position in enumerate(positions[:MOST_LURES]):
            self._game.put(walker.LURE_SLOT - number, position.data)

    def hunt(self, effort: float) -> None:
        """Looks for faults until it has one, or has tried every game, or finds nothing new."""
        kernel = self.kernel
        self.play_out(min(kernel.most_games, FIRST_GAMES), effort * SWEEP_SHARE)
        if not (kernel.news or kernel.has_chance):
            self.is_whole = bool(self._call("sweep", int(NANOSECONDS * effort * SWEEP_SHARE)))
        for _ in self._slices(HUNTING, 0 if self.is_whole else effort * (SLOWEST - 2 * SWEEP_SHARE)):
            enough = NANOSECONDS * effort * max(1, kernel.work / (kernel.plays + 1) / USUAL_STEP)
            if kernel.news or kernel.work > min(enough, 4 * kernel.work_at_last_fact + NANOSECONDS * PATIENCE):
                return

    def play_out(self, games: int, effort: float | None = None, stops_at_news: bool = True) -> None:
        """Plays whole random games until it has played that many."""
        kernel, usual = self.kernel, self.kernel.most_games
        kernel.most_games, kernel.stops_at_news = games, int(stops_at_news)
        for _ in self._slices({PLAY_OUT: 1}, effort or NEVER * SECOND):
            if (kernel.news and stops_at_news) or kernel.whole_games >= games:
                break
        kernel.most_games = usual

    def shorten(self, known: TreeNode, fault: int, limit: int, effort: float) -> None:
        self.follow(known)
        self.kernel.wanted, self.kernel.limit, self.kernel.stops_at_news = fault, min(limit, walker.LONGEST), 0
        if not (self._has_swept or self.kernel.has_chance):
            self._has_swept, self.is_whole = True, bool(self._call("sweep", int(NANOSECONDS * effort / 2)))
        for _ in self._slices(SHORTENING, 0 if self.is_whole else effort):
            if not self.kernel.found_at[fault]:
                return

    def _slices(self, shares: Mapping[int, int], effort: float) -> Iterator[None]:
        kernel = self.kernel
        is_idle = {DEAL: not kernel.has_chance, LURE: not kernel.lures}
        for way in range(WAYS):
            kernel.share[way], kernel.spent[way] = 0 if is_idle.get(way) else shares.get(way, 0), 0
        end = kernel.work + NANOSECONDS * effort
        deadline = time.thread_time() + CLOCK_FACTOR * effort / SECOND + CLOCK_MARGIN
        while kernel.work < end and not self._game.call("is_stopped") and not self.is_late:
            yield
            self._call("run", int(min(NANOSECONDS * SLICE, end - kernel.work + 1)))
            self.is_late = time.thread_time() > deadline

    def witnesses(self) -> Iterator[tuple[int, int]]:
        """Yields each fault that it has found, and the node that shows it."""
        found = (fault for fault in range(walker.FAULTS) if self.kernel.found_at[fault] < NEVER)
        return ((fault, self.kernel.witness[fault]) for fault in found)

    def milestones(self) -> Iterable[tuple[Hashable, int]]:
        """Yields each event that came about, and the node of the shortest game in which it did."""
        first = next((index for index, column in enumerate(self._columns) if column.sort == EVENT), len(self._columns))
        nodes = zip(self._game.instruments.events, self.kernel.first_seen[first:], strict=False)
        return ((event, node) for event, node in nodes if node != NO_NODE)

    def replayed(self, node: int, allowance: Allowance | None = None) -> TreeNode:
        """Plays a node's game on the plain engine, up to its first fault. Raises DisagreementError where they part."""
        kernel, game, steps = self.kernel, self._game, []
        while node != NO_NODE:
            steps.append(kernel.step[node])
            node = kernel.parent[node]
        seed = steps.pop()
        # This takes the slots from the kernel.
        kernel.height, here = -1, self.root.arena.start(self.root.start.options, seed)
        is_sound = game.start(0, seed) >= 0
        while not here.faults and (legal := here.steps()) and not here.faults and is_sound:
            if game.call("list_steps", 0, 0) not in (len(legal), -1) and not kernel.has_rival:
                raise DisagreementError("the two engines offer different steps")
            if not steps or not (allowance is None or allowance):
                break
            step = steps.pop()
            here = here.after(game.find(step, {each.candidate: text for text, each in legal.items()}))
            is_sound = game.call("play", 0, 0, step) >= 0
            if is_sound and here.reached and not game.holds(0, here.reached.data):
                raise DisagreementError("the two engines end in different states")
        return here
