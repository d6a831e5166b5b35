"""Plays whole games of uniformly random steps.

    playouts(workspace, 100, 150, 10, seed, most_turns)

plays games 100, 110 and so on to 140, and adds their wins, draws and lengths to the workspace's totals. Each game's
chance comes from the seed and its own number alone, so game 120 is the same in any batch, thread or lane. It returns
less than 0 at a game that it cannot finish.

For a lane, the same is written with its first game among its own words, where it leaves the one that it stopped at.
"""

from _rulespec.engines.native.emit import advance, arithmetic
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.jobs.plan import Plan
from _rulespec.engines.native.jobs.random_play import RandomPlay
from _rulespec.engines.native.llvm.builder import POINTER, Function, Pointer
from _rulespec.engines.native.llvm.flow import Unsuited
from _rulespec.engines.native.llvm.integers import Int, Register, equal, is_index, less, negation, select, truth
from _rulespec.engines.native.workspace import (
    ALL_TURNS,
    BUFFERS,
    DRAWS,
    GAMES,
    NEXT_GAME,
    PAYOFFS,
    SQUARED_PAYOFFS,
    SQUARED_TURNS,
    TRACE_USED,
    UNFINISHED,
    WINS,
)
from rulespec.program import code
from rulespec.program.slots import ASKED, DRAWN, GENERATOR, MOVER, TURNS, WINNERS
from rulespec.program.walking import within

LARGEST_PAYOFF = 1 << 20


def write(job: Job, traced: bool = False, for_lanes: bool = False) -> None:
    """Writes the job. If `traced`, the workspace holds the last game's steps, and its first frame the last state."""

    def one_by_one(start: Frame, first: Register, stop: Register, stride: Register, *settings: Register) -> None:
        function, number = start.function, start.function.mutable(first)
        games = _Games(start, traced, *settings)
        with function.loop() as loop:
            loop.leave_unless(less(number.value, stop))
            function.give_if(start.is_told_to_stop(), 0, rarely=True)
            seed = games.set_up(number.value)
            with start.copied() as frame:
                games.begin(frame, seed)
                games.player.play(frame, games.most_turns)
                _tally(frame, frame.space)
                with function.when(traced):
                    start.become(frame)
            number.add(stride)

    def in_a_lane(function: Function, own: Pointer, stop: Register, stride: Register, *settings: Register) -> None:
        start = job.private_frame(function)
        games, frame = _Games(start, False, *settings), start.with_own_scalars()
        first, cleared, is_over = function.fresh(), function.fresh(), function.fresh()

        def begin_the_next() -> None:
            function.give_if(negation(less(own[NEXT_GAME], stop)), 0)
            games.begin(frame, games.set_up(own[NEXT_GAME]))
            games.player.turn.set(-1)
            function.stop_unless(games.player.goes_on(frame, games.most_turns))

        function.jump(first)
        function.begin(cleared)
        begin_the_next()
        # One flat loop lets a lane begin its next game at once. A round has a step for each player, so lanes whose
        # players alternate are all in the same player's code together.
        with function.loop() as loop:
            function.meet()
            for mover in games.player.plan.movers:
                with function.when(mover is None or equal(frame[MOVER], mover)):
                    games.player.step(advance.with_known_mover(frame, mover))
                    function.jump_if(negation(games.player.goes_on(frame, games.most_turns)), is_over)
            function.jump(loop.again)
            function.begin(is_over)
            _tally(frame, own)
            own[NEXT_GAME] = own[NEXT_GAME] + stride
            begin_the_next()
        # Only now is it known how many buffers there are.
        function.begin(first)
        (start.space + BUFFERS).clear(job.workspace_words - BUFFERS)
        function.jump(cleared)

    if for_lanes:
        pieces = within((node.action for node in job.nodes), lambda part: not isinstance(part, code.Expr))
        if job.layout.array_words or code.Remember in map(type, pieces) or Plan(job).needs_general:
            raise Unsuited("a lane has no memory for arrays, earlier positions or lists of steps")
        job.module.is_for_lanes = True
        job.module.function("playouts", [POINTER, 64, 64, 64, 64], in_a_lane, export="playouts")
    else:
        job.export("playouts", 5, one_by_one)


class _Games:
    """Writes the beginning of a numbered game. `start` is where the set-up is kept."""

    def __init__(self, start: Frame, traced: bool, seed_of_run: Int, most_turns: Int) -> None:
        self.player, self.most_turns = RandomPlay(Plan(start.job), start.function, traced), most_turns
        self._start, self._needs_setup = start, start.function.mutable(True)
        self._mixed_seed = arithmetic.mixed(seed_of_run)

    def set_up(self, number: Int) -> Int:
        """Gives the game's seed."""
        start = self._start
        self.player.generator.set(arithmetic.mixed(self._mixed_seed + number))
        seed = self.player.below(1 << 32)
        start.space[TRACE_USED] = 0
        with start.function.when(self._needs_setup.value):
            advance.set_up(fresh := start.with_own_scalars(), seed)
            start.become(fresh)
            # A set-up that uses no chance serves every game.
            self._needs_setup.set(negation(equal(fresh[GENERATOR], seed)))
        return seed

    def begin(self, frame: Frame, seed: Int) -> None:
        frame.scalars.copy_from(self._start.scalars, frame.job.layout.scalar_words)
        frame[GENERATOR] = select(self._needs_setup.value, frame[GENERATOR], seed)


def _tally(frame: Frame, totals: Pointer) -> None:
    program, is_over = frame.job.program, less(frame[ASKED], 0)
    seats = range(len(program.components.players))
    additions = {GAMES: 1, DRAWS: truth(frame[DRAWN]), UNFINISHED: negation(is_over), ALL_TURNS: frame[TURNS]}
    additions[SQUARED_TURNS] = frame[TURNS] * frame[TURNS]
    for seat in seats if program.has_payoff else ():
        payoff = frame.function.mutable()
        with frame.function.when(is_over):
            frame.refuel()
            payoff.set(integer(frame.binding({program.score[0].parameters[0]: seat}), program.score[0].body))
            # The plain engine takes over a game whose payoff could overflow the totals.
            frame.function.stop_unless(is_index(payoff.value + LARGEST_PAYOFF, 2 * LARGEST_PAYOFF))
        additions |= {PAYOFFS + seat: payoff.value, SQUARED_PAYOFFS + seat: payoff.value * payoff.value}
    for total, amount in (additions | {WINS + seat: frame[WINNERS] >> seat & 1 for seat in seats}).items():
        totals[total] = totals[total] + amount
