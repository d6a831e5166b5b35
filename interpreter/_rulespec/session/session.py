"""A game in progress: its positions, who sits where, and where in it the players stand."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs

from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.model.notation import step_reader
from _rulespec.model.records import record_of
from _rulespec.model.rules import EngineType
from _rulespec.model.scene import Mark, Marks, figures_in
from _rulespec.session import changes
from _rulespec.session.saves import HUMAN, SEATS, Autosave, SavedGame, outside_file, read_saved
from _rulespec.session.watching import Watcher
from rulespec import limits
from rulespec.compiler import read_spec
from rulespec.diagnostics import Source, counted, shortened
from rulespec.errors import IllegalMoveError, RulesError, RulespecError


def new_seed() -> int:
    return int.from_bytes(os.urandom(4))


def usual_seats(rules: Rules) -> list[str]:
    return [HUMAN] + ["ai"] * (len(rules.players) - 1)


class Session:
    """A game being played. `positions[index]` is now, and later ones were undone. `steps[i]` leads on from the i-th.

    `notes` are things to tell the players, which whoever shows the game takes away.
    """

    def __init__(self, rules: Rules, seats: Sequence[str], seed: int, start_text: str | None = None) -> None:
        self.seats, self.seed, self.start_text = list(seats), seed, start_text
        self.positions, self.steps, self.index = [Position.start(rules, seed, start_text)], list[Step](), 0
        self.notes: list[str] = []
        self.watcher = Watcher()
        self.watcher.watch(source.path for source in rules.spec.layers)
        self.autosave: Autosave | None = Autosave(rules)
        # The whole game, while changed rules allow only a part of it. A later change may allow the rest again.
        self._stranded: Sequence[str] = ()
        self._unattended = 0
        # A computer's opening step must not push aside the unfinished game that its opponent came back for.
        self._is_worth_keeping = False

    @classmethod
    def resumed(cls, path: Path, engine: EngineType, source: Source | None = None) -> "Session":
        """Opens as much of a saved game as is legal today. The file is only read."""
        saved = read_saved(path)
        record = saved.record
        rules = Rules(read_spec(source or saved.rules(path)), {}, engine)
        # Only those that differ count as chosen, so that editing a default in the file still takes effect.
        chosen = {name: value for name, value in record.options.items() if rules.options.get(name, value) != value}
        rules = rules.with_options(chosen)
        return cls(rules, usual_seats(rules), record.seed, record.position).restored(saved, path)

    def restored(self, saved: SavedGame, path: Path) -> "Session":
        """Plays a saved game's steps from the start, and takes its seats."""
        is_same, players = saved.record.rules == self.rules.program.fingerprint, self.rules.players
        if not is_same:
            self.notes.append(f"The rules have changed since {path.name} was saved.")
        is_whole = self._follow(saved.record.steps)
        if saved.players and len(saved.players) == len(players):
            self.seats = saved.players
        elif self.position.player:
            # The computer must not play on past the position that the file was written to show.
            self.seats = [HUMAN if player == self.position.player else "ai" for player in players]
        self.autosave = Autosave(self.rules, replaces=path if is_same and is_whole else None)
        self._is_worth_keeping = True
        return self

    @property
    def position(self) -> Position:
        return self.positions[self.index]

    @property
    def rules(self) -> Rules:
        return self.position.rules

    def seat_of(self, player: str | None) -> str | None:
        return self.seats[self.rules.players.index(player)] if player else None

    @property
    def viewer(self) -> str:
        """The person who is asked, or was asked last. With no people, the first player."""
        for index in range(self.index, -1, -1) if HUMAN in self.seats else ():
            player = self.positions[index].player
            if player and self.seat_of(player) == HUMAN:
                return player
        return self.rules.players[self.seats.index(HUMAN) if HUMAN in self.seats else 0]

    def observation(self) -> Observation:
        return Observation.of(self.position, self.viewer)

    def needs_hand_over(self, last_viewer: str | None) -> bool:
        """Tells whether the person who is asked may see something that another at the keyboard may not."""
        unseen = {self.position.unseen_by(i) for i, seat in enumerate(self.seats) if seat == HUMAN}
        return len(unseen) > 1 and self.viewer != last_viewer

    @property
    def goes_on_alone(self) -> bool:
        """Whether the next step is a computer's, or a forced pass."""
        is_live = self.index == len(self.steps) and not self.position.over and self._unattended < limits.TURNS
        return is_live and (self.seat_of(self.position.player) != HUMAN or self.forced_pass(self.index) is not None)

    def forced_pass(self, index: int) -> Step | None:
        """Gives the only legal step, if it is a whole turn with no choice, and a last resort or of no effect."""
        position = self.positions[index]
        steps = position.legal_steps()
        if len(steps) != 1 or steps[0].parts or position.is_in_turn:
            return None
        if position in self.positions[max(0, index - len(self.seats)) : index]:
            return None
        if any(rule.name == steps[0].name and rule.priority == "fallback" for rule in self.rules.program.moves):
            return steps[0]
        observation = Observation.of(position)
        after = changes.foresee(observation, steps[0])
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
        self.positions[self.index + 1 :], self.steps[self.index :] = [after], [step]
        self._unattended = 0 if by_hand else self._unattended + 1
        if by_hand:
            self._stranded, self._is_worth_keeping = (), True
        self.go_to(self.index + 1)

    def go_to(self, index: int) -> None:
        self.index = index
        if self.autosave is None or (HUMAN in self.seats and not self._is_worth_keeping):
            return
        try:
            if self.position.over or not self.index:
                self.autosave.discard()
            else:
                self.autosave.keep(self.saved())
        except OSError as error:
            self.notes.append(f"This game is not being kept in {self.autosave.path.parent}: {error.strerror}.")
            self.autosave = None

    def travel(self, direction: int, decisions: int) -> int:
        """Undoes (-1) or redoes (1) so many of the people's decisions. Gives how many steps that came to."""
        index = self.index
        for _ in range(decisions):
            index = self._next_decision(index, direction)
        distance = abs(index - self.index)
        if distance:
            self.go_to(index)
        return distance

    def _next_decision(self, start: int, direction: int) -> int:
        """Finds the nearest position that way in which a person has a choice; going forward, else the last."""
        for index in range(start + direction, len(self.steps) if direction > 0 else -1, direction):
            is_human = self.seat_of(self.positions[index].player) == HUMAN
            if HUMAN not in self.seats or (is_human and not self.forced_pass(index)):
                return index
        return len(self.steps) if direction > 0 else start

    def last_turn_marks(self) -> Marks:
        """Marks the cells that the last player chose in their turn, and the others that changed."""
        positions, start = self.positions, self.index - 1
        if start < 0:
            return {}
        turn = positions[start].player, positions[start].turns
        while start and (positions[start - 1].player, positions[start - 1].turns) == turn:
            start -= 1
        before = figures_in(Observation.of(positions[start], self.viewer))
        changed = changes.changed_cells(before, figures_in(self.observation())) if before else set()
        played = {cell: Mark.PLAYED for step in self.steps[start : self.index] for cell in step.cells}
        return {**dict.fromkeys(changed, Mark.CHANGED), **played}

    def saved(self) -> SavedGame:
        # Opening a file must never start a program, so the computer takes an outside engine's seat.
        seats = [seat if seat in SEATS else "ai" for seat in self.seats]
        return SavedGame(attrs.evolve(record_of(self.position), file=outside_file(self.rules)), seats)

    def change_rules(self, rules: Rules) -> None:
        """Plays the steps again under other rules. If those cannot even start, nothing changes."""
        steps = self._stranded or self.position.history
        undone = [] if self._stranded else self.steps[self.index :]
        start = Position.start(rules, self.seed, self.start_text)
        self.seats = (self.seats + ["ai"] * len(rules.players))[: len(rules.players)]
        self.positions, self.steps, self.index = [start], [], 0
        if self._follow(steps):
            self._extend(map(str, undone))
            self.go_to(self.index)
        elif self.autosave:
            # The file that holds the whole game stays as it is.
            self.autosave = Autosave(rules)

    def _follow(self, steps: Sequence[str]) -> bool:
        """Plays steps from the start, and tells whether all were legal."""
        error = self._extend(steps)
        self.index = len(self.steps)
        self._stranded = steps if error else ()
        if error:
            number = min(self.index, len(steps) - 1)
            reason = "makes the rules fail:\n" if isinstance(error, RulesError) else "cannot be played: "
            replayed = f"Replayed {number} of {counted(len(steps), 'step')}."
            self.notes.append(f"{replayed} Step {number + 1}, `{shortened(steps[number])}`, {reason}{error}")
        return error is None

    def _extend(self, steps: Iterable[str]) -> RulespecError | None:
        try:
            for text in steps:
                for step in step_reader.read_steps(self.positions[-1], text):
                    self.positions.append(self.positions[-1].after(step))
                    self.steps.append(step)
        except RulespecError as error:
            return error
        return None
