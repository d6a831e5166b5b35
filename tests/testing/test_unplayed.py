import shlex

import pytest

from _rulespec.model.rules import load_rules
from _rulespec.testing.laws.drawn_games import check_laws
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.unplayed import unplayed, unplayed_json, unplayed_text

SOLVED_BUT_LOST = """
drop end stuck
end no_hop before solved when not can_move(me): me loses
invariant solving_wins at end: peg != centre or winner == me
"""
# The test of whether the king is safe forgets the pawn that is taken en passant.
PIN = """
replace move push:
    choose from in mine & pawn
    choose to in pawn_targets(from) - edge(forward)
    require is_safe(from, to, theirs & to)
    do advance(from, to)
    set en_passant = first(between(from, to))
"""


EXCUSES = "turns > 1", "false"


def oracle_of(game):
    return Oracle(load_rules(game))


def test_a_position_is_shrunk_and_opens_as_the_warning_says(variant, run, monkeypatch):
    oracle = oracle_of(variant(SOLVED_BUT_LOST, "peg_solitaire"))
    [warning] = unplayed(oracle, 0, SECOND // 2)
    fields, paragraphs = unplayed_json(warning), unplayed_text(warning)
    assert (fields["name"], fields["position"].partition(" ")[0].count("o")) == ("solving_wins", 2)
    assert paragraphs[0][0] == "warning: the invariant `solving_wins` does not hold"
    assert oracle.editions.footprints.ends == set()
    typed = iter([*warning.steps, "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt="": next(typed))
    opened = run(*shlex.split(paragraphs[-1][-1].removeprefix("To open it: rulespec ")))
    assert (opened.status, opened.err) == (0, "")


@pytest.mark.slow
def test_a_pin_is_shown_with_the_fewest_pieces(variant):
    game = variant(PIN, "chess")
    warning = next(each for seed in range(4) for each in unplayed(oracle_of(game), seed))
    assert (warning.fault.name, warning.position.filled.bit_count(), len(warning.steps)) == (
        "never_left_in_check",
        5,
        1,
    )


def test_an_error_is_a_warning_too_and_the_same_each_time(variant):
    game = variant("var eggs = 9 in 0..900\nextend move take:\n    set eggs = eggs + 1")
    [first], [second] = (unplayed(oracle_of(game), 3, SECOND // 4) for _ in range(2))
    assert (first.fault.kind, first.position.variables["eggs"]) == ("error", 900)
    assert unplayed_json(first) == unplayed_json(second)


def test_an_invariant_of_one_state_holds_at_the_start(variant):
    counted = "var taken = 0\nextend move take:\n    set taken = taken + n\ninvariant sound: taken + left == heap"
    assert unplayed(oracle_of(variant(counted)), 0, SECOND // 4) == []


@pytest.mark.parametrize("game", ["kalah", "party_expansao", "pig"])
def test_sound_games_get_no_warning(game):
    assert unplayed(oracle_of(game), 0, SECOND // 3) == []


def test_hypothesis_shrinks_the_steps_and_the_options(variant):
    game = variant("option luck = 0 in 0..40\ninvariant apart: any(empty & {a1, c3}) or luck < 9", "tic_tac_toe")
    [node] = check_laws(oracle_of(game))
    assert (node.faults[0].name, node.depth, node.start.options) == ("apart", 2, {"luck": 9})


def test_drawn_games_reach_their_ends(variant):
    games = []
    oracle = oracle_of(variant("replace option heap = 400 in 400..400"))
    assert check_laws(oracle, 0, SECOND // 5, games.append) == []
    assert any(last.over for last in games)
    assert not all(last.over for last in games)


def test_an_invariant_about_turns_is_not_held_against_a_made_up_position(variant):
    """No pawn can take another on the first turn, but one may in a made-up position, where `turns` is 0."""
    claim = "invariant peace: change(count(theirs)) == 0 or {}"
    found = [unplayed(oracle_of(variant(claim.format(excuse), "breakthrough")), 0, SECOND // 4) for excuse in EXCUSES]
    assert [len(warnings) for warnings in found] == [0, 1]
