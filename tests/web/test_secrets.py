"""Whatever a page is sent would be the same if all that is hidden from it were otherwise."""

import random

import pytest

from _rulespec.model import Position
from _rulespec.model.rules import load_rules
from _rulespec.web import lobby, views
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Room, Visitor


def sent(table, seat):
    room = Room(table)
    visitor = Visitor("key", is_host=False, seat=seat, room=room)
    return views.setting_json(visitor), views.view_json(visitor, room, Pictures())


@pytest.mark.parametrize("game", ["crazy_eights", "kuhn_poker", "pocket_cats"])
def test_a_view_does_not_depend_on_hidden_pieces_or_the_seed(game):
    rules, chance, changed = load_rules(game), random.Random(1), 0
    table = lobby.new_table(rules, ["friend", "friend"], seed=3)
    session = table.session
    while not session.position.over and session.index < 14:
        true = session.positions.copy()
        for seat in (0, 1, None):
            expected = sent(table, seat)
            # A watcher knows no more than either player.
            dealt = (position.redealt(seat or 0, chance.shuffle) for position in true)
            session.positions = [Position(rules, it.data, old.chapter) for it, old in zip(dealt, true, strict=True)]
            session.seed += 1
            changed += session.positions != true
            assert sent(table, seat) == expected
            session.positions = true.copy()
        table.advance(chance.choice(session.position.legal_steps()), by_hand=True)
    assert changed
