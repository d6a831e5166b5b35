"""Whatever a page or a screen is given would be the same if all that is hidden from it were otherwise."""

import copy
import random

import pytest

from _rulespec.model import Position
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.rules import load_rules
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.frame import draw_frame
from _rulespec.web import lobby, views
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Room, Visitor

QUICK = ["kuhn_poker", "pocket_cats", "goofspiel", "phantom_tic_tac_toe"]
SLOW = ["crazy_eights", "hearts", "battleship", "hanabi", "liars_dice", "love_letter"]


def sent(table, seat):
    room = Room(table)
    visitor = Visitor("key", is_host=False, seat=seat, room=room)
    return views.setting_json(visitor), views.view_json(visitor, room, Pictures())


def drawn(table, seat):
    session = copy.copy(table.session)
    session.seats = ["human" if other == seat else "random" for other in range(len(table.players))]
    return seat is not None and draw_frame(Screen(session), 120, 50, True).lines()


def imagined(table, seat, chance):
    """Gives the table with another game at it, which looks the same from that seat."""
    twin, rules = copy.copy(table), table.session.rules
    session = twin.session = copy.copy(table.session)
    sample = observed_by(session.position, WATCHER if seat is None else rules.players[seat]).sample(chance)
    chapters = sample.chapter.from_the_start()
    # A sample has no states from before the last moment at which nothing was hidden.
    pairs = zip(chapters, session.positions, strict=True)
    session.positions = [Position(rules, it.data, it, true.origin) if it.before else true for it, true in pairs]
    if chapters[0].data:
        session.positions[0] = Position(rules, chapters[0].data, chapters[0], session.position.origin)
    session.steps = [at.steps_by_text()[it.step] for at, it in zip(session.positions, chapters[1:], strict=False)]
    session.seed += 1
    return twin


@pytest.mark.parametrize("game", [*QUICK, *(pytest.param(game, marks=pytest.mark.slow) for game in SLOW)])
def test_a_view_does_not_depend_on_what_is_hidden_or_the_seed(game):
    rules, chance, changed = load_rules(game), random.Random(2), 0
    table = lobby.new_table(rules, ["friend"] * len(rules.players), seed=3)
    session = table.session
    while not session.position.over and session.index < (5 if game in QUICK else 12):
        table.advance(chance.choice(session.position.legal_steps()), by_hand=True)
        for seat in (*range(len(rules.players))[:2], None):
            twin = imagined(table, seat, chance)
            changed += twin.session.position.text() != session.position.text() or twin.session.steps != session.steps
            assert sent(twin, seat) == sent(table, seat)
            assert drawn(twin, seat) == drawn(table, seat)
    assert changed
