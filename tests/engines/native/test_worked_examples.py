"""The examples that open the native passes and the searches are true."""

import pytest

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.native.bit_widths import Whole, words_of
from _rulespec.engines.native.compiled import LARGEST_JOB
from _rulespec.engines.native.emit import bulk_counting, setwise_moves
from _rulespec.engines.native.emit.chains import chain_of_move
from _rulespec.engines.native.emit.frame import Job
from _rulespec.engines.native.jobs import perft
from _rulespec.engines.native.jobs.plan import Plan
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.llvm.builder import Module
from _rulespec.engines.native.simulator import NativeSimulator
from _rulespec.engines.simulator import OVER, WON
from _rulespec.players.kernels.prover import NEVER, NOT_YET, Prover

TABLE = 'game "Example"\nplayers red, blue\nboard {0} by {0}\npiece stone\nend done when turns >= 6\n'
DROP = "move drop:\n choose to in empty\n place my stone at to\n"
PAIR = "move go:\n choose a in 1..2\n choose b in a..3\n"
SLIDE = "setup: place red stone at {a1, b1}\nmove go:\n choose from in mine\n choose to in "
NORTH_OR_EAST = SLIDE + "empty & (north | east) of from\n move from -> to"


def job_for(rules, side=3):
    program = rules_of(rulespec.loads(TABLE.format(side) + rules)).program
    return Job(Layout(program), Module(False, LARGEST_JOB), bulk_counting.can_move)


def simulator_at(state):
    simulator = NativeSimulator(rules_of(state.game).program)
    simulator.begin(position_of(state).data, 0)
    return simulator


@pytest.mark.parametrize(("side", "words"), [(3, 1), (19, 6)])
def test_bit_widths(side, words):
    job = job_for(DROP, side)
    [choose] = chain_of_move(job, 0).choices
    assert job.shapes[choose.var] == Whole(side * side - 1)
    assert job.shapes[choose.sequence].mask == Whole(2 ** (side * side) - 1)
    assert words_of(job.shapes[choose.sequence]) == words


def test_a_require_after_the_choices_makes_a_chain_inexact():
    assert chain_of_move(job_for(PAIR), 0).exact
    assert not chain_of_move(job_for(PAIR + " require a + b != 3"), 0).exact


def test_move_generation():
    simulator = simulator_at(rulespec.loads(TABLE.format(3) + PAIR + " require a + b != 3").start())
    steps = simulator.steps[: simulator.list_steps(0, 0)]
    assert [simulator.candidate(0, step)[3::2] for step in steps] == [(1, 1), (1, 3), (2, 2), (2, 3)]


def test_the_plan():
    job = job_for(DROP + "move go:\n choose a in 1..2\n if a == 2: choose b in 1..3\nfallback move pass")
    [groups] = Plan(job).groups.values()
    assert [([way.move for way in group.ways], group.generated) for group in groups] == [([0], [1]), ([2], [])]


def test_setwise_moves(monkeypatch):
    results, apply = [], setwise_moves.apply
    monkeypatch.setattr(setwise_moves, "apply", lambda *arguments: results.append(apply(*arguments)) or results[-1])
    perft.write(job_for(NORTH_OR_EAST))
    assert set(results[-1].by_offset) == {3, 1}


def test_lookup_tables():
    job = job_for(SLIDE + "orthogonal of from")
    perft.write(job)
    assert [len(table) for table, _ in job.tables.values()] == [9]


def test_numbered_steps():
    simulator = simulator_at(rulespec.loads(TABLE.format(3) + NORTH_OR_EAST).start())
    assert list(simulator.steps[: simulator.list_steps(0, 0)]) == [0x30001, 0x21001, 0x41001]


def test_the_simulator():
    simulator = simulator_at(rulespec.load("tic_tac_toe").start())
    assert simulator.list_steps(0, 0) == 9
    assert simulator.play(1, 0, simulator.steps[4]) == 1
    simulator.play_out(1, 400)
    assert simulator.asked(1) == OVER


@pytest.mark.parametrize(("moves", "answers"), [("a1 a2 b2 c3", {1: NOT_YET, 2: NOT_YET, 3: 3}), ("", {9: NEVER})])
def test_the_prover(moves, answers):
    state = rulespec.load("tic_tac_toe").start()
    for move in moves.split():
        state = state.play(move)
    simulator = simulator_at(state)
    prover = Prover(simulator, 1 << 14)
    prover.attackers, prover.seat, prover.result = 1, 0, WON
    assert {steps: simulator.run(prover.forces, 0, steps, 0) for steps in answers} == answers
