"""Library games as they are written without stacks, edges, maps and tables, in `../shared/workarounds`."""

import re

from tests.games.library import GAMES, ROOT

FOLDER = ROOT.parent / "shared" / "workarounds"
ABSENT = "the older versions of these games are not in ../shared/workarounds"
# Each library game with its workaround.
PAIRS = {
    **{name: name for name in ("backgammon", "blokus_duo", "cant_stop", "deckbuilder", "dots_and_boxes", "hive")},
    **{name: name for name in ("minishogi", "onitama", "quoridor", "roads", "santorini", "tak", "torus_go", "yahtzee")},
    "railways": "little_risk",
}
_NO_RULE = re.compile(
    r"^(?:example|invariant|hint|about|group|shade|fence|panel|look|names)\b.*\n(?:(?:[ )].*)?\n)*|^ *#.*\n",
    re.MULTILINE,
)


def lines_of_play(path):
    """Counts the lines that say how the game is played: no comments, looks, hint, invariants or examples."""
    return len(re.findall(r"^.*\S", _NO_RULE.sub("", path.read_text("utf-8")), re.MULTILINE))


def lengths(name):
    return lines_of_play(GAMES / f"{name}.game"), lines_of_play(FOLDER / f"{PAIRS[name]}.game")
