"""What a learner is told of states and steps, on either engine."""

from collections import Counter

import pytest

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.native.simulator import NativeSimulator
from _rulespec.engines.plain.simulator import PlainSimulator
from _rulespec.engines.simulator import CELL_BITS, IS_FORCED, MARKS, SORT_AT, TAKES
from _rulespec.players.learning.survey import survey
from tests.games.library import SWEPT, load
from tests.strategies import random_play

ENGINES = pytest.mark.parametrize("engine", [PlainSimulator, NativeSimulator])


def at(state, engine):
    simulator = engine(rules_of(state.game).program)
    simulator.begin(position_of(state).data, 0)
    return simulator


def readings(simulator, seat):
    assert simulator.read(0, seat) >= 0
    return simulator.readings[seat * simulator.sites.count :][: simulator.sites.count].tolist()


def gists(simulator):
    return Counter(simulator.gist(0, step) for step in simulator.steps[: simulator.list_steps(0, 0)].tolist())


@ENGINES
def test_it_counts_pieces_and_turns(engine):
    simulator = at(load("expansao").start().play("b7"), engine)
    assert [simulator.pieces(0, 0), simulator.pieces(0, 1), simulator.turns(0)] == [3, 2, 1]


@ENGINES
def test_the_same_seed_deals_and_plays_out_alike(engine):
    simulator = at(load("pocket_cats").start().play("crooks").play("gourmets"), engine)

    def played_out(seed):
        simulator.reseed(seed)
        simulator.copy(1, 0)
        simulator.imagine(1, 0)
        simulator.play_out(1, 3)
        return simulator.data(1)

    assert played_out(1) != played_out(2)
    assert played_out(1) == played_out(1)


@pytest.mark.parametrize("name", SWEPT)
def test_both_engines_tell_the_same(name):
    states = [state for state in random_play(load(name), 3, 12)[::4] if not state.over]
    plain, native = at(states[0], PlainSimulator), at(states[0], NativeSimulator)
    for state in states:
        for simulator in (plain, native):
            simulator.begin(position_of(state).data, 0)
        for seat in range(len(state.game.players)):
            assert readings(native, seat) == readings(plain, seat)
        # Of very many steps with no chain, a few may get each other's gists.
        assert (gists(plain) - gists(native)).total() <= len(state.moves()) // 20


@ENGINES
def test_readings_are_those_that_stored_weights_go_by(engine):
    simulator = at(load("draughts").position("8/8/8/8/8/8/1w1W4/b1B5 black"), engine)
    assert simulator.sites.names == ["stage", "seat", "asked", "move", "pieces 0", "pieces 1"]
    black, white = readings(simulator, 0), readings(simulator, 1)
    assert (black[:12], black[64:]) == ([1, 0, 3, 0, 0, 0, 0, 0, 0, 2, 0, 4], [4, 0, 0, 0, 2, 2])
    assert (white[:12], white[64:]) == ([2, 0, 4, 0, 0, 0, 0, 0, 0, 1, 0, 3], [4, 1, 1, 0, 2, 2])


@ENGINES
def test_only_what_has_changed_is_listed(engine):
    start = load("hex").start()
    simulator = at(start.play("b1"), engine)
    simulator.read(0, 0)
    simulator.begin(position_of(start.play("c1")).data, 0)
    assert simulator.changes[: simulator.read(0, 0)].tolist() == [1, 2]
    assert simulator.read(0, 0) == 0


@ENGINES
@pytest.mark.parametrize("name", ["pocket_cats", "crazy_eights"])
def test_readings_are_the_same_in_every_state_that_gives_the_same_view(engine, name):
    state = random_play(load(name), 1, 6)[-1]
    samples = [state, *(state.view(state.game.players[0]).sample(seed) for seed in range(3))]
    assert len({each.text() for each in samples}) == 4
    assert len({tuple(readings(at(each, engine), 0)) for each in samples}) == 1


@ENGINES
def test_a_gist_has_the_move_its_cells_and_whether_it_is_forced(engine):
    simulator = at(load("draughts").position("8/8/8/8/8/8/1w6/b7 black"), engine)
    assert gists(simulator) == {2 << SORT_AT | IS_FORCED | 1 << CELL_BITS | 19: 1}


@ENGINES
def test_a_gist_tells_whether_a_piece_is_taken(engine):
    simulator = at(load("breakthrough", size=5).position("5/5/1b3/w4/5 white"), engine)
    assert {gist & 0xFFFF: bool(gist & TAKES) for gist in gists(simulator)} == {11: False, 12: True}


@ENGINES
def test_room_is_that_of_the_whole_group(engine):
    simulator = at(load("go", size=5).position("5/5/5/xx3/oo3 black"), engine)
    assert [simulator.room(0, cell) for cell in (0, 1, 5, 6)] == [1, 1, 3, 3]


@ENGINES
def test_a_playout_leaves_the_trail_of_its_steps(engine):
    simulator = at(load("hex").start(), engine)
    numbers = {step % MARKS: step for step in simulator.steps[: simulator.list_steps(0, 0)]}
    simulator.copy(1, 0)
    for mark in simulator.trail[: simulator.play_out(1, 400)]:
        assert simulator.asked(0) == mark % 8
        simulator.play(0, 0, numbers[mark // 8])
    assert position_of(load("hex").start()).data != simulator.data(0) == simulator.data(1)


def test_offers_have_every_legal_step_and_playing_refuses_the_rest():
    simulator = at(load("go", size=5).position("1o3/o4/5/5/5 black"), NativeSimulator)
    legal = simulator.steps[: simulator.list_steps(0, 0)].tolist()
    offers = simulator.steps[: simulator.list_offers(0, 0)].tolist()
    assert len(offers) == len(legal) + 1
    assert [step for step in offers if simulator.play(1, 0, step) >= 0] == legal


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [("tic_tac_toe", {}, 16), ("connect_four", {}, 4), ("hex", {"size": 5}, 4), ("pig", {}, 2)],
)
def test_the_symmetries_of_board_and_seats_are_found(name, options, count):
    rules = rules_of(load(name, **options))
    assert len(survey(NativeSimulator(rules.program), rules).symmetries) == count


def test_a_rule_that_favours_a_side_of_the_board_breaks_its_symmetry():
    game = rulespec.loads('game "G" extends "tic_tac_toe"\nend corner when a1 in mine: me loses')
    found = survey(PlainSimulator(rules_of(game).program), rules_of(game)).symmetries
    assert {each.cells[0] for each in found} == {0}
    assert len(found) == 4
