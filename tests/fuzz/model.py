"""A second, naive reading of steps and turns: it replays a game from its start to answer any question.

A program is made of Python functions that take a Run and the locals; programs.py writes them beside their text.
"""

import copy
from collections import Counter
from dataclasses import dataclass, field

from tests.program.test_chance import below, splitmix64

PLAYERS = ("red", "blue", "green")
BOARD = tuple(column + row for row in "123" for column in "abc")
SLOTS = ("bag1", "bag2", "bag3")
SUITS = ("clubs", "hearts", "spades")
ORDER = {name: index for names in (PLAYERS, BOARD + SLOTS, SUITS) for index, name in enumerate(names)}
TAKEN, SKIPPED, PASSED = "yes", "skip", ""
MOST_REPLAYS = 1500


def in_order(members):
    return sorted(members, key=lambda member: ORDER.get(member, member))


@dataclass
class World:
    """A piece is its kind, owner, value and whether it is face up."""

    variables: dict
    pieces: dict = field(default_factory=dict)
    mover: str = PLAYERS[0]
    log: list = field(default_factory=list)
    winners: set | None = None
    retired: frozenset = frozenset()

    def following(self, player, seats=1):
        return self.first_playing(PLAYERS[(PLAYERS.index(player) + seats) % len(PLAYERS)], seats)

    def first_playing(self, player, seats=1):
        return self.following(player, seats) if player in self.retired else player


class TooWide(Exception):
    """Replaying for every candidate would take too long."""


class Stop(Exception):
    """Why a run could go no further: it is `over`, was `refused`, or asks a `choose`, `given`, `may` or `turn`."""

    def __init__(self, run, why, player=None, options=(), starts_step=False):
        self.run, self.why, self.player, self.options, self.starts_step = run, why, player, options, starts_step


class Run:
    def __init__(self, program, world, answers):
        self.program, self.world, self.answers = program, world, list(answers)
        self.numbers = splitmix64(0)
        self.parted = True
        self.rounds = self.rounds_at_last_choice = ()
        self.move = self.next = None
        self.worth = 0
        # Whether chance or the end of a turn has come since the last answer.
        self.settled = False

    def me(self, names):
        return names.get("me") or self.world.mover

    def ask(self, why, player, options):
        if not self.answers:
            new_round = self.rounds_at_last_choice not in (None, self.rounds)
            raise Stop(self, why, player, options, self.parted or new_round)
        self.parted = self.settled = False
        # Picking the move joins its first choice, even one in a loop.
        self.rounds_at_last_choice = None if why == "turn" else self.rounds
        return self.answers.pop(0)

    def draw(self, count):
        return below(self.numbers, count)

    def round(self, body, names):
        self.rounds = (*self.rounds, object())
        body(self, names)
        self.rounds = self.rounds[:-1]

    def turn(self, moves):
        self.parted, player = True, self.world.mover
        self.move, self.next, self.worth = self.ask("turn", player, moves), None, 0
        self.program.moves[self.move](self, {"me": player})
        self.world.mover = self.world.first_playing(self.next) if self.next else self.world.following(player)
        self.move = None
        self.parted = self.settled = True
        self.try_ends(player)

    def try_ends(self, player):
        for holds, winners in self.program.ends:
            if holds(self, {"me": player}):
                self.finish(winners(self, {"me": player}))

    def scores(self):
        return {player: tuple(term(self, {"me": player}) for term in self.program.score) for player in PLAYERS}

    def finish(self, winners=None):
        if winners is None:
            scores = {player: score for player, score in self.scores().items() if player not in self.world.retired}
            best = {player for player in scores if scores[player] == max(scores.values())}
            winners = set() if len(best) == len(PLAYERS) else best
        self.world.winners = winners
        raise Stop(self, "over")

    def can_move(self, player):
        def start(run):
            run.world.mover = player
            run.move = run.ask("turn", player, ())
            self.program.moves[run.move](run, {"me": player})
            raise Stop(run, "over")

        trial = Model(self.program, self.world, start)
        return any(trial.ways([move]) for move, rank in self.program.ranks.items() if rank != "fallback")


