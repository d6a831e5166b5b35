"""The reference tables, in terms of our games."""

import math
import random
from pathlib import Path
from typing import NamedTuple

from _rulespec.analysis.tallies import Tally
from _rulespec.api.game import position_of, rules_of
from tests import outside
from tests.games.library import load, play_out
from tests.tables import rows

REFERENCE = Path(__file__).with_name("reference")
# By the reference's name. Where its program adds a rule of its own, so does the test variant named here.
GAMES = {
    "checkers": "openspiel_checkers",
    "go": "openspiel_go",
    "mancala": "kalah",
    "nine_mens_morris": "openspiel_morris",
    "pig": "openspiel_pig",
}
# No line of play in the table of counts is long enough to meet those rules, but for Go's on the small boards.
COUNTED_GAMES = {"checkers": "draughts", "mancala": "kalah", "go": "openspiel_go"}
OPTIONS = {"board_size": "size", "size": "size", "winscore": "goal", "columns": "width", "rows": "height"}


def game_of(row, names):
    settings = [setting.split("=") for setting in row["options"].split(",") if setting != "-"]
    options = {OPTIONS[name]: int(value) for name, value in settings}
    if row["game"] == "breakthrough":
        (size,) = set(options.values())
        options = {"size": size}
    return load(names.get(row["game"], row["game"]), **options)


class Count(NamedTuple):
    row: dict[str, str]
    depth: int
    nodes: int

    def start(self):
        game, position = game_of(self.row, COUNTED_GAMES), self.row["position"]
        return game.start() if position == "start" else game.position(position)

    @property
    def series(self):
        """What the rows that differ only in depth have in common."""
        parts = self.row["game"], self.row["options"], self.row["position"].split("/")[0]
        return " ".join(part for part in parts if part not in ("-", "start"))

    def __str__(self):
        return f"{self.series} depth {self.depth}"


class Sample(NamedTuple):
    row: dict[str, str]

    def play(self, games):
        game, chance = game_of(self.row, GAMES), random.Random(str(self))
        tally = Tally.of(rules_of(game))
        for _ in range(games):
            tally.add(position_of(play_out(game.start(chance.getrandbits(32)), chance)))
        return tally

    def gaps(self, tally):
        """How far each of our figures is from the reference's, in standard errors of the difference of two samples."""
        ours, theirs = tally.games, int(self.row["games"])
        counts = zip(("first_wins", "second_wins", "draws"), (*tally.wins.values(), tally.draws), strict=True)
        gaps = {}
        for name, count in counts:
            share = (count + int(self.row[name])) / (ours + theirs)
            error = math.sqrt(share * (1 - share) * (1 / ours + 1 / theirs))
            gaps[name] = (count / ours - int(self.row[name]) / theirs) / error if error else 0.0
        variance = (tally.squared_turns - tally.turns * tally.length.value) / (tally.games - 1)
        error = math.sqrt(max(0, variance) / ours + float(self.row["sd_turns"]) ** 2 / theirs)
        return gaps | {"mean_turns": (tally.length.value - float(self.row["mean_turns"])) / error}

    def __str__(self):
        return f"{self.row['game']} {self.row['options']}".removesuffix(" -")


def counts_in(table_rows):
    return [Count(row, int(row["depth"]), int(row["nodes"])) for row in table_rows]


COUNTS = counts_in(rows(REFERENCE / "classics_perft.tsv"))
ATAXX_COUNTS = counts_in(
    {"game": "ataxx", "options": "-", "position": row["fen"], **row} for row in outside.rows("ataxx_perft.tsv")
)
SAMPLES = [Sample(row) for row in rows(REFERENCE / "classics_random.tsv")]
