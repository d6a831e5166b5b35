"""A game in progress: its positions, who sits where, and where in it the players stand."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

import attrs

from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.model.notation import step_reader
from _rulespec.model.observation import REFEREE, observed_by
from _rulespec.model.records import migrated, record_of
from _rulespec.model.rules import EngineType
from _rulespec.model.scene import Mark, Marks, figures_in
from _rulespec.session import accounts, changes, secrecy
from _rulespec.session.autosave import Autosave
from _rulespec.session.saves import HUMAN, SEATS, Pin, SavedGame, outside_file, read_saved
from _rulespec.session.watching import Watcher
from rulespec import limits
from rulespec.compiler import read_spec
from rulespec.diagnostics import Source, counted, shortened
from rulespec.errors import IllegalMoveError, PlayError, RulesError, RulespecError

# The PGN tags that tell how a game stood after its last move, in small letters.
ENDING_TAGS = {"result", "termination", "adjudicated", "winner", "loser", "finalfen", "plycount", "material"}


def new_seed(size: int = 4) -> int:
    return int.from_bytes(os.urandom(size))


def usual_seats(rules: Rules) -> list[str]:
    return [HUMAN] + ["ai"] * (len(rules.players) - 1)


class Session:
    """A game being played. `positions[index]` is now, and later ones were undone. `steps[i]` leads on from the i-th.

    `notes` are things to tell the players, which whoever shows the game takes away. A `referee` may be told secrets.
    `peeked` says that somebody learned one out of turn. An `onlooker` is the viewer whoever is asked. A game
    has no `autosave` if it is only being watched, or if whoever shows it keeps it in a way of their own.
    """

    def __init__(
        self,
        rules: Rules,
        seats: Sequence[str],
        seed: int,
        start_text: str | None = None,
        referee: bool = False,
        is_start_secret: bool = False,
        autosaves: bool = True,
    ) -> None:
        self.seats, self.seed, self.start_text, self.referee = list(seats), seed, start_text, referee
        start = self._start(rules) if is_start_secret else Position.start(rules, seed, start_text)
        self.positions, self.steps, self.index = [start], list[Step](), 0
        self.peeked = self.is_seed_shown = self._is_watched = False
        self.pins: list[Pin] = []
        self.resigned: list[str] = []
        self.onlooker: str | None = None
        self.notes: list[str] = []
        self.watcher = Watcher()
        self.watcher.watch(rules.spec.paths)
        self.autosave = Autosave(rules) if autosaves else None
        # The whole game, while changed rules allow only a part of it. A later change may allow the rest again.
        self._stranded: SavedGame | None = None
        self._why_cut = ""
        self._opened: SavedGame | None = None
        self._is_ended_by_edit = False
        self._unattended = 0
        self._last_pass: tuple[Position, Step | None] | None = None
        # A computer's opening step must not push aside the unfinished game that its opponent came back for.
        self._is_worth_keeping = False

    def _start(self, rules: Rules) -> Position:
        return (Position.start if self.referee else secrecy.discreet_start)(rules, self.seed, self.start_text)

    @classmethod
    def resumed(cls, path: Path, engine: EngineType, source: Source | None = None, referee: bool = False) -> "Session":
        """Opens as much of a saved game as is legal today. The file is only read."""
        saved = read_saved(path)
        return cls.opened(Rules(read_spec(source or saved.rules(path)), {}, engine), saved, path, referee)

    @classmethod
    def opened(
        cls, rules: Rules, saved: SavedGame, path: Path, referee: bool = False, autosaves: bool = True
    ) -> "Session":
        """Opens a saved game under these rules, with its own options."""
        record = migrated(rules, saved.record)
        # Only those that differ count as chosen, so that editing a default in the file still takes effect.
        chosen = {name: value for name, value in record.options.items() if rules.options.get(name, value) != value}
        rules = rules.with_options(chosen)
        session = cls(rules, usual_seats(rules), record.seed, record.position, referee, True, autosaves)
        return session.restored(saved, path)

    def restored(self, saved: SavedGame, path: Path) -> "Session":
        """Plays a saved game's steps from the start, and takes its seats."""
        is_same, players = saved.record.rules == self.rules.program.fingerprint, self.rules.players
        if not is_same:
            self.notes.append(f"The rules have changed since {path.name} was saved.")
        self._opened, self.peeked, self.pins = saved, saved.record.peeked, list(saved.pins)
        self.resigned = [player for player in saved.resigned if player in players]
        self.notes += [f"{player} resigned this game." for player in self.resigned]
        error = self._follow(saved)
        if saved.players and len(saved.players) == len(players):
            self.seats = saved.players
        elif self.position.player:
            # The computer must not play on past the position that the file was written to show.
            self.seats = [HUMAN if player == self.position.player else "ai" for player in players]
        if error:
            self._tell_of_cut(saved, error)
            # What the lost steps showed cannot be told without the rules that they were played under.
            self.peeked |= self.has_secrets
        self.autosave = self.autosave and Autosave(self.rules, (path, saved) if is_same and not error else None)
        self._is_worth_keeping = True
        return self

    def reseat(self, seats: list[str]) -> None:
        """Changes the seats. To take over a seat of a saved game is a look at what that player has seen."""
        old, self.seats = self.viewers, seats
        had_people = self._opened and HUMAN in (self._opened.players or ())
        if had_people and any(secrecy.sees_more(self.position, seat, old) for seat in self.viewers if seat not in old):
            self.peek()

    def rewind(self) -> None:
        """Goes to the start, to be watched. A game that is not over is seen only by the person who is asked next."""
        self.onlooker = None if self.referee or self.positions[-1].over else self.viewer
        self.autosave, self.index, self._is_watched = None, 0, True

    @property
    def position(self) -> Position:
        return self.positions[self.index]

    @property
    def line(self) -> list[Position]:
        """The positions up to now."""
        return self.positions[: self.index + 1]

    @property
    def rules(self) -> Rules:
        return self.position.rules

    def seat_of(self, player: str | None) -> str | None:
        return self.seats[self.rules.players.index(player)] if player else None

    @property
    def viewer(self) -> str:
        """The person who is asked, or was asked last. With no people, the first player."""
        if self.onlooker:
            return self.onlooker
        for index in range(self.index, -1, -1) if HUMAN in self.seats else ():
            player = self.positions[index].player
            if player and self.seat_of(player) == HUMAN:
                return player
        return self.rules.players[self.seats.index(HUMAN) if HUMAN in self.seats else 0]

    @property
    def viewers(self) -> list[int]:
        """The seats whose view is shown at some time."""
        return [index for index, seat in enumerate(self.seats) if seat == HUMAN] or [0]

    @property
    def has_secrets(self) -> bool:
        return secrecy.has_secrets(self.position, self.viewers)

    def peek(self) -> None:
        """Marks the game as peeked at, unless it is only being watched."""
        if not self._is_watched and not self.peeked:
            self.peeked = True
            self._keep()

    def recall(self, earlier: "Session") -> None:
        """Marks the game as peeked at if it is an earlier one over again, which went on to uncover something."""
        if (self.rules.name, self.seed, self.start_text) != (earlier.rules.name, earlier.seed, earlier.start_text):
            return
        viewers = earlier.viewers
        if (
            earlier.peeked
            or (earlier.is_seed_shown and self.has_secrets)
            or (self.rules.program.has_secrets and not set(viewers) <= set(self.viewers))
            or secrecy.take_back_uncovers(earlier.line, self.line, viewers)
        ):
            self.peek()

    def discreet(self, error: RulespecError) -> RulespecError:
        """Gives an error as the players may be told it. If it hangs on a secret, the game counts as peeked at."""
        if not isinstance(error, PlayError) or isinstance(error, secrecy.CensoredError):
            return error
        shared = takewhile(lambda pair: pair[0].text == pair[1], zip(self.steps, error.steps, strict=False))
        line = self.positions[: len(list(shared)) + 1]
        if not (secrecy.has_secrets(line[-1], self.viewers) or line[-1].is_together):
            return error
        told = error if self.referee else secrecy.censored(error, line, self.viewers)
        if not isinstance(told, secrecy.CensoredError) or told.is_withheld:
            self.peek()
        return told

    def observation(self) -> Observation:
        return observed_by(self.position, self.viewer)

    @property
    def listener(self) -> str:
        """The viewer to whom the steps are told. A replay in which no view is kept back tells them all."""
        is_open = self._is_watched and not self.onlooker and (self.referee or set(self.seats) == {HUMAN})
        return REFEREE if is_open else self.viewer

    def account(self, number: int, viewer: str, index: int | None = None) -> accounts.Account:
        """Gives a step, counted from 1, as the viewer knows it now or in that position."""
        line = self.positions[: (self.index if index is None else index) + 1]
        return accounts.account_of(line, self.steps, number, viewer)

    def needs_hand_over(self, last_viewer: str | None) -> bool:
        """Tells whether the person who is asked may see something that another at the keyboard may not."""
        is_open = self._is_watched and not self.onlooker
        return not is_open and len(set(map(self.position.hidden_from, self.viewers))) > 1 and self.viewer != last_viewer

    @property
    def has_rivals_at_one_keyboard(self) -> bool:
        """Whether what one person types may be a secret from another."""
        return self.rules.has_secrets and len(self.viewers) > 1

    @property
    def goes_on_alone(self) -> bool:
        """Whether the next step is a computer's, or a forced pass."""
        is_live = self.index == len(self.steps) and not self.position.over and self._unattended < limits.TURNS
        return is_live and (self.seat_of(self.position.player) != HUMAN or self.forced_pass(self.index) is not None)

    def forced_pass(self, index: int) -> Step | None:
        """Gives the only legal step, if it is a whole turn with no choice, and a last resort or of no effect."""
        position = self.positions[index]
        if self._last_pass is None or self._last_pass[0] is not position:
            self._last_pass = position, self._forced_pass(position, index)
        return self._last_pass[1]

    def _forced_pass(self, position: Position, index: int) -> Step | None:
        steps = position.legal_steps()
        if len(steps) != 1 or steps[0].parts or position.is_in_turn:
            return None
        if position in self.positions[max(0, index - len(self.seats)) : index]:
            return None
        program = self.rules.program
        is_last_resort = any(rule.name == steps[0].name and rule.priority == "fallback" for rule in program.moves)
        # To play it unasked tells everybody that there was no other step. Only an open last resort does that anyway.
        if program.keeps_secrets and (position.is_together or not is_last_resort):
            return None
        if is_last_resort:
            return steps[0]
        observation = Observation.of(position)
        after = changes.Foresight(observation).after(steps[0])
        return steps[0] if after and figures_in(after) == figures_in(observation) else None

    def legal_steps(self) -> list[Step]:
        """Lists the steps that a person can play now."""
        try:
            return self.position.legal_steps() if self.seat_of(self.position.player) == HUMAN else []
        except RulesError:
            return []

    def typed_steps(self, text: str) -> Iterator[Step]:
        """Yields the steps that a person has typed. Each must be played before the next is read.

        Where a step may uncover something, nothing behind it is looked at, or a refusal would be a way to peek.
        """
        player, program = self.position.player, self.rules.program
        if player and self.seat_of(player) != HUMAN:
            raise IllegalMoveError(f"it is {player}'s turn, and the computer plays {player}")
        has_secrets = program.chance_in_play or program.has_secrets
        while has_secrets and (firsts := step_reader.first_steps(self.position, text)) and all(r for _, r in firsts):
            step, text = min(firsts, key=lambda first: len(first[1]))
            yield step
            if self.position.player != player or not self.position.is_in_turn:
                raise IllegalMoveError(f"`{step}` ended the turn, so `{text}` was not played")
        yield from step_reader.read_steps(self.position, text)

    def play(self, step: Step, by_hand: bool = True) -> None:
        after = self.position.after(step)
        if by_hand and (self._stranded or (self.steps and not self.index and step != self.steps[0])):
            # This is another game, and the one that was kept stays on offer.
            self.autosave, self._stranded = self.autosave and Autosave(self.rules), None
        self._drop_undone()
        self.positions.append(after)
        self.steps.append(step)
        if by_hand and self.position.player in self.resigned:
            self.resigned.remove(self.position.player)
        self._unattended = 0 if by_hand else self._unattended + 1
        self._is_worth_keeping |= by_hand
        self._is_ended_by_edit = False
        self.go_to(self.index + 1)

    def _drop_undone(self) -> None:
        """Forgets the steps that were undone. Their notes move to the last step that is left."""
        del self.positions[self.index + 1 :], self.steps[self.index :]
        if not self._stranded:
            self.pins = [pin._replace(step=min(pin.step, self.index)) for pin in self.pins]

    def go_to(self, index: int) -> None:
        self.index = index
        self._keep()

    def _keep(self) -> None:
        """Writes the whole game, with the steps that were undone."""
        autosave, is_finished = self.autosave, self.position.over and not (self._is_ended_by_edit or self._stranded)
        if autosave is None or (HUMAN in self.seats and not self._is_worth_keeping):
            return
        if is_finished and not self._is_worth_keeping:
            autosave.discard()
        elif self._stranded and not (autosave.kept or self.peeked):
            # It is whole in the file that it was opened from.
            return
        elif (whole := self.whole()).record.steps:
            self.notes += autosave.keep(whole, is_finished)

    def travel(self, direction: int, decisions: int) -> int:
        """Undoes (-1) or redoes (1) so many of the people's decisions. Gives how many steps that came to."""
        index = self.index
        for _ in range(decisions):
            index = self._next_decision(index, direction)
        distance = abs(index - self.index)
        if index < self.index and not self.peeked:
            knows_seed = self.is_seed_shown and secrecy.has_secrets(self.positions[index], self.viewers)
            self.peeked = knows_seed or secrecy.uncovers(self.line, index, self.viewers)
        if distance:
            self.go_to(index)
        return distance

    def last_decision(self, players: Collection[str]) -> int | None:
        """Finds the last position before now in which one of those players had a choice."""
        asked = (index for index in reversed(range(self.index)) if self.positions[index].player in players)
        return next((index for index in asked if not self.forced_pass(index)), None)

    def take_back(self, index: int) -> None:
        """Goes back for good, to a position in which a person has a choice."""
        while self.index > index and self.travel(-1, 1):
            pass
        self.accept_cut()

    @property
    def cut(self) -> str:
        """Why the game stops short of its last step, while other rules could still bring the rest back."""
        return self._why_cut if self._stranded else ""

    def accept_cut(self) -> None:
        """Gives up whatever lies beyond the present position."""
        self._stranded = None
        self._drop_undone()

    def _next_decision(self, start: int, direction: int) -> int:
        """Finds the nearest position that way in which a person has a choice; going forward, else the last."""
        for index in range(start + direction, len(self.steps) if direction > 0 else -1, direction):
            is_human = self.seat_of(self.positions[index].player) == HUMAN
            if HUMAN not in self.seats or (is_human and not self.forced_pass(index)):
                return index
        return len(self.steps) if direction > 0 else start

    def last_turn_marks(self, viewer: str | None = None, index: int | None = None) -> Marks:
        """Marks the cells that the viewer knows to have been chosen in the last turn, and the others that changed."""
        viewer, index = self.viewer if viewer is None else viewer, self.index if index is None else index
        # Those who choose later in a turn taken together are shown what the first was.
        index -= len(self.positions[index].have_chosen)
        positions, start = self.positions, index - 1
        if start < 0:
            return {}
        turn = positions[start].player, positions[start].turns
        while start and (positions[start - 1].player, positions[start - 1].turns) == turn:
            start -= 1
        start = accounts.told_with(positions, start + 1).start - 1
        before, after = (changes.contents_of(observed_by(positions[at], viewer)) for at in (start, index))
        changed = changes.changed_cells(before, after) if before else set()
        steps = (self.account(number, viewer, index).step for number in range(start + 1, index + 1))
        played = {cell: Mark.PLAYED for step in steps if step for cell in step.cells}
        return {**dict.fromkeys(changed, Mark.CHANGED), **played}

    def saved(self, index: int | None = None) -> SavedGame:
        """Gives the game up to now, or up to that step."""
        record = record_of(self.positions[self.index if index is None else index])
        tags = self._opened.record.tags if self._opened else {}
        if self._opened and self._opened.record.steps != record.steps:
            tags = {name: value for name, value in tags.items() if name.lower() not in ENDING_TAGS}
        # Opening a file must never start a program, so the computer takes an outside engine's seat.
        seats = [seat if seat in SEATS else "ai" for seat in self.seats]
        record = attrs.evolve(record, file=outside_file(self.rules), peeked=self.peeked, tags=tags)
        return SavedGame(record, seats, 0, tuple(self.pins), tuple(self.resigned))

    def whole(self) -> SavedGame:
        """Gives the game with the steps that were undone, or that today's rules do not allow."""
        if self._stranded:
            record = attrs.evolve(self._stranded.record, peeked=self.peeked)
            return self.saved(0)._replace(record=record, undone=self._stranded.undone)
        return self.saved(len(self.steps))._replace(undone=len(self.steps) - self.index)

    def change_rules(self, rules: Rules) -> None:
        """Plays the steps again under other rules. If those cannot even start, nothing changes."""
        whole, old, start = self.whole(), self.line, self._start(rules)
        self.seats = (self.seats + ["ai"] * len(rules.players))[: len(rules.players)]
        self.positions, self.steps, self.index = [start], [], 0
        self.resigned = [player for player in self.resigned if player in rules.players]
        if error := self._follow(whole):
            self._tell_of_cut(whole, error)
        self._is_ended_by_edit |= self.position.over and not old[-1].over
        self.peeked = self.peeked or secrecy.take_back_uncovers(old, self.line, self.viewers)
        self._keep()

    def problem_with(self, saved: SavedGame) -> str:
        """Plays a game in this new session, and says why it stopped short, if it did."""
        if error := self._follow(saved):
            self._tell_of_cut(saved, error)
        return self.cut

    def _follow(self, saved: SavedGame) -> RulespecError | None:
        """Plays a game from the start, as far as is legal, and gives what stopped it."""
        error = self._extend(saved.record.steps)
        self._stranded = saved if error else None
        self.index = min(len(self.steps), len(saved.record.steps if error else self.steps) - saved.undone)
        return error

    def _tell_of_cut(self, saved: SavedGame, error: RulespecError) -> None:
        steps, last = saved.record.steps, self.positions[-1]
        number = min(len(self.steps), len(steps) - 1)
        is_untold = not self.referee and secrecy.may_choose_unseen(last, self.viewers)
        if isinstance(error, RulesError):
            reason = f"makes the rules fail:\n{self.discreet(error)}"
        else:
            # The refusal lists the steps of the player who is asked, and those tell what they hold.
            is_secret = is_untold or secrecy.sees_more(last, last.asked, self.viewers)
            reason = "cannot be played." if is_secret else f"cannot be played: {error}"
        replayed = f"Replayed {number} of {counted(len(steps), 'step')}."
        text = "" if is_untold else f", `{shortened(steps[number])}`,"
        self._why_cut = f"{replayed} Step {number + 1}{text} {reason}"
        self.notes.append(self._why_cut)

    def _extend(self, steps: Iterable[str]) -> RulespecError | None:
        try:
            for text in steps:
                for step in step_reader.read_steps(self.positions[-1], text):
                    self.positions.append(self.positions[-1].after(step))
                    self.steps.append(step)
        except RulespecError as error:
            return error
        return None
