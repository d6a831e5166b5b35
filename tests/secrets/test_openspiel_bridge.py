"""`rulespec.openspiel`, through OpenSpiel's own interface and checks."""

import random
from collections import Counter

import pytest

import rulespec
from tests.games.library import NAMES, load
from tests.tiny import tiny

pyspiel = pytest.importorskip("pyspiel")


def decisions(state, probability=1.0):
    """Yields the first states that are no chance nodes, each with its probability."""
    if not state.is_chance_node():
        yield state, probability
        return
    for action, share in state.chance_outcomes():
        yield from decisions(state.child(action), probability * share)


def played(state, *steps):
    for step in steps:
        state = state.child({state.action_to_string(action): action for action in state.legal_actions()}[step])
    return state


def kuhn_deals():
    start = rulespec.openspiel(load("kuhn_poker")).new_initial_state()
    return [state for state, _ in decisions(start)]


def cards(state):
    return "".join(state.state.piece_at(f"{player}.hand1").shown for player in state.state.game.players)


@pytest.mark.parametrize("name", ["tic_tac_toe", "leduc_poker", "phantom_tic_tac_toe", "rock_paper_scissors"])
def test_a_decision_holds_our_state_and_its_actions_are_our_steps(name):
    game, chance = load(name), random.Random(0)
    state = rulespec.openspiel(game).new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            assert state.state is None
        else:
            assert isinstance(state.state, rulespec.State)
            assert game.players[state.current_player()] == state.state.player
            assert sorted(map(state.action_to_string, state.legal_actions())) == sorted(map(str, state.state.moves()))
        state.apply_action(chance.choice(state.legal_actions()))
    assert state.state.over
    assert state.returns() == [state.state.payoffs[player] for player in game.players]


def test_a_shuffle_deals_every_hand_equally_often():
    shares = Counter()
    for state, probability in decisions(rulespec.openspiel(load("kuhn_poker")).new_initial_state()):
        shares[cards(state)] += probability
    assert dict(shares) == pytest.approx(dict.fromkeys(["JQ", "JK", "QJ", "QK", "KJ", "KQ"], 1 / 6))


def test_each_roll_is_a_chance_node():
    game = tiny("move go:\n    roll a in 1..3\n    roll b in 1..3\n    set n = a + b\nend done when turns == 2: draw")
    rolling = played(rulespec.openspiel(game).new_initial_state(), "go")
    assert [share for _, share in rolling.chance_outcomes()] == pytest.approx([1 / 3] * 3)
    sums = Counter(state.state.variables["n"] for state, _ in decisions(rolling))
    assert sums == {2: 1, 3: 2, 4: 3, 5: 2, 6: 1}


@pytest.mark.parametrize("seat", [0, 1])
def test_an_information_state_holds_ones_own_card_and_the_bets_and_no_more(seat):
    known = {
        (cards(deal)[seat], steps, played(deal, *steps).information_state_string(seat))
        for deal in kuhn_deals()
        for steps in [(), ("check",), ("bet",)]
    }
    assert len(known) == len({text for _, _, text in known}) == 3 * 3


def test_a_turn_taken_together_is_secret_choices_in_turn():
    game = rulespec.openspiel(load("rock_paper_scissors"))
    assert game.get_type().dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
    start = game.new_initial_state()
    thrown = [start.child(action) for action in start.legal_actions()]
    assert [state.current_player() for state in thrown] == [1, 1, 1]
    assert [len({state.information_state_string(seat) for state in thrown}) for seat in (0, 1)] == [3, 1]


def test_returns_are_the_payoffs():
    deal = next(state for state in kuhn_deals() if cards(state) == "JK")
    assert played(deal, "bet", "call").returns() == [-2, 2]
    assert played(deal, "bet", "fold").returns() == [1, -1]
    game = deal.get_game()
    assert (game.min_utility(), game.max_utility()) == (-2, 2)
    assert game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM


def test_a_game_that_is_cut_off_pays_all_alike():
    state = played(rulespec.openspiel(load("tic_tac_toe"), max_steps=2).new_initial_state(), "a1")
    assert not state.is_terminal()
    state = played(state, "b2")
    assert (state.is_terminal(), state.returns()) == (True, [0, 0])


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_openspiel_accepts_every_game(name, monkeypatch):
    # Judging the payoffs from thousands of random steps would take most of the time.
    monkeypatch.setattr("_rulespec.bridges.openspiel.utilities.MOST_STEPS", 40)
    monkeypatch.setattr("_rulespec.bridges.openspiel.utilities.LONGEST_GAME", 20)
    pyspiel.random_sim_test(rulespec.openspiel(load(name), max_steps=12), num_sims=1, serialize=True, verbose=False)
