"""In the games that no other program has, each player sees what the rulebook shows them and no more."""

import random
from collections import Counter

import pytest

from tests.games.library import load, play_out

RED_ARMY = "a1 a2 b1 c1 d1 d2 e1 c2 f2 f1"
BLUE_ARMY = "a6 c5 d5 b6 c6 d6 e6 a5 f5 f6"


def after(state, steps):
    for step in steps.split():
        state = state.play(step)
    return state


def first_start(game, wanted):
    return next(state for state in map(game.start, range(1000)) if wanted(state))


def knowers(state, cell):
    return {player for player in state.game.players if state.view(player).piece_at(cell).kind}


def test_mastermind_answers_as_the_code_demands():
    for seed in range(20):
        start = load("mastermind").start(seed)
        code = [start.piece_at(f"code{slot}").shown for slot in range(1, 5)]
        assert knowers(start, "code1") == set()
        guess = random.Random(seed).choices("rgbyow", k=4)
        right = sum(ours == theirs for ours, theirs in zip(code, guess, strict=True))
        shared = (Counter(code) & Counter(guess)).total()
        assert start.play("".join(guess)).piece_at("e1").attributes == {"right": right, "misplaced": shared - right}


@pytest.mark.parametrize("remembered", [False, True])
def test_memory_forgets_unless_told_not_to(remembered):
    game = load("memory", remembered=remembered)
    missed = after(first_start(game, lambda state: state.piece_at("a1") != state.piece_at("b1")), "a1 b1")
    assert knowers(missed, "a1") == {"ann", "bob"}
    assert knowers(missed.play("c1"), "a1") == ({"ann", "bob"} if remembered else set())


def test_where_a_fleet_lies_is_its_owners_secret():
    start = load("battleship", size=4).start()
    one, other = after(start, "f1-g1 a1-a2 f2-h2 b1-b3"), after(start, "i3-i4 a1-a2 f4-h4 b1-b3")
    assert one.view("blue") == other.view("blue")
    assert one.view("red") != other.view("red")


def test_stratego_shows_whose_a_piece_is_and_its_rank_only_in_a_fight():
    start = load("small_stratego").start()
    state = after(start, f"{RED_ARMY} {BLUE_ARMY}")
    backwards = " ".join(reversed(BLUE_ARMY.split()))
    assert state.view("red") == after(start, f"{RED_ARMY} {backwards}").view("red")
    bomb = state.view("red").piece_at("c5")
    assert (bomb.owner, bomb.attributes) == ("blue", {})
    assert state.play("c2c5").view("red").piece_at("c5").attributes == {"rank": "bomb"}


def test_a_hanabi_clue_shows_one_attribute():
    start = load("hanabi").start()
    colour = start.piece_at("bob.hand1").attributes["colour"]
    assert knowers(start, "bob.hand1") == {"ann"}
    assert start.play(f"bob:{colour}").view("bob").piece_at("bob.hand1").attributes == {"colour": colour}


def test_only_the_priests_player_sees_the_card():
    start = first_start(load("love_letter"), lambda state: "priest" in map(str, state.moves()))
    state = after(start, "priest cy")
    assert knowers(state, "cy.hand1") == {"ann", "cy"}
    assert [player for player in state.game.players if state.view(player).log] == ["ann"]


def test_nobody_sees_whether_a_love_letter_was_just_drawn():
    def holding(state):
        return [state.piece_at(cell).attributes["role"] for cell in ("ann.hand1", "ann.hand2", "cy.hand1")]

    game = load("love_letter")
    kept = first_start(game, lambda state: holding(state) == ["handmaid", "guard", "guard"])
    drawn = first_start(game, lambda state: holding(state) == ["guard", "handmaid", "guard"])
    assert kept.play("handmaid").view("cy") == drawn.play("handmaid").view("cy")


def test_no_thanks_hides_chips_and_scores_runs():
    for seed in range(10):
        start = load("no_thanks").start(seed)
        assert start.view("ann").variables["chips"]["bob"] != 11 == start.view("bob").variables["chips"]["bob"]
        state = play_out(start, random.Random(seed))
        for player in state.game.players:
            cards = [state.piece_at(f"{player}.taken{slot}") for slot in range(1, 25)]
            numbers = {card.attributes["number"] for card in cards if card}
            cost = sum(numbers - {number + 1 for number in numbers})
            assert state.scores[player] == (state.variables["chips"][player] - cost,)


def test_a_picnic_hand_is_known_to_those_who_have_held_it():
    state = load("picnic").start()
    assert knowers(state, "ann.hand1") == {"ann"}
    for _ in state.game.players:
        state = state.play(state.moves()[0])
    assert knowers(state, "bob.hand1") == {"ann", "bob"}


@pytest.mark.parametrize("table", [2, 3, 4, 5])
def test_the_picnic_deck_lasts(table):
    assert play_out(load("picnic", table=table).start(), random.Random(0)).turns == 3 * table * (12 - table)


def test_moles_know_each_other_and_the_loyal_cannot_tell_which_spoiled_a_job():
    def moles(state):
        return {player for player in state.game.players if state.piece_at(f"{player}.role1").shown == "mole"}

    start = first_start(load("moles"), lambda state: moles(state) == {"bob", "cy"})
    assert knowers(start, "bob.role1") == {"bob", "cy"}
    assert knowers(start, "ann.role1") == {"ann"}
    sent = after(start, "bob,cy yes yes yes yes yes")
    assert after(sent, "spoil work").view("ann") == after(sent, "work spoil").view("ann")
    assert after(sent, "spoil work").view("ann") != after(sent, "spoil spoil").view("ann")
    results = play_out(sent, random.Random(0)).results
    assert results["bob"] == results["cy"] != results["ann"] == results["di"] == results["ed"]
