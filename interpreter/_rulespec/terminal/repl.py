"""What the line REPL and the board screen share: reading a line, playing its steps, and reloading the rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from _rulespec.model.notation import step_reader
from _rulespec.model.step import Move
from _rulespec.players.seats import ForfeitError
from _rulespec.render import palette
from _rulespec.session import changes, saves
from _rulespec.session.computers import Computers, Stop
from _rulespec.session.session import Session
from _rulespec.session.watching import Watcher
from _rulespec.terminal import commands, status
from rulespec.diagnostics import closest, counted
from rulespec.errors import IllegalMoveError, PlayError, RulesError, RulespecError, UnreadableMoveError
from rulespec.program.components import CURRENT_MOVE

T = TypeVar("T")


class Repl(ABC):
    """`failure` is why the game cannot go on from the present state: an error in the rules, or a forfeit."""

    keys: tuple[str, ...] = ()

    def __init__(
        self, session: Session, referee: bool = False, replaying: bool = False, computers: Computers | None = None
    ) -> None:
        self.computers = computers or Computers()
        self.session, self.referee, self.replaying = session, referee, replaying
        self.commands = commands.FOR_REPLAY if replaying else commands.FOR_PLAY
        self.watcher = Watcher(session.game)
        self.failure: RulespecError | None = None
        self.is_done = False
        self.unfinished: Path | None = None
        self._reload_error = ""

    @abstractmethod
    def say(self, text: str, style: str = "") -> None: ...

    @abstractmethod
    def show(self, stages: list[changes.Stage]) -> None:
        """The game has moved on, by way of those stages."""

    @abstractmethod
    def light(self, cells: set[int]) -> None:
        """Shows the board, with those cells standing out."""

    @abstractmethod
    def work(self, label: str, job: Callable[[Stop], T], then: Callable[[T], None]) -> None:
        """Something slow, which gives up when told to stop."""

    @abstractmethod
    def lend_terminal(self, job: Callable[[], None]) -> None: ...

    def enter(self, line: str) -> None:
        """A command or a move. A legal move comes first, so `/` before a command's name insists on the command."""
        line = line.strip().lstrip("\ufeff") or ("next" if self.replaying else "")
        name, _, argument = line.removeprefix("/").partition(" ")
        command = self.commands.get(commands.ALIASES.get(name.lower(), name.lower()))
        if command and (line.startswith("/") or not self._is_step(line)):
            self.attempt(lambda: command.run(self, argument.strip()))
        elif line and not line.startswith("#"):
            self.attempt(lambda: self._play_text(line))

    def attempt(self, action: Callable[[], object]) -> None:
        """Whatever goes wrong is told, and the game goes on."""
        try:
            action()
        except RulespecError as error:
            self.failure = error if isinstance(error, PlayError | ForfeitError) else self.failure
            self.say(str(error) if isinstance(error, RulesError) else f"error: {error}")
        except OSError as error:
            self.say(f"error: {error.strerror}" + (f": {error.filename}" if error.filename else ""))
        while self.session.notes:
            self.say(self.session.notes.pop(0))

    def legal_moves(self) -> list[Move]:
        """Those that the person at the keyboard can play now."""
        session = self.session
        if self.replaying or session.seat_of(session.state.player) != saves.HUMAN:
            return []
        try:
            return session.state.moves()
        except RulesError:
            return []

    def _is_step(self, text: str) -> bool:
        return bool(self.legal_moves()) and any(
            not rest for _, rest in step_reader.first_steps(self.session.state, text)
        )

    def _play_text(self, text: str) -> None:
        session = self.session
        guess = closest(text.split()[0].removeprefix("/"), self.commands)
        advice = f"did you mean `{guess}`?" if guess else "`help` lists them"
        if self.replaying or text.startswith("/"):
            raise commands.CommandError(f"there is no such command here; {advice}")
        player = session.state.player
        if player and session.seat_of(player) != saves.HUMAN:
            raise IllegalMoveError(f"it is {player}'s turn, and the computer plays {player}")
        try:
            moves, rest = session.read(text)
        except UnreadableMoveError as error:
            raise commands.CommandError(f"there is no such move or command; {advice}") if guess else error from None
        for move in moves:
            self.play(move)
        if rest and (session.state.player != player or session.state._data[CURRENT_MOVE] < 0):
            raise IllegalMoveError(f"`{moves[-1]}` ended the turn, so `{rest}` was not played")
        if rest:
            self._play_text(rest)

    def play(self, move: Move, by_hand: bool = True) -> None:
        session = self.session
        player = session.state.player
        session.play(move, by_hand)
        if not by_hand and session.seat_of(player) == saves.HUMAN:
            self.say(f"{player} has no choice but to {move.name.replace('_', ' ')}.")
        self.stepped()

    def stepped(self) -> None:
        """Shows the step that led to the present state."""
        session, last = self.session, self.session.index - 1
        has_story = len(status.said(session, session.index)) > 1
        self.moved(changes.stages_of(session.states[last], session.moves[last], session.viewer) if has_story else [])

    def moved(self, stages: list[changes.Stage] | None = None) -> None:
        self.failure = None
        self.show(stages or [])
        self.session.state.moves()

    def begin(self, session: Session) -> None:
        self.session, self.watcher = session, Watcher(session.game)
        self.moved()

    @property
    def goes_on_alone(self) -> bool:
        try:
            return not (self.replaying or self.failure or self.is_done) and self.session.goes_on_alone
        except RulesError:
            return False

    def offer_unfinished(self) -> str:
        """Words that offer the last unfinished game of these rules, if there is one."""
        is_fresh = not self.replaying and not self.session.index and saves.HUMAN in self.session.seats
        for path in saves.unfinished_games(self.session.game) if is_fresh else []:
            try:
                description = saves.describe_unfinished(path)
            except (RulespecError, OSError):
                continue
            self.unfinished = path
            return f"You have an unfinished game ({description}). Type `resume` to go on with it."
        return ""

    def reload_if_saved(self) -> None:
        if self.watcher.has_news():
            self.attempt(self._reload)

    def _reload(self) -> None:
        session = self.session
        try:
            game = self.watcher.reload(session.game)
            if game == session.game and not self._reload_error:
                return
            session.change_rules(game)
        except RulespecError as error:
            text = str(error) if isinstance(error, RulesError) else f"error: {error}"
            if text != self._reload_error:
                self.announce(f"{text}\nThe old rules stay in force until the file is mended.")
            self._reload_error = text
            return
        self._reload_error = ""
        replayed = f"; replayed {counted(session.index, 'step')}" if session.index and not session.notes else ""
        self.announce(f"Reloaded {game.title}{replayed}.", palette.RIGHT)
        for warning in game.warnings:
            self.say(str(warning))
        self.moved()

    def say_to_copy(self, text: str) -> None:
        self.say(text)

    def announce(self, text: str, style: str = "") -> None:
        """News that no typed line asked for, and that makes older news stale."""
        self.say(text, style)
