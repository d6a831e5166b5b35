"""What the line REPL and the board screen share: playing steps, telling of errors, and reloading the rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from _rulespec.model import Step
from _rulespec.model.observation import WATCHER
from _rulespec.players.seats import ForfeitError
from _rulespec.render import palette
from _rulespec.render.styled.lines import safe
from _rulespec.session import changes, saves
from _rulespec.session.computers import Computers, Stop
from _rulespec.session.session import Session
from rulespec.diagnostics import counted
from rulespec.errors import PlayError, RulesError, RulespecError, message_of

T = TypeVar("T")


class Repl(ABC):
    """A session at a terminal. `failure` is why the game cannot go on: an error in the rules, or a forfeit."""

    keys: tuple[str, ...] = ()

    def __init__(self, session: Session, replaying: bool = False, computers: Computers | None = None) -> None:
        self.computers = computers or Computers()
        self.session, self.replaying = session, replaying
        self._earlier: list[Session] = []
        self.failure: RulespecError | None = None
        self.is_done = False
        self.unfinished: Path | None = None
        self._last_viewer: str | None = None
        self._reload_error = ""
        if remark := not replaying and self.computers.remark(session):
            session.notes.append(f"{remark[0].upper()}{remark[1:]}.")

    @abstractmethod
    def say(self, text: str, style: str = "") -> None: ...

    @abstractmethod
    def show(self, stages: list[changes.Stage]) -> None:
        """Shows that the game has moved on, by way of those stages."""

    @abstractmethod
    def light(self, cells: set[int]) -> None:
        """Shows the board, with those cells standing out."""

    @abstractmethod
    def work(self, label: str, job: Callable[[Stop], T], then: Callable[[T], None]) -> None:
        """Runs something slow, which gives up when told to stop."""

    @abstractmethod
    def lend_terminal(self, job: Callable[[], None]) -> None: ...

    def attempt(self, action: Callable[[], object]) -> None:
        """Does something. Whatever goes wrong is told, and the game goes on."""
        try:
            action()
        except RulespecError as raised:
            error = self.session.discreet(raised)
            self.failure = error if isinstance(error, PlayError | ForfeitError) else self.failure
            self.say(message_of(error))
        except OSError as error:
            self.say(f"error: {error.strerror}" + (f": {error.filename}" if error.filename else ""))
        while self.session.notes:
            self.say(self.session.notes.pop(0))

    @property
    def is_handing_over(self) -> bool:
        return self.session.needs_hand_over(self._last_viewer)

    @property
    def listener(self) -> str:
        """The viewer whose knowledge may be on the screen: nobody's own, until the keyboard has changed hands."""
        return WATCHER if self.is_handing_over else self.session.listener

    def prompt(self) -> str:
        return safe(f"{'' if self.replaying else self.session.position.player or ''}> ")

    def legal_steps(self) -> list[Step]:
        """Lists the steps that the person at the keyboard can play now."""
        return [] if self.replaying else self.session.legal_steps()

    def play(self, step: Step, by_hand: bool = True) -> None:
        session = self.session
        player = session.position.player
        session.play(step, by_hand)
        if not by_hand and session.seat_of(player) == saves.HUMAN:
            self.say(f"{player} has no choice but to {step.name.replace('_', ' ')}.")
        self.stepped()

    def stepped(self) -> None:
        """Shows the step that led to the present position."""
        session, last = self.session, self.session.index - 1
        has_story = len(session.observation().said) > 1
        self.moved(changes.stages_of(session.positions[last], session.steps[last], session.viewer) if has_story else [])

    def moved(self, stages: list[changes.Stage] | None = None) -> None:
        self.failure = None
        self.show(stages or [])
        self.session.position.legal_steps()

    def begin(self, session: Session) -> None:
        """Turns to another game. The one that is left is what `resume` comes back to."""
        self.unfinished = (self.session.autosave and self.session.autosave.unfinished) or self.unfinished
        self._earlier += [self.session]
        for earlier in self._earlier:
            session.recall(earlier)
        self.session = session
        self.moved()

    @property
    def goes_on_alone(self) -> bool:
        try:
            return not (self.replaying or self.failure or self.is_done) and self.session.goes_on_alone
        except RulesError:
            return False

    def offer_unfinished(self) -> str:
        """Gives words that offer the last unfinished game of these rules, if there is one."""
        is_fresh = not self.replaying and not self.session.index and saves.HUMAN in self.session.seats
        for path in saves.unfinished_games(self.session.rules) if is_fresh else []:
            try:
                description = saves.describe_unfinished(path)
            except (RulespecError, OSError):
                continue
            self.unfinished = path
            return f"You have an unfinished game ({description}). Type `resume` to go on with it."
        return ""

    def reload_if_saved(self) -> None:
        if self.session.watcher.has_news():
            self.attempt(self._reload)

    def _reload(self) -> None:
        session = self.session
        try:
            rules = session.watcher.reload(session.rules, session.rules.chosen)
            if rules == session.rules and not self._reload_error:
                return
            session.change_rules(rules)
        except RulespecError as error:
            text = message_of(session.discreet(error))
            if text != self._reload_error:
                self.announce(f"{text}\nThe old rules stay in force until the file is mended.")
            self._reload_error = text
            return
        self._reload_error = ""
        replayed = f"; replayed {counted(session.index, 'step')}" if session.index and not session.notes else ""
        self.announce(f"Reloaded {rules.title}{replayed}.", palette.RIGHT)
        for warning in rules.program.warnings:
            self.say(str(warning))
        self.moved()

    def say_to_copy(self, text: str) -> None:
        self.say(text)

    def announce(self, text: str, style: str = "") -> None:
        """Tells news that no typed line asked for, and that makes older news stale."""
        self.say(text, style)
