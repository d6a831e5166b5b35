"""Crazy eights in lockstep with OpenSpiel, as far as the two sets of house rules agree.

OpenSpiel lets a player draw who could play, will not start the pile with an eight, and scores a blocked game by card
values. So the cards that may be played are compared at every step, and the winner when somebody goes out.
"""

import random

import pytest

from tests.games.library import load

pyspiel = pytest.importorskip("pyspiel")


def cards_in(state, zone):
    pieces = (state.piece_at(f"{zone}{slot}") for slot in range(1, 53))
    return [piece.shown for piece in pieces if piece]


def actions_of(theirs):
    """By our text: "Play H7" and "Deal H7" are 7h, and "Nominate suit H" is h."""
    words = {theirs.action_to_string(action).split()[-1]: action for action in theirs.legal_actions()}
    return {word[1] + word[0].lower() if len(word) == 2 else word.lower(): action for word, action in words.items()}


def dealt_like(ours):
    players = ours.game.players
    theirs = pyspiel.load_game(f"crazy_eights(players={len(players)},max_draw_cards=52,max_turns=1000)")
    theirs = theirs.new_initial_state()
    theirs.apply_action(theirs.legal_actions()[-1])  # The last player deals.
    rounds = zip(*(cards_in(ours, f"{player}.hand") for player in players), strict=True)
    for card in [*(card for cards in rounds for card in cards), *cards_in(ours, "pile")]:
        theirs.apply_action(actions_of(theirs)[card])
    return theirs


@pytest.mark.parametrize("table", [2, 3, 4])
def test_lockstep(table):
    went_out = 0
    for seed in range(20):
        chance, ours = random.Random(seed), load("crazy_eights", table=table).start(seed)
        if cards_in(ours, "pile")[0].startswith("8"):
            continue
        theirs = dealt_like(ours)
        while not ours.over:
            actions = actions_of(theirs)
            assert ours.player == ours.game.players[theirs.current_player()], ours.steps
            legal = sorted(map(str, ours.moves()))
            assert legal == sorted(actions.keys() - {"draw", "pass"} or actions), ours.steps
            step = chance.choice(legal)
            theirs.apply_action(actions[step])
            if step == "draw":
                theirs.apply_action(actions_of(theirs)[cards_in(ours, "stock")[-1]])
            ours = ours.play(step)
        if ours.ending == "went_out":
            went_out += 1
            assert theirs.is_terminal()
            assert [payoff == 0 for payoff in theirs.returns()] == [each == "win" for each in ours.results.values()]
    assert went_out >= 10
