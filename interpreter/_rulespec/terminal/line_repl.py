"""The REPL that prints a board, and reads a line."""

import shutil
import sys
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import attrs

from _rulespec.model import Observation
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.scene import Mark, Marks, scene_of
from _rulespec.model.wording import said, tally
from _rulespec.render import palette
from _rulespec.render.layout import wrapping
from _rulespec.render.styled.lines import Line, flowed, for_stream, is_capable_terminal, safe, wants_colour
from _rulespec.render.styled.table import as_typed, draw_table
from _rulespec.session import accounts, changes, computers
from _rulespec.session.picking import Picker
from _rulespec.session.saves import HUMAN
from _rulespec.session.watching import SECONDS_BETWEEN_LOOKS
from _rulespec.terminal import status
from _rulespec.terminal.commands import enter
from _rulespec.terminal.messages import message_lines
from _rulespec.terminal.repl import Repl
from rulespec.diagnostics import listed

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

T = TypeVar("T")
CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
LONGEST_MENU, MOST_WORDS = 12, 60


class LineRepl(Repl):
    _is_stale = True
    _is_step_news = False
    _lines_told = frozenset[tuple[int, str]]()
    _draft = ""

    def run(self) -> None:
        rules = self.session.rules
        self.say(rules.title, palette.STRONG)
        self.say(f"{rules.program.about}\n`help` lists the commands.".strip())
        if offer := self.offer_unfinished():
            sys.stdout.flush()
            print(safe(offer), file=sys.stderr)
        self._tell_what_was_said()
        self._tell_notes()
        self.attempt(self.session.position.legal_steps)
        has_read = False
        try:
            while not self.is_done:
                self._catch_up()
                line = self._read()
                self.reload_if_saved()
                if line is not None:
                    has_read = True
                    enter(self, line)
        except EOFError:
            if self.replaying and not has_read and not sys.stdin.isatty():
                self._replay_all()

    def _replay_all(self) -> None:
        while self.session.index < len(self.session.steps):
            enter(self, "next")
        self._catch_up()

    def _catch_up(self) -> None:
        """Plays until a person is asked, and shows them the board."""
        while self.goes_on_alone:
            seat = self.session.seat_of(self.session.position.player)
            is_watched = HUMAN not in self.session.seats or sys.stdout.isatty()
            if seat not in (HUMAN, "random") and self._is_stale and is_watched:
                self.attempt(lambda: self.light(set()))
            sys.stdout.flush()
            self.attempt(lambda: self.play(self.computers.thought(self.session)(lambda: False), by_hand=False))
        if self._is_stale:
            self.attempt(lambda: self.light(set()))
            self.attempt(self._print_menu)

    def say(self, text: str, style: str = "") -> None:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        self._print(message_lines(text, style, width))

    def say_to_copy(self, text: str) -> None:
        self._print(message_lines(text, "", None))

    def stepped(self) -> None:
        for number in accounts.told_with(self.session.line, self.session.index):
            self._tell_step(number, is_again=number < self.session.index)
        self._is_step_news = True
        super().stepped()

    def _tell_step(self, number: int, is_again: bool = False) -> None:
        account, program = self.session.account(number, self.listener), self.session.rules.program
        told = number, status.step_line(account)
        if not (is_again and told in self._lines_told):
            self.say(told[1])
        self._lines_told |= {told}
        # In an open game, the board tells all that the sentence would.
        if program.has_secrets and program.components.looks.tellings and account.step and account.after:
            self.say(account.sentence)

    def show(self, stages: list[changes.Stage]) -> None:
        self._is_stale = True
        # A stage has sentences, but scripts read what the rules say as it is written.
        said = iter(self._said(self.session.index, self.listener))
        for stage in stages:
            if stage.changed and not self.is_handing_over:
                self._print_scene(stage.observation, stage.marks)
            self.say("\n".join(islice(said, len(stage.lines))))
        if self._is_step_news and not stages:
            self._tell_what_was_said()
        self._is_step_news = False
        self._tell_notes()

    def _tell_notes(self) -> None:
        for note in status.notes_on(self.session, self.session.index):
            self.say(note, palette.NOTE)

    def _tell_what_was_said(self) -> None:
        for line in self._said(self.session.index, self.listener):
            self.say(line)

    def _said(self, index: int, viewer: str) -> list[str]:
        return said(observed_by(self.session.positions[index], viewer), for_scripts=True)

    def light(self, cells: set[int]) -> None:
        session, self._is_stale = self.session, False
        self._hand_over()
        observation = session.observation()
        self._print_scene(observation, dict.fromkeys(cells, Mark.LIT) if cells else session.last_turn_marks())
        scores, scene = changes.public_scores(observation), as_typed(scene_of(observation))
        width = shutil.get_terminal_size().columns
        for player in session.rules.players:
            items = [status.player_line(session, scene.legend, player, scores), *status.panel_items(scene, player)]
            self._print(flowed(items, width))
        self._print(flowed(status.panel_items(scene, ""), width))
        if session.peeked:
            self.say(status.PEEKED, palette.WRONG)
        if observation.over and session.rules.program.has_payoff:
            self.say(tally(observation, str))
        place = f"Step {session.index} of {len(session.steps)}. " if self.replaying else ""
        self.say(place + status.headline(observation, for_scripts=True), palette.STRONG)

    def attempt(self, action: Callable[[], object]) -> None:
        session, had_peeked = self.session, self.session.peeked
        super().attempt(action)
        if session.peeked and not had_peeked and not self._is_stale:
            self.say(status.PEEKED, palette.WRONG)

    def work(self, label: str, job: Callable[[computers.Stop], T], then: Callable[[T], None]) -> None:
        if sys.stdout.isatty():
            self.say(f"{label}…", palette.FAINT)
        try:
            then(job(lambda: False))
        except KeyboardInterrupt:
            if not sys.stdin.isatty():
                raise
            self.say("Stopped.")

    def lend_terminal(self, job: Callable[[], None]) -> None:
        sys.stdout.flush()
        job()
        self.reload_if_saved()

    def _hand_over(self) -> None:
        session, is_due = self.session, self.is_handing_over
        is_wiped = is_due and sys.stdin.isatty() and bool(self._last_viewer)
        if is_wiped:
            print(CLEAR_SCREEN_AND_SCROLLBACK if is_capable_terminal() else "\n" * 100, end="")
            for number in accounts.told_with(session.line, session.index) if session.index else ():
                self.say(status.step_line(session.account(number, WATCHER)))
        if is_due and sys.stdin.isatty():
            input(f"Hand the keyboard to {session.viewer}, then press Enter. ")
        self._last_viewer = session.viewer
        if is_due:
            self._tell_what_was_missed(is_wiped)

    def _tell_what_was_missed(self, is_wiped: bool) -> None:
        """Tells the person who takes the keyboard what has happened since their last step, unless it is in sight."""
        session, viewer = self.session, self.session.viewer
        own = (at + 1 for at in reversed(range(session.index)) if session.positions[at].player == viewer)
        for number in range(next(own, 0), session.index + 1):
            if number and is_wiped:
                self._tell_step(number)
            public = [] if is_wiped else self._said(number, WATCHER)
            for line in self._said(number, viewer):
                if line not in public:
                    self.say(line)

    def _print_scene(self, observation: Observation, marks: Marks) -> None:
        columns, rows = shutil.get_terminal_size() if sys.stdout.isatty() else (80, 24)
        room = columns, rows - len(observation.rules.players) - 3
        open_slots = Picker(self.session.position, self.legal_steps()).every_cell() if not self.replaying else set()
        scene = attrs.evolve(as_typed(scene_of(observation)), marks=marks, open_slots={*open_slots, *marks})
        if scene.figures or open_slots or not self.legal_steps():
            self._print([[], *draw_table(scene, room, wants_colour(sys.stdout)).lines()])
            for line in filter(None, [status.stacks_line(scene), wrapping(scene)]):
                self.say(line, palette.FAINT)

    def _print_menu(self) -> None:
        """Prints the choices that the board does not show: words, and whatever can come next within a turn."""
        position, steps = self.session.position, self.legal_steps()
        picker = Picker(position, steps)
        menu = picker.menu()
        if picker.every_cell() and not position.offers_moves:
            self.say(f"{picker.question()} You can play {listed(map(str, steps), 'or')}.")
            return
        if len(menu) > LONGEST_MENU:
            rest = f" … `moves TEXT` finds one of all {len(steps):,}" if len(menu) > MOST_WORDS else ""
            self.say(f"  {' '.join(islice(menu, MOST_WORDS))}{rest}")
            return
        for word, documentation in menu.items():
            self.say(f"  {word}: {documentation}" if documentation else f"  {word}")

    def _print(self, lines: list[Line]) -> None:
        for line in lines:
            print(for_stream(line, sys.stdout))

    def _read(self) -> str | None:
        """Reads a line; or gives None if the rules were saved while the prompt waited."""
        sys.stdout.flush()
        if not is_capable_terminal():
            return input(self.prompt() if sys.stdin.isatty() else "")
        draft, self._draft = self._draft, ""
        try:
            return self._editor.prompt(self.prompt(), default=draft, pre_run=self._watch_while_prompting)
        except KeyboardInterrupt:
            if not self._editor.default_buffer.text:
                raise
            return None

    @cached_property
    def _editor(self) -> "PromptSession[str | None]":
        from prompt_toolkit.shortcuts import CompleteStyle, PromptSession

        from _rulespec.terminal.prompting import Colours, History, Words

        return PromptSession(
            completer=Words(self), history=History(self), lexer=Colours(), complete_style=CompleteStyle.READLINE_LIKE
        )

    def _watch_while_prompting(self) -> None:
        import asyncio

        async def watch() -> None:
            while not self.session.watcher.has_news():
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if not self._editor.app.is_done:
                self._draft = self._editor.default_buffer.text
                self._editor.app.exit(result=None)

        self._editor.app.create_background_task(watch())
