"""Plays whole games of uniformly random steps.

    playouts(workspace, 100, 50, seed, most_turns)

plays games 100 to 149, and adds their wins, draws and lengths to the workspace's totals. Each game's chance comes from
the seed and its own number alone, so game 120 is the same in any batch and on any thread. It returns less than 0 at a
game that it cannot finish.
"""

from _rulespec.engines.native.emit import advance, arithmetic
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.jobs.plan import Plan
from _rulespec.engines.native.jobs.random_play import RandomPlay
from _rulespec.engines.native.llvm.integers import Register, equal, is_index, less, negation, select, truth
from _rulespec.engines.native.workspace import (
    ALL_TURNS,
    DRAWS,
    GAMES,
    PAYOFFS,
    SQUARED_PAYOFFS,
    SQUARED_TURNS,
    TRACE_USED,
    UNFINISHED,
    WINS,
)
from rulespec.program.slots import ASKED, CURRENT_MOVE, DRAWN, ENDING, GENERATOR, NEXT_MOVER, TURNS, WINNERS

LARGEST_PAYOFF = 1 << 20


def write(job: Job, traced: bool = False) -> None:
    """Writes the job. If `traced`, the workspace holds the last game's steps, and its first frame the last state."""

    def play_games(start: Frame, first: Register, count: Register, seed_of_run: Register, most_turns: Register) -> None:
        function, graph, player = start.function, job.program.graph, RandomPlay(Plan(job), start.function, traced)
        needs_setup = function.mutable(True)
        with function.counting(first, first + count) as game:
            function.give_if(start.is_told_to_stop(), 0, rarely=True)
            player.generator.set(arithmetic.mixed(arithmetic.mixed(seed_of_run) + game))
            seed = player.below(1 << 32)
            start.space[TRACE_USED] = 0
            with function.when(needs_setup.value):
                fresh = start.with_own_scalars()
                fresh.scalars.clear(job.layout.scalar_words)
                fresh.arrays.clear(job.layout.array_words)
                fresh[NEXT_MOVER], fresh[CURRENT_MOVE], fresh[ENDING], fresh[GENERATOR] = -1, -1, -1, seed
                fresh.refuel()
                fresh.call(advance.advancer(job, [graph.start], inline=None), graph.start)
                start.become(fresh)
                # A set-up that uses no chance serves every game.
                needs_setup.set(negation(equal(fresh[GENERATOR], seed)))
            with start.copied() as frame:
                frame[GENERATOR] = select(needs_setup.value, frame[GENERATOR], seed)
                player.play(frame, most_turns)
                _tally(frame)
                with function.when(traced and equal(count, 1)):
                    start.become(frame)

    job.export("playouts", 4, play_games)


def _tally(frame: Frame) -> None:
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
        frame.space[total] = frame.space[total] + amount
