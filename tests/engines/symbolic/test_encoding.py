"""The encoding allows all that the plain engine does; and in most games, nothing else."""

import random
import time

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.engines.symbolic.circuit import FREE, NUMBER, Circuit, Valuation
from _rulespec.engines.symbolic.induction import NOT_INDUCTIVE, induct
from _rulespec.engines.symbolic.operations import Operations
from _rulespec.engines.symbolic.states import Domain
from _rulespec.engines.symbolic.values import Counting, Members, settled
from _rulespec.model.events import with_turn_ends
from rulespec.lowering import expressions as build
from rulespec.program.grid import Grid
from rulespec.program.operations import MEANINGS, Op
from tests.engines.symbolic import witnesses
from tests.fuzz.programs import Program
from tests.games.library import load

GRID = Grid(4, 3, holes=1 << 6)
CELLS, STEPS = Domain([cell for cell in range(12) if cell != 6], is_mask=True), Domain([0, 3, 6, 8, 11], is_mask=True)
ONE_STEP, CELL, FEW, MANY = Domain([5], is_mask=True), Domain(CELLS.among), Domain(range(-3, 5)), Domain(range(-90, 90))
OF_NUMBERS = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER, Op.EQUAL, Op.LESS)
CALLS = [
    *((op, [one, other]) for op in OF_NUMBERS for one in (FEW, MANY) for other in (FEW, MANY)),
    *((op, [CELLS, CELLS]) for op in (Op.UNION, Op.INTERSECTION, Op.DIFFERENCE)),
    *((op, [STEPS]) for op in (Op.ANY, Op.NOT, Op.COUNT, Op.LOWEST, Op.HIGHEST, Op.MEMBERS, Op.OFFSETS)),
    *((op, [STEPS, FEW]) for op in (Op.TURN, Op.SCALE)),
    (Op.FLOOD, [ONE_STEP, CELLS, CELLS]),
    (Op.EQUAL, [ONE_STEP, STEPS]),
    (Op.BIT, [FEW]),
    (Op.SPAN, [CELL, CELL]),
    (Op.COUNTING, [FEW, FEW]),
    (Op.SPREAD, [STEPS, CELLS]),
    (Op.BETWEEN, [CELL, CELL]),
]
SMALL = {
    "breakthrough": {"size": 5},
    "connect_four": {"width": 4, "height": 4},
    "kuhn_poker": {},
    "peg_solitaire": {},
    "pig": {"goal": 20},
    "superko_go": {"size": 2},
    "swap_hex": {"size": 3},
}


@pytest.mark.parametrize(("op", "domains"), CALLS, ids=[op.name for op, _ in CALLS])
def test_an_operation_gives_what_it_means(op, domains):
    circuit, chance = Circuit(), random.Random(0)
    values, grid = Operations(circuit, GRID.size), GRID if op in (Op.SPREAD, Op.FLOOD, Op.BETWEEN) else None
    arguments = [domain.any_value(values) for domain in domains]
    result = values.apply(op, grid, arguments)
    items = values.sequence(result) if isinstance(result, Members | Counting) else None
    inputs = [index for index, gate in enumerate(circuit.gates) if gate[:1] in ((FREE,), (NUMBER,))]
    for _ in range(20):
        given = {
            i: chance.randint(*circuit.ranges[i]) if i in circuit.ranges else chance.random() < 0.3 for i in inputs
        }
        valuation = Valuation(circuit, given)
        plain = [settled(argument, valuation) for argument in arguments]
        if op not in (Op.DIVIDE, Op.REMAINDER) or plain[1]:
            meant = MEANINGS[op](grid, *plain) if grid else MEANINGS[op](*plain)
            if items is None:
                assert settled(result, valuation) == meant, plain
            else:
                assert [item for has, item in items if valuation.holds(has)] == list(meant), plain


def obstacles(rules, invariants):
    return [attempt.obstacle for attempt in induct(rules.program, invariants, time.monotonic() + 20).values()]


@pytest.mark.parametrize("name", SMALL)
def test_the_solver_finds_turns_that_the_plain_engine_played(name):
    rules = rules_of(load(name, **SMALL[name]))
    assert set(obstacles(rules, witnesses.false_invariants(rules, 0, 3))) == {NOT_INDUCTIVE}


def test_the_solver_finds_the_turns_of_random_rules():
    found = []
    for seed in range(8):
        rules = rules_of(rulespec.loads(Program(random.Random(seed), 1).text))
        if invariants := witnesses.false_invariants(rules, seed, 3):
            found += obstacles(rules, invariants)
    assert set(found) == {NOT_INDUCTIVE}
    assert len(found) > 8


@pytest.mark.parametrize("name", ["breakthrough", "connect_four", "peg_solitaire", "swap_hex"])
def test_the_solver_finds_no_turn_that_the_plain_engine_lacks(name):
    rules = rules_of(load(name, **SMALL[name]))
    began, _ = random.Random(0).choice(list(witnesses.random_turns(rules, 1, 4)))
    ends = [with_turn_ends(began, step)[1][0].position for step in began.legal_steps()]
    is_other = build.negate(build.some(build.union(*map(witnesses.is_at, ends))))
    strays = build.both(witnesses.began_at(began), is_other)
    assert obstacles(rules, [witnesses.never("strays", strays, began, range(len(rules.program.moves)))]) == [""]


def test_before_turn_runs_before_the_first_turn_too():
    text = 'game "G"\nplayers red\nvar n = 0\nbefore turn: set n = n + 1\nmove go\nend done when turns == 6\n'
    rules = rules_of(rulespec.loads(text + "invariant ahead: n > 0\ninvariant far_ahead: n > 1"))
    assert obstacles(rules, rules.program.invariants) == ["", NOT_INDUCTIVE]
