"""Shares the guided search out: among choices of options, and among threads.

Say that a game has the option `size`, from 4 to 19. Each choice has to be compiled, so only some get a hunter: 7, which
is the default, then 4, 19, 11 and so on while compiling is affordable. Half of the work goes to the default.
The hunts are judged in that order, whichever ends first, so that the threads make no difference to the report.

Machine code explains nothing. What it finds is played again on the plain engine, which alone says what is a fault.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import attrs

from _rulespec.engines.choice import EngineChoice, NativeUnavailableError
from _rulespec.engines.native.probe import ProbedRules
from _rulespec.engines.protocol import DisagreementError
from _rulespec.model import Options, Position, Rules
from _rulespec.testing.search.effort import LANES, SECOND, Allowance
from _rulespec.testing.search.findings import Findings
from _rulespec.testing.search.hunter import Hunter, fault_number
from _rulespec.testing.search.kernel import walker
from _rulespec.testing.search.tree import Fault, Side, TreeNode
from rulespec.diagnostics import Diagnostic
from rulespec.program.walking import within

AGREEMENT = "engines"
# So many games are worth all of the usual work.
ENOUGH_GAMES = 5000
# The work of compiling, of a brief hunt, and of all the long ones.
COMPILING, BRIEF, LONG = 5 * SECOND // 2, SECOND // 3, 8 * SECOND
FEWEST_CHOICES, MOST_CHOICES = 4, 12
# Shortening goes in rounds, in each of which the hunters start from the best game so far.
ROUND, MOST_ROUNDS, MOST_IDLE_ROUNDS, STEPS_FOR_AN_IDLE_ROUND = SECOND // 2, 16, 8, 4
GAMES_IN_A_PIECE, SPOT_CHECK = 200_000, SECOND // 50


def _compiling_cost(rules: Rules) -> int:
    pieces = within([node.action for node in rules.program.graph.nodes], lambda _: True)
    return SECOND // 10 + 500 * sum(1 for _ in pieces)


class _Ground(NamedTuple):
    """A choice of options, compiled."""

    root: TreeNode
    sides: list[ProbedRules]
    has_chance: bool


class Campaign:
    """Adds what machine code finds to the findings. With few `games` it does less. Use it in a `with`."""

    def __init__(self, findings: Findings, choice: EngineChoice, seed: int, games: int | None) -> None:
        self.findings, self.arena, self._choice, self._seed = findings, findings.arena, choice, seed
        self._scale, self._counts_games = min(1, (games or ENOUGH_GAMES) / ENOUGH_GAMES), games is not None
        self.is_available, self.whole_games, self.guided_games, self.steps = True, 0, 0, 0
        self.disagreement: Fault | None = None
        # The choices of options for which every game was tried.
        self.exhausted: list[Options] = []
        self._pool, self._compiler = ThreadPoolExecutor(min(choice.jobs, LANES)), ThreadPoolExecutor(1)
        self._grounds: dict[frozenset[object], Future[_Ground | None]] = {}
        self._under_way: list[Future[Hunter | None]] = []
        self._hunters: set[Hunter] = set()
        self._tasks = self._halts = 0
        self._choices: list[Options] = []

    def __enter__(self) -> "Campaign":
        return self

    def __exit__(self, *_: object) -> None:
        self._halt()
        self._compiler.shutdown(cancel_futures=True)
        self._pool.shutdown(cancel_futures=True)

    def begin(self, openings: Sequence[TreeNode]) -> None:
        """Starts the hunts, which go on while the caller does other work. The first LANES of them are brief."""
        self._openings, affordable = openings, COMPILING * self._scale
        for options in self.arena.space.spread(MOST_CHOICES, self._seed):
            root = self.arena.start(options, 0)
            if root.reached and (affordable > 0 or len(self._choices) < FEWEST_CHOICES * self._scale):
                self._choices.append(options)
                affordable -= sum(_compiling_cost(side.rules) for side in self.arena.sides(root))
        for options in (self._choices * LANES)[:LANES]:
            self._hunt(options, BRIEF, ())
        for options in self._choices[:1]:
            self._hunt_long(options)

    def judge(self, most: int = walker.NEVER) -> bool:
        """Waits for so many of the hunts under way, up to the first that finds a fault. Tells whether none did."""
        for _ in range(min(most, len(self._under_way))):
            if not self._has_failed and (hunter := self._under_way.pop(0).result()):
                self._judge(hunter)
        if self._has_failed:
            self._halt()
        return self.is_available and not self._has_failed

    @property
    def _has_failed(self) -> bool:
        return bool(self.findings.found or self.disagreement)

    @property
    def has_news(self) -> bool:
        hunters = (hunt.result() for hunt in self._under_way if hunt.done())
        return any(hunter and hunter.kernel.news for hunter in hunters)

    def aim_at(self, lures: Sequence[Position]) -> None:
        """Begins the long hunts again, with half of the work for the options of the first of those positions."""
        self._halt()
        self._hunt_long(self.arena.space.choice(lures[0].rules.chosen), lures)

    def _hunt_long(self, favoured: Options, lures: Sequence[Position] = ()) -> None:
        for group in ([favoured], [options for options in self._choices if options != favoured] or [favoured]):
            for options in group:
                own = [lure for lure in lures if self.arena.space.choice(lure.rules.chosen) == options]
                self._hunt(options, LONG / LANES / len(group), own)

    def frequency(self, games: int, effort: float | None) -> tuple[int, int] | None:
        """Plays random games with the fixed options. Gives how many broke an invariant, and how many there were."""
        self._halt()
        for lane in range(LANES):
            play = partial(Hunter.play_out, games=(games + lane) // LANES, effort=effort, stops_at_news=False)
            self._submit(self.arena.space.fixed, play)
        kernels = [hunter.kernel for _ in range(LANES) if (hunter := self._under_way.pop().result())]
        return (
            (sum(each.broken_games for each in kernels), sum(each.whole_games for each in kernels)) if kernels else None
        )

    def play_out(self, games: int) -> None:
        """Plays whole random games, to make so many in all."""
        while (left := games - self.whole_games) > 0 and self._choices and self.judge():
            for lane in range(LANES):
                piece = min(GAMES_IN_A_PIECE, (left + lane) // LANES)
                options = self._choices[self._tasks // LANES % len(self._choices) if lane else 0]
                self._submit(options, partial(Hunter.play_out, games=piece))
            before = self.whole_games
            if not self.judge() or self.whole_games == before:
                return

    def _hunt(self, options: Options, effort: float, lures: Sequence[Position]) -> None:
        def hunt(hunter: Hunter) -> None:
            hunter.kernel.most_games = 0 if self._counts_games else walker.NEVER
            hunter.lure_to(lures)
            for opening in self._openings:
                if opening.start.options == options:
                    hunter.follow(opening)
            hunter.hunt(effort * self._scale)

        self._submit(options, hunt)

    def _submit(self, options: Options, work: Callable[[Hunter], None], hunter: Hunter | None = None) -> None:
        self._tasks += 1
        ground, number, halts = self._ground(options), self._tasks, self._halts

        def run() -> Hunter | None:
            if halts != self._halts or not (found := ground.result()):
                return None
            own = hunter or Hunter(*found, seed=self._seed * 1000 + number)
            if not hunter:
                # The first hunters try the small seeds, which read best.
                own.kernel.seed = (self._seed % 1000 * 1000 + number - 1) * 1_000_000
            self._hunters.add(own)
            if halts == self._halts:
                work(own)
            self._hunters.discard(own)
            return own

        self._under_way.append(self._pool.submit(run))

    def _ground(self, options: Options) -> Future[_Ground | None]:
        key = frozenset(options.items())
        if key not in self._grounds or self._grounds[key].cancelled():
            root = self.arena.start(options, 0)
            sides, has_chance = self.arena.sides(root), self.arena.has_chance(root)
            self._grounds[key] = self._compiler.submit(self._compile, root, sides, has_chance)
        return self._grounds[key]

    def _compile(self, root: TreeNode, sides: Sequence[Side], has_chance: bool) -> _Ground | None:
        def compile() -> _Ground:
            ground = _Ground(root, [ProbedRules(side.rules.program, side.compared) for side in sides], has_chance)
            # LLVM serves one thread at a time, so all is linked now, and no hunt waits for the next compilation.
            Hunter(*ground, seed=0)
            return ground

        if root.start.options != self.arena.space.fixed:
            # Rules that are too large with these options are left to the plain engine, without a word.
            with suppress(NativeUnavailableError):
                return compile() if self.is_available else None
            return None
        ground = self._choice.compiled(compile)
        self.is_available = ground is not None
        return ground

    def _halt(self) -> None:
        if self._under_way:
            self._halts += 1
            for hunter in [*self._hunters]:
                hunter.stop()
            for ground in self._grounds.values():
                ground.cancel()
            self._under_way = []

    def _judge(self, hunter: Hunter) -> None:
        kernel, options = hunter.kernel, hunter.root.start.options
        self.arena.meter.stopped_by_clock |= hunter.is_late
        self.whole_games += kernel.whole_games
        self.guided_games += kernel.games
        self.steps += kernel.plays
        self.findings.count_games(options, kernel.games + kernel.whole_games)
        if hunter.is_whole and options not in self.exhausted:
            self.exhausted.append(options)
        try:
            for _, node in hunter.witnesses():
                self.findings.review(_to_its_fault(hunter.replayed(node)))
            for event, node in () if self.findings.found else hunter.milestones():
                if self.arena.lacks(event):
                    self.findings.review(hunter.replayed(node))
            # The newest game is as good a check on the compiler as any.
            hunter.replayed(kernel.nodes - 1, Allowance(self.arena.meter, SPOT_CHECK))
            if kernel.news >> walker.FIRST_INVARIANT and not self.findings.found:
                raise DisagreementError("only machine code finds that an invariant does not hold")
        except DisagreementError as error:
            self.disagreement = Fault("law", Diagnostic(str(error)), AGREEMENT)

    def shortened(self, fault: Fault, best: TreeNode, share: float) -> tuple[TreeNode, bool] | None:
        """Looks for a shorter game that shows a fault, with its options and the likeliest others. None if it cannot.

        It also tells whether every shorter game was tried, with every choice of options.
        """
        self._halt()
        number = fault_number(fault, best)
        if number is None or best.depth >= walker.LONGEST or not self._ground(best.start.options).result():
            return None
        space, idle, swept = self.arena.space, 0, set[frozenset[object]]()
        others = [each for each in space.spread(FEWEST_CHOICES - 1, self._seed) if each != best.start.options]
        others = [each for each in others if self.arena.start(each, 0).reached]
        lanes: list[Hunter | None] = [None] * LANES
        for turn in range(max(1, round(MOST_ROUNDS * share * self._scale))):
            if not best.depth or idle > min(MOST_IDLE_ROUNDS * share, best.depth // STEPS_FOR_AN_IDLE_ROUND):
                break
            for lane, hunter in enumerate(lanes):
                options = others.pop(0) if lane and turn and others else best.start.options
                known = self.arena.replay(attrs.evolve(best.case(), options=options))
                shorten = partial(Hunter.shorten, known=known, fault=number, limit=best.depth, effort=ROUND)
                self._submit(options, shorten, hunter if hunter and hunter.root.start.options == options else None)
            lanes, before = [self._under_way.pop(0).result() for _ in lanes], best.depth
            best = min([best, *self._showing(fault, number, lanes)], key=lambda node: node.depth)
            idle = idle + 1 if best.depth == before else 0
            swept |= {frozenset(each.root.start.options.items()) for each in lanes if each and each.is_whole}
            if frozenset(best.start.options.items()) in swept and not others:
                break
        return best, len(swept) == space.size

    def _showing(self, fault: Fault, number: int, hunters: Sequence[Hunter | None]) -> Iterator[TreeNode]:
        for hunter in filter(None, hunters):
            self.arena.meter.stopped_by_clock |= hunter.is_late
            with suppress(DisagreementError, KeyError):
                node = _to_its_fault(hunter.replayed(dict(hunter.witnesses())[number]))
                if any(other.key == fault.key for other in node.faults):
                    yield node


def _to_its_fault(node: TreeNode) -> TreeNode:
    """Goes one step further, if that shows a fault. Machine code stops short of a step that only one side allows."""
    onward = (node.after(step) for step in (() if node.faults else node.steps()))
    return next((each for each in onward if each.faults), node)
