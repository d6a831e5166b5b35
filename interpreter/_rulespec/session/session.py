"""A game in progress: its states, who sits where, and where in it the players stand."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from _rulespec.engines.plain.engine import Engine
from _rulespec.model.notation import step_reader
from _rulespec.model.observation import View, unseen_by
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from _rulespec.session import changes
from _rulespec.session.saves import HUMAN, SEATS, Autosave, SavedGame, outside_file, read_saved
from rulespec import limits
from rulespec.compiler import read_spec
from rulespec.diagnostics import Source, counted, shortened
from rulespec.errors import RulesError, RulespecError
from rulespec.program.components import CURRENT_MOVE
from rulespec.program.game import OptionValue
from rulespec.variants import Spec


def new_seed() -> int:
    return int.from_bytes(os.urandom(4))


def usual_seats(game: Game) -> list[str]:
    return [HUMAN] + ["ai"] * (len(game.players) - 1)


def with_known_options(spec: Spec, options: Mapping[str, OptionValue], engine: type[Engine]) -> Game:
    """Leaves out the options that the rules no longer have."""
    known = {definition.declaration.name.text for definition in spec.declared("option")}
    return Game(spec, {name: value for name, value in options.items() if name in known}, engine)


class Session:
    """`states[index]` is now, and those after it were undone. `moves[i]` leads on from `states[i]`.

    `notes` are things to tell the players, which whoever shows the game takes away.
    """

    def __init__(self, game: Game, seats: Sequence[str], seed: int, position: str | None = None) -> None:
        self.seats, self.seed, self.position = list(seats), seed, position
        self.states, self.moves, self.index = [self._start(game)], list[Move](), 0
        self.notes: list[str] = []
        self.autosave: Autosave | None = Autosave(game)
        # The whole game, while changed rules allow only a part of it. A later change may allow the rest again.
        self._stranded: Sequence[str] = ()
        self._unattended = 0
        # A computer's opening step must not push aside the unfinished game that its opponent came back for.
        self._is_worth_keeping = False

    @classmethod
    def resumed(cls, path: Path, engine: type[Engine], rules: Source | None = None) -> "Session":
        """As much of a saved game as is legal today. The file is only read."""
        saved = read_saved(path)
        record = saved.record
        game = Game(read_spec(rules or saved.rules(path)), {}, engine)
        # Only those that differ count as chosen, so that editing a default in the file still takes effect.
        chosen = {name: value for name, value in record.options.items() if game.options.get(name, value) != value}
        game = game._with(chosen)
        session = cls(game, usual_seats(game), record.seed, record.position)
        is_same = record.rules == game._program.fingerprint
        if not is_same:
            session.notes.append(f"The rules have changed since {path.name} was saved.")
        is_whole = session._follow(record.steps)
        if saved.players and len(saved.players) == len(game.players):
            session.seats = saved.players
        elif session.state.player:
            # The computer must not play on past the position that the file was written to show.
            session.seats = [HUMAN if player == session.state.player else "ai" for player in game.players]
        session.autosave = Autosave(game, replaces=path if is_same and is_whole else None)
        session._is_worth_keeping = True
        return session

    @property
    def state(self) -> State:
        return self.states[self.index]

    @property
    def game(self) -> Game:
        return self.state.game

    def seat_of(self, player: str | None) -> str | None:
        return self.seats[self.game.players.index(player)] if player else None

    @property
    def viewer(self) -> str:
        """The person who is asked, or was asked last. With no people, the first player."""
        for index in range(self.index, -1, -1) if HUMAN in self.seats else ():
            player = self.states[index].player
            if player and self.seat_of(player) == HUMAN:
                return player
        return self.game.players[self.seats.index(HUMAN) if HUMAN in self.seats else 0]

    def view(self) -> View:
        return self.state.view(self.viewer)

    def needs_hand_over(self, last_viewer: str | None) -> bool:
        """Whether the person who is asked may see something that another at the keyboard may not."""
        components = self.game._program.components
        unseen = {unseen_by(components, self.state._data, i) for i, seat in enumerate(self.seats) if seat == HUMAN}
        return len(unseen) > 1 and self.viewer != last_viewer

    @property
    def goes_on_alone(self) -> bool:
        """Whether the next step is a computer's, or a forced pass."""
        is_live = self.index == len(self.moves) and not self.state.over and self._unattended < limits.TURNS
        return is_live and (self.seat_of(self.state.player) != HUMAN or self.forced_pass(self.index) is not None)

    def forced_pass(self, index: int) -> Move | None:
        """The only legal step, if it is a whole turn with nothing to choose, and a last resort or of no effect."""
        state = self.states[index]
        moves = state.moves()
        if len(moves) != 1 or moves[0]._spelling.parts or state._data[CURRENT_MOVE] >= 0:
            return None
        if state in self.states[max(0, index - len(self.seats)) : index]:
            return None
        if any(rule.name == moves[0].name and rule.priority == "fallback" for rule in self.game._program.moves):
            return moves[0]
        view = state.view(str(state.player))
        after = changes.foresee(view, moves[0])
        return moves[0] if after and changes.pieces_in(after) == changes.pieces_in(view) else None

    def read(self, text: str) -> tuple[list[Move], str]:
        """The steps to play, and the text that can only be read after them.

        Where a step may uncover something, nothing behind it is looked at, or a refusal would be a way to peek.
        """
        program = self.game._program
        if program.chance_in_play or program.components.unseen is not None:
            beginnings = step_reader.first_steps(self.state, text)
            if beginnings and all(rest for _, rest in beginnings):
                move, rest = min(beginnings, key=lambda beginning: len(beginning[1]))
                return [move], rest
        return step_reader.read_steps(self.state, text), ""

    def play(self, move: Move, by_hand: bool = True) -> None:
        after = self.state._after(move)
        self.states[self.index + 1 :], self.moves[self.index :] = [after], [move]
        self._unattended = 0 if by_hand else self._unattended + 1
        if by_hand:
            self._stranded, self._is_worth_keeping = (), True
        self.go_to(self.index + 1)

    def go_to(self, index: int) -> None:
        self.index = index
        if self.autosave is None or (HUMAN in self.seats and not self._is_worth_keeping):
            return
        try:
            if self.state.over or not self.index:
                self.autosave.discard()
            else:
                self.autosave.keep(self.saved())
        except OSError as error:
            self.notes.append(f"This game is not being kept in {self.autosave.path.parent}: {error.strerror}.")
            self.autosave = None

    def decision(self, direction: int) -> int | None:
        """The nearest state, back or forward, in which a person has a choice; going forward, else the last."""
        for index in range(self.index + direction, len(self.moves) if direction > 0 else -1, direction):
            is_human = self.seat_of(self.states[index].player) == HUMAN
            if HUMAN not in self.seats or (is_human and not self.forced_pass(index)):
                return index
        return len(self.moves) if direction > 0 and self.index < len(self.moves) else None

    def saved(self) -> SavedGame:
        # Opening a file must never start a program, so the computer takes an outside engine's seat.
        seats = [seat if seat in SEATS else "ai" for seat in self.seats]
        return SavedGame(attrs.evolve(self.state.record(), file=outside_file(self.game)), seats)

    def change_rules(self, game: Game) -> None:
        """Plays the steps again under other rules. If those cannot even start, nothing changes."""
        steps = self._stranded or self.state.steps
        undone = [] if self._stranded else self.moves[self.index :]
        start = self._start(game)
        self.seats = (self.seats + ["ai"] * len(game.players))[: len(game.players)]
        self.states, self.moves, self.index = [start], [], 0
        if self._follow(steps):
            self._extend(map(str, undone))
            self.go_to(self.index)
        elif self.autosave:
            # The file that holds the whole game stays as it is.
            self.autosave = Autosave(game)

    def _start(self, game: Game) -> State:
        return game.start(self.seed) if self.position is None else game.position(self.position, self.seed)

    def _follow(self, steps: Sequence[str]) -> bool:
        """From the start. Returns whether all were legal."""
        error = self._extend(steps)
        self.index = len(self.moves)
        self._stranded = steps if error else ()
        if error:
            number = min(self.index, len(steps) - 1)
            reason = (
                f"makes the rules fail:\n{error}" if isinstance(error, RulesError) else f"cannot be played: {error}"
            )
            replayed = f"Replayed {number} of {counted(len(steps), 'step')}."
            self.notes.append(f"{replayed} Step {number + 1}, `{shortened(steps[number])}`, {reason}")
        return error is None

    def _extend(self, steps: Iterable[str]) -> RulespecError | None:
        try:
            for text in steps:
                exact = self.states[-1]._by_text().get(text)
                for move in [exact] if exact else step_reader.read_steps(self.states[-1], text):
                    self.states.append(self.states[-1]._after(move))
                    self.moves.append(move)
        except RulespecError as error:
            return error
        return None
