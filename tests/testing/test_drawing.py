import itertools
import os
import random
from collections import Counter
from functools import cache

import pytest

from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Position
from _rulespec.model.rules import load_rules
from _rulespec.model.tables import arranged, table_of
from _rulespec.testing.drawing.edits import Editor
from _rulespec.testing.drawing.picks import LARGE, seek
from _rulespec.testing.drawing.positions import position_from, shifted
from _rulespec.testing.drawing.steps import MOST_PICKS, Course, next_step
from _rulespec.testing.drawing.survey import Survey


@cache
def survey_of(name):
    return Survey(load_rules(name))


def at_random(seed):
    chance = random.Random(seed)
    return lambda count, least=0: chance.randrange(least, count)


def simplest(count, least=0):
    return least


def drawn(name, count=25):
    survey, pick = survey_of(name), at_random(0)
    return [position_from(pick, survey, sample) for sample in itertools.islice(itertools.cycle(survey.samples), count)]


def test_seek_shrinks_is_seeded_and_leaves_no_folder(tmp_path, monkeypatch):
    def numbers(seed):
        found = []
        seek(lambda pick: found.append(pick(LARGE)) or found[-1] >= 1000, seed, Meter(), lambda: True, 50)
        return found

    monkeypatch.chdir(tmp_path)
    assert min(number for number in numbers(1) if number >= 1000) == 1000
    assert numbers(1) == numbers(1) != numbers(2)
    assert os.listdir() == []


def test_seek_stops_when_told():
    meter, found = Meter(), []
    seek(lambda pick: found.append(pick(LARGE)), 0, meter, lambda: len(found) < 3, 50)
    assert len(found) == 3
    assert meter.spent > 0


def test_the_lowest_pick_for_a_step_means_it_whatever_else_is_legal():
    steps, lowest = ["a1", "b2", "c3", "d4"], {}
    for number in range(LARGE):
        lowest.setdefault(next_step(lambda *_, number=number: number, steps, 0, may_stop=True), number)
    assert set(lowest) == {None, *steps}
    for step, number in lowest.items():
        for others in itertools.combinations(steps, 2):
            legal = filter(None, [step, *others])
            assert next_step(lambda *_, number=number: number, legal, 0, may_stop=True) == step


def test_a_course_has_its_length_and_needs_no_more_picks_than_hypothesis_holds():
    picks = []
    course = Course(lambda count, least=0: picks.append(count) or least, 3000)
    steps = list(iter(lambda: course.step("ab"), None))
    assert (len(steps), set(steps)) == (3000, {"a", "b"})
    assert len(picks) <= MOST_PICKS + 2
    assert Course(simplest, None).step("ab") is None


@pytest.mark.parametrize("name", ["chess", "crazy_eights", "kalah"])
def test_drawn_positions_differ_and_read_back(name):
    positions = drawn(name)
    assert len(set(positions)) > 15
    for position in positions:
        again = Position.start(position.rules, position.origin.seed, position.text())
        assert (again.text(), again.over) == (position.text(), False)
        assert arranged(survey_of(name).start(position.origin.seed), table_of(position)) == position


def test_what_play_conserves_is_conserved():
    assert {position.filled.bit_count() for position in drawn("crazy_eights")} == {52}
    seeds = {sum(sum(front.attributes) for front in table_of(position).pieces.values()) for position in drawn("kalah")}
    assert seeds == {48}


def test_the_simplest_position_has_the_fewest_pieces():
    survey = survey_of("chess")
    board = position_from(simplest, survey, survey.samples[0]).text().split()[0]
    # With the kings alone, the game would be over.
    assert (board.count("K"), board.count("k"), sum(map(str.isalpha, board))) == (1, 1, 3)


@pytest.mark.parametrize("name", ["chess", "crazy_eights", "kalah"])
def test_every_edit_offered_can_change_a_table_and_keeps_the_counted_pieces(name):
    def counted(table):
        return Counter(front[:2] for front in table.pieces.values() if front[:2] in survey.counted)

    survey, pick = survey_of(name), at_random(0)
    sample = survey.samples[len(survey.samples) // 2]
    for edit in set(Editor(pick, survey, sample).edits()):
        tables = [edit(sample.table, what, what * 37) for what in range(30)]
        assert any(table != sample.table for table in tables), edit
        assert all(counted(table) == counted(sample.table) for table in tables), edit


def test_a_turn_is_shifted_only_to_where_it_can_be_played():
    survey, pick = survey_of("chess"), at_random(0)
    turns = survey.telling_turns()
    moved = [sample for turn in turns * 3 if (sample := shifted(pick, survey, turn)) != turn]
    assert moved
    for sample in moved:
        steps = survey.valid(sample.table, sample.last_mover).offered().values()
        assert sample.steps[0] in [(step.name, step.cells) for step in steps]
