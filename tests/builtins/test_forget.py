"""`forget`: what the players no longer know, and what they may then imagine."""

import itertools
import random

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples
from tests.builtins.test_rules import FOLDER
from tests.engines.native.lockstep import check_playouts, in_lockstep
from tests.model.test_secrets import MIX, ROW, imagined, table, unknown, values
from tests.tiny import after, tiny

TWO_POOLS = MIX + "hide rows(2)\nshuffle rows(2)\n"


def memory():
    return rulespec.load(FOLDER / "memory.game")


@pytest.mark.parametrize(
    ("body", "red", "blue"),
    [
        ("forget board", "", ""),
        ("hide {a1, b1}\nforget board", "a1 b1", "a1 b1"),
        ("hide board\nforget {a1, c3}", "a1", "a1"),
        ("hide board\nforget c3\nplace stone at c3\nhide c3", "", ""),
        (MIX + "show board to blue\nforget b1", "a1 b1 c1", "b1"),
        (MIX + "reveal a1\nforget board\nhide a1", "b1 c1", "b1 c1"),
        (MIX + "reveal a1\nhide a1\nforget a1", "a1 b1 c1", "a1 b1 c1"),
    ],
)
def test_everybody_forgets_the_face_down_pieces_and_no_others(body, red, blue):
    state = table(body)
    assert (unknown(state.view("red")), unknown(state.view("blue"))) == (red, blue)


def test_nothing_moves_and_no_chance_is_used():
    assert values(table("hide board\nforget board"), ROW) == (1, 2, 3)
    roll = "roll r in 1..1000\nset n = r"
    assert table(f"hide board\nforget board\n{roll}").variables == table(roll).variables


def test_the_forgotten_pieces_form_a_pool():
    view = table("hide board\nforget rows(1)").view("red")
    assert imagined(view, (*ROW, "a2")) == {(*order, 4) for order in itertools.permutations((1, 2, 3))}


def test_a_piece_that_was_only_shown_stays_in_its_own_pool():
    view = table(TWO_POOLS + "show a1 to red\nforget a1").view("red")
    assert imagined(view, ("a1",)) == {(1,), (2,), (3,)}


def test_a_piece_that_has_been_face_up_joins_the_unseen_pieces_round_it():
    body = "move a2 -> hand(red)\nmove b2 -> hand(red)\nmove c2 -> hand(blue)\nhide hand(red) | hand(blue)\n"
    body += MIX + "shuffle hand(red)\nshuffle hand(blue)\nfor c in {a1} | first(hand(red)):\n"
    view = table(body + "    reveal c\n    hide c\n    forget c").view("red")
    assert imagined(view, ("a1",)) == {(1,), (2,), (3,)}
    assert imagined(view, ("red.hand1",)) == {(4,), (5,)}
    assert imagined(view, ("blue.hand1",)) == {(6,)}


def test_in_memory_a_missed_pair_may_be_any_cards():
    game = memory()
    missed = [state for seed in range(12) if (state := game.start(seed).play("a1").play("b1")).piece_at("a1")]
    assert len({state.view("ann").text() for state in missed}) == 1 < len(missed)
    samples = [missed[0].view("ann").sample(seed) for seed in range(50)]
    assert {sample.piece_at("a1").attributes["face"] for sample in samples} == {1, 2, 3}


def test_both_engines_play_memory_alike():
    assert check_playouts(memory(), 20, 100) == 20
    chance, state = random.Random(0), in_lockstep(memory()).start(5)
    while not state.over:
        state = state.play(chance.choice(state.moves()))


@pytest.mark.parametrize(
    ("declaration", "use"),
    [
        ("var forget = 0", "set forget = forget + 1"),
        ("option forget = 1", "set n = forget"),
        ("let forget(c) = c", "hide forget(a1)"),
        ("piece forget", "place forget at a1\n    place my forget in board\n    remove forget"),
        ("piece card(forget = 0)", "place card(forget = 1) at a1\n    set a1.forget = 2"),
        ("zone forget holds 1", "place stone in forget\n    deal 1 from forget to hand\n    forget forget"),
        ("enum Way = forget, keep", "require forget != keep"),
        ("rule forget: set n = 1", "do forget"),
        ("move forget: set n = 1\nplay:\n    turn forget, go", "set n = 2"),
        ("", "let forget = a1\n    if true: remove forget\n    remove (\n        forget)"),
        ("", "for forget in board: hide forget"),
        ("let forget = me\nend over when n == 1:\n    forget wins\nend out when n == 2: forget loses", "set n = 1"),
        ("let forget = true\ninvariant fine:\n    forget\ninvariant good: forget", "set n = 1"),
    ],
)
def test_forget_is_still_a_name(declaration, use):
    assert after(f"{declaration}\nmove go:\n    {use}\n", "go").turns == 1


def test_a_player_and_a_move_may_be_called_forget():
    rules = 'move forget: next forget\nexample "again":\n    moves "forget"\n    expect me == forget\n'
    assert not list(failed_examples(rules_of(tiny(rules, "forget, other"))))
