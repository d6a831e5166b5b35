"""Whole games between computer seats."""

import functools
import random
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import attrs

from _rulespec.analysis import batches
from _rulespec.analysis.tallies import Tally
from _rulespec.engines.choice import PLAIN, STEPS_WORTH_COMPILING_FOR, EngineChoice
from _rulespec.model import Position, Rules
from _rulespec.model.playouts import played_out, retraced
from _rulespec.players.seats import ForfeitError, Seat, Strength, computer_seat
from rulespec import limits

if TYPE_CHECKING:
    from _rulespec.engines.native.playouts import Batch, Playouts

GAMES_TO_JUDGE_BY = 3


def play_on(position: Position, seats: Sequence[Seat], chance: random.Random, max_turns: int) -> tuple[Position, str]:
    """Plays a game on. Gives the last position, and why whoever is asked there forfeits, if they do."""
    turn, steps_in_turn = position.turns, 0
    while not position.over and turn < max_turns and steps_in_turn < limits.STEPS_IN_A_TURN:
        try:
            position = position.after(seats[position.asked](position, chance))
        except ForfeitError as error:
            return position, str(error)
        turn, steps_in_turn = position.turns, steps_in_turn + 1 if position.turns == turn else 0
    return position, ""


@attrs.frozen
class Simulation:
    """Numbered games. Each depends only on the seed, its own number, which engine plays it, and any clock.

    A seat is a kind of computer, or a seat that is ready. With `alternate`, they all move one place on for each game.
    """

    rules: Rules
    seats: Sequence[str | Seat]
    seed: int = 0
    max_turns: int = limits.TURNS
    strength: Strength = attrs.Factory(Strength)
    alternate: bool = False
    choice: EngineChoice = attrs.Factory(EngineChoice)

    @property
    def is_random(self) -> bool:
        return all(seat == "random" for seat in self.seats)

    def needs_processes(self, games: int) -> bool:
        """Tells whether only processes can share the work. Random play in machine code has threads of its own."""
        return not self.is_random or (self.choice.engine == "core" and self._is_long(games))

    def run(self, games: int, tally: Tally, workers: batches.Workers | None = None) -> Generator[int, None, None]:
        """Adds games to the tally as they finish, and yields how many."""
        job = self if not self.is_random or self._is_worth_compiling(games) else attrs.evolve(self, choice=PLAIN)
        pieces = job.results(games, workers)
        started = time.perf_counter()
        with closing(pieces):
            for piece in pieces:
                # The clock starts with the first game, after any compiling.
                started = time.perf_counter() - piece.seconds if piece.seconds and not tally.games else started
                tally.add_tally(piece)
                tally.seconds = time.perf_counter() - started
                yield piece.games

    def results(self, games: int, workers: batches.Workers | None) -> Generator[Tally, None, None]:
        if playouts := self._playouts() if workers is None else None:
            playouts.expect(games, is_eager=self.choice.engine == "native")
            return self._natively(playouts, games)
        return batches.results(self, games, workers)

    def prepared(self) -> Callable[[range], Tally]:
        if playouts := self._playouts():
            return functools.partial(self._in_a_worker, playouts)
        made = functools.cache(lambda kind: computer_seat(kind, self.rules, self.strength, self.choice))
        return functools.partial(self._plainly, [made(seat) if isinstance(seat, str) else seat for seat in self.seats])

    def _is_worth_compiling(self, games: int) -> bool:
        return self._is_long(games) if self.choice.engine == "auto" else self.choice.engine == "native"

    def _is_long(self, games: int) -> bool:
        wanted = STEPS_WORTH_COMPILING_FOR * GAMES_TO_JUDGE_BY // max(1, games) + 1
        for number in range(min(games, GAMES_TO_JUDGE_BY)):
            # A turn is as a rule a step at least, so the start of a game may settle it.
            last, steps = played_out(*self._begun(number), min(wanted, self.max_turns))
            if steps < wanted < self.max_turns and not last.over:
                steps = played_out(*self._begun(number), self.max_turns)[1]
            if (wanted := wanted - max(1, steps)) <= 0:
                return True
        return False

    def _playouts(self) -> "Playouts | None":
        def compile() -> "Playouts":
            from _rulespec.engines.native.playouts import Playouts

            return Playouts(self.rules.program, self.seed, self.max_turns)

        return self.choice.compiled(compile) if self.is_random else None

    def _begun(self, number: int) -> tuple[Position, random.Random]:
        chance = random.Random(f"{self.seed} {number}")
        return Position.start(self.rules, chance.getrandbits(32)), chance

    def _plain_game(self, seats: Sequence[Seat], number: int) -> tuple[Position, str]:
        start, chance = self._begun(number)
        if self.is_random:
            return played_out(start, chance, self.max_turns)[0], ""
        return play_on(start, seats, chance, self.max_turns)

    def _plainly(self, seats: Sequence[Seat], numbers: range) -> Tally:
        tally, started = Tally.of(self.rules), time.perf_counter()
        for number in numbers:
            order = [(place + (number if self.alternate else 0)) % len(seats) for place in range(len(seats))]
            last, forfeit = self._plain_game([seats[index] for index in order], number)
            tally.add(last, order, forfeit)
        tally.engine = "native" if any(getattr(seat, "engine", "") == "native" for seat in seats) else "core"
        tally.seconds = time.perf_counter() - started
        return tally

    def _in_a_worker(self, playouts: "Playouts", numbers: range) -> Tally:
        # It is not told how long the run is, so it expects as many games again as have been handed out.
        playouts.expect(numbers.start)
        return self._completed(playouts, playouts.batch(numbers))

    def _natively(self, playouts: "Playouts", games: int) -> Generator[Tally, None, None]:
        with closing(playouts.batches(range(games), self.choice.jobs)) as pieces:
            for batch in pieces:
                yield self._completed(playouts, batch)

    def _completed(self, playouts: "Playouts", batch: "Batch") -> Tally:
        tally = attrs.evolve(Tally.of(self.rules), engine="native")
        tally.add_batch(batch)
        for number in batch.left:
            *_, position = retraced(self.rules, playouts, number)
            chance = random.Random(f"{self.seed} {number}")
            tally.add(played_out(position, chance, self.max_turns)[0])
        return tally
