"""Plays whole games of uniformly random steps.

    playouts(workspace, 100, 50, seed, most_turns)

plays games 100 to 149, and adds their wins, draws and lengths to the workspace's totals. Each game's chance comes from
the seed and its own number alone, so game 120 is the same in any batch and on any thread. It returns less than 0 at a
game that it cannot finish.
"""

from _rulespec.engines.native.emit import advance, arithmetic, expressions, statements
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Value, as_int
from _rulespec.engines.native.jobs.plan import Plan
from _rulespec.engines.native.jobs.random_play import RandomPlay
from _rulespec.engines.native.llvm.integers import Register, equal, less, negation, select, truth, union
from _rulespec.engines.native.workspace import ALL_TURNS, DRAWS, GAMES, SQUARED_TURNS, TRACE_USED, UNFINISHED, WINS
from rulespec.program import code
from rulespec.program.slots import ASKED, CURRENT_MOVE, DRAWN, ENDING, GENERATOR, NEXT_MOVER, TURNS, WINNERS


def write(job: Job, traced: bool = False, with_invariants: bool = False) -> None:
    """Writes the job. If `with_invariants`, a broken invariant is a failure, and so is a last score that fails.

    If `traced`, the workspace holds the steps of the last game, and its first frame holds the last state.
    """
    if with_invariants and job.program.invariants:
        job.turn_start, job.hear = job.buffer(job.layout.words), _check_after_turn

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
                player.remember_turn_start(frame, True)
                player.play(frame, most_turns)
                if with_invariants:
                    _work_out_scores(frame)
                _tally(frame)
                with function.when(traced and equal(count, 1)):
                    start.become(frame)

    job.export("playouts", 4, play_games)


def _check_after_turn(frame: Frame, event: code.Emit, values: tuple[Value, ...]) -> None:
    frame.function.stop_if(event.keyword == "failed")
    for invariant in frame.job.program.invariants if event.keyword == "turn" else ():
        if invariant.moves:
            with frame.function.when(union(equal(as_int(values[0]), move) for move in invariant.moves)):
                statements.do(frame, invariant.check, [values[1]])


def _work_out_scores(frame: Frame) -> None:
    with frame.function.when(less(frame[ASKED], 0)):
        for term in frame.job.program.score:
            with frame.function.counting(0, len(frame.job.program.components.players)) as seat:
                frame.refuel()
                expressions.value(frame.binding({term.parameters[0]: seat}), term.body)


def _tally(frame: Frame) -> None:
    program, is_over = frame.job.program, less(frame[ASKED], 0)
    seats = range(len(program.components.players))
    with frame.function.when(is_over):
        for invariant in program.invariants if frame.job.hear else ():
            for seat in seats if invariant.at_end else ():
                statements.do(frame, invariant.check, [seat])
    additions = {GAMES: 1, DRAWS: truth(frame[DRAWN]), UNFINISHED: negation(is_over), ALL_TURNS: frame[TURNS]}
    additions[SQUARED_TURNS] = frame[TURNS] * frame[TURNS]
    for total, amount in (additions | {WINS + seat: frame[WINNERS] >> seat & 1 for seat in seats}).items():
        frame.space[total] = frame.space[total] + amount
