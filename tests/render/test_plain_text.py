import rulespec
from _rulespec.api.game import position_of
from _rulespec.model.observation import observed_by
from _rulespec.model.scene import referee_scene, scene_of
from _rulespec.render.plain_text import PAGE_WIDTH, draw, side_by_side
from _rulespec.render.svg import picture


def drawn(rules):
    game = rulespec.loads(f'game "G"\nplayers red, blue\nmove pass\n{rules}')
    return draw(referee_scene(position_of(game.start())))


def test_a_hex_board_leans_and_a_hole_is_blank():
    lines = drawn('board hex 3 by 2 without b1\npiece stone letters "xo"\nsetup: place blue stone at c2')
    assert lines == ["  2 . . o", " 1 .   .", "  a b c", "red to play"]


def test_zones_vars_owners_and_hidden_pieces():
    rules = "piece card(rank = 1)\nzone hand holds 9 per player\nvar coins per player = 2\n"
    lines = drawn(rules + "setup:\n    place red card(rank = 3) at hand2\n    hide hand")
    assert lines == ["red.hand: . [red:card(3)]", "blue.hand: .", "coins: red 2, blue 2", "red to play"]


def test_long_pieces_on_a_wide_board_become_footnotes():
    lines = drawn('board 9 by 1\nneutral piece tile shown "a rather long name"\nsetup: place tile at board')
    assert (lines[0], lines[2]) == ("1 " + "  ".join(["*1"] * 9), "*1 is a_rather_long_name")


def test_panels_stack_when_the_page_is_too_narrow():
    assert side_by_side([("a", ["猫"]), ("b", ["1", "2"])]) == ["a     b", "猫    1", "      2"]
    assert side_by_side([("a", ["x" * PAGE_WIDTH]), ("b", [])]) == ["a", "x" * PAGE_WIDTH, "", "b"]


def test_a_partly_known_piece_and_a_secret_var():
    rules = "board 2 by 1\nneutral piece card(rank = 1, suit = 2)\nsecret var code = 5\nsetup:\n"
    rules += "    place card(rank = 7) at board face down\n    show a1.rank to red"
    start = position_of(rulespec.loads(f'game "G"\nplayers red, blue\nmove pass\n{rules}').start())
    own, other = (scene_of(observed_by(start, player)) for player in ("red", "blue"))
    assert (draw(own)[0], draw(other)[0], draw(own)[2]) == ("1 [?7]  [?]", "1 [?]  [?]", "code: ?")
    assert ">?7<" in picture(own) and ">?7<" not in picture(other)
    assert own.panels[""] == ("Code: ?",)
