import pytest

from _rulespec.api.game import rules_of
from rulespec.program.slots import FACE_DOWN, FILLED
from tests.strategies import LIBRARY, library_game


@pytest.mark.parametrize("name", LIBRARY)
def test_each_slot_that_a_game_allocates_is_in_one_field(name):
    """A slot that the schema left out would be missing from observations' keys, planes and diffs."""
    rules = rules_of(library_game(name))
    described = [slot for field in rules.schema.fields for slot in field.slots]
    assert len(described) == len(set(described))
    assert set(range(FILLED, rules.components.size)) - set(described) <= {FACE_DOWN, rules.components.playout}
