"""The text of a new rule file."""

from _rulespec.model import Position, Rules

BLANK = """\
# Advice that you write here, above the `game` line, is shown by `help`.
game "{title}"
about "Take turns to place a stone. Three in a row wins."

players red, blue

# The length of the board's side. Try `set size=5` while you play.
option size = 4 in 3..9
board size by size
piece stone letters "xo"

# Put a stone on any empty cell.
move drop:
    choose to in empty
    place my stone at to

# Three of your stones in a line win.
end three_in_a_row when in_a_row(3, mine): me wins
# A full board is a draw.
end board_full when none(empty): draw

# `rulespec test` plays many games, and checks this after every turn.
invariant each_turn_adds_a_stone: change(count(occupied)) == 1

# While you play, `example TITLE` writes a block like this one.
example "three on a diagonal win":
    moves "a1 b1 b2 c1 c3"
    expect winner == red
"""

_VARIANT = """\
game "{title}" extends "{reference}"
about "A variant of {parent}."

# So far this plays just like its parent, which `rulespec show {name}` prints.
# Change it with `replace`, `extend` and `drop`, or add rules of your own.
# To begin, take the `# ` off a line below, edit it, and save while you play.
{ideas}
example "{first} is to move at the start":
    expect me == {first}
"""
IDEAS_OF_A_KIND = 2


def variant(title: str, parent: Rules, name: str, reference: str) -> str:
    """Writes a variant. `name` is what the user calls the parent, and `reference` how the file finds it."""
    ideas = "".join(f"\n# {idea}\n" for idea in _ideas(parent))
    first = Position.start(parent).player or parent.players[0]
    return _VARIANT.format(title=title, reference=reference, parent=parent.title, name=name, ideas=ideas, first=first)


def _ideas(parent: Rules) -> list[str]:
    """Lists replacements that change nothing until they are edited."""
    ideas = []
    for keyword in ("option", "pattern", "end", "score"):
        whole = (each for each in parent.spec.declared(keyword) if each.previous is None)
        lines = [each.declaration.span.whole_line.partition(" #")[0].strip() for each in whole]
        complete = [line for line in lines if not line.endswith(":") and _is_balanced(line)]
        ideas += [f"replace {line}" for line in complete[:IDEAS_OF_A_KIND]]
    return ideas


def _is_balanced(line: str) -> bool:
    return sum(map(line.count, "([{")) == sum(map(line.count, ")]}"))