def whole_game(run):
    run.program.setup(run, {})
    run.try_ends(run.world.following(run.world.mover, -1))
    run.program.play(run, {})
    run.finish()


class Model:
    def __init__(self, program, world, start=whole_game):
        self.program, self.world, self.start = program, world, start

    def stop(self, answers):
        self.program.replays += 1
        if self.program.replays > MOST_REPLAYS:
            raise TooWide
        world = copy.copy(self.world)
        world.variables, world.pieces, world.log = dict(world.variables), dict(world.pieces), []
        try:
            self.start(Run(self.program, world, answers))
        except Stop as stop:
            return stop

    def ways(self, answers):
        """Each legal way to finish the step that these answers have begun, as pairs of question and answer."""
        stop = self.stop(answers)
        if stop.run.settled or stop.why == "over":
            return [[]]
        if stop.why == "refused":
            return []
        if not stop.starts_step:
            return self.ways_from(stop, answers)
        if stop.run.move in self.program.planned:
            return [[] for _ in self.ways_from(stop, answers)[:1]]
        if stop.why == "may" and not self.ways([*answers, TAKEN]):
            return [[] for _ in self.ways([*answers, PASSED])[:1]]
        return [[]]

    def ways_from(self, stop, answers):
        options = stop.options
        if stop.why == "may":
            options = (TAKEN, SKIPPED) if self.ways([*answers, TAKEN]) else (PASSED,)
        return [[(stop.why, option), *rest] for option in options for rest in self.ways([*answers, option])]

    def worth(self, answers, way):
        """Of the best turn that goes on this way."""
        stop = self.stop(answers := [*answers, *(answer for _, answer in way)])
        if stop.run.settled:
            return stop.run.worth
        return max(self.worth(answers, onward) for onward in self.ways_from(stop, answers))

    def rest(self, answers):
        """The answers with every idle `may` passed over, and the stop that they then lead to."""
        while (stop := self.stop(answers)).why == "may" and not self.ways([*answers, TAKEN]):
            answers = [*answers, PASSED]
        return answers, stop

    def steps(self, answers, stop):
        """The text and the answers of each legal step."""
        ways = self.ways_from(stop, answers)
        if stop.why == "turn":
            by_rank = ([w for w in ways if self.program.ranks[w[0][1]] == rank] for rank in ("forced", "", "fallback"))
            ways = next(filter(None, by_rank), [])
        worths = [self.worth(answers, w) if (stop.run.move or w[0][1]) in self.program.planned else None for w in ways]
        best = max((worth for worth in worths if worth is not None), default=None)
        ways = [way for way, worth in zip(ways, worths, strict=True) if worth in (None, best)]
        distinct = {tuple(pair for pair in way if pair[0] != "given"): way for way in ways}
        named = [(*_name_and_text(step, stop), distinct[step]) for step in sorted(distinct, key=_place_in_the_list)]
        alike = Counter(text for _, text, _ in named)
        return [
            (f"{name}:{text}" if alike[text] > 1 else text, [*answers, *(answer for _, answer in way)])
            for name, text, way in named
        ]


def _place_in_the_list(step):
    return [answer == SKIPPED if why == "may" else ORDER.get(answer, answer) for why, answer in step]


def _name_and_text(step, stop):
    name = step[0][1] if stop.why == "turn" else None
    words = [str(answer) for why, answer in step if why != "turn" and answer != PASSED]
    words = [word for word in words[:-1] if word != TAKEN] + words[-1:]
    text = "".join(
        word + (":" if later and not (word in BOARD and later[0].isalpha()) else "")
        for word, later in zip(words, [*words[1:], ""], strict=False)
    )
    return name, text or name or TAKEN
