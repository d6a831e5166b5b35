"""The REPL that prints a board, and reads a line."""

import shutil
import sys
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from _rulespec.model.observation import View
from _rulespec.render import palette
from _rulespec.render.palette import Mark
from _rulespec.render.styled.canvas import Target
from _rulespec.render.styled.lines import Line, flowed, for_stream, is_capable_terminal, safe, wants_colour
from _rulespec.render.styled.scene import draw_scene
from _rulespec.session import changes, computers
from _rulespec.session.picking import Picker
from _rulespec.session.saves import HUMAN
from _rulespec.session.watching import SECONDS_BETWEEN_LOOKS
from _rulespec.terminal import status
from _rulespec.terminal.messages import message_lines
from _rulespec.terminal.repl import Repl
from rulespec.diagnostics import listed
from rulespec.program import code
from rulespec.program.components import RESTING_AT

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

T = TypeVar("T")
CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
LONGEST_MENU = 12


class LineRepl(Repl):
    _is_stale = True
    _is_step_news = False
    _last_viewer: str | None = None
    _draft = ""

    def run(self) -> None:
        game = self.session.game
        self.say(game.title, palette.STRONG)
        self.say(f"{game.about}\n`help` lists the commands.".strip())
        if offer := self.offer_unfinished():
            sys.stdout.flush()
            print(safe(offer), file=sys.stderr)
        self._tell_what_was_said()
        self.attempt(self.session.state.moves)
        has_read = False
        try:
            while not self.is_done:
                self._catch_up()
                line = self._read()
                self.reload_if_saved()
                if line is not None:
                    has_read = True
                    self.enter(line)
        except EOFError:
            if self.replaying and not has_read and not sys.stdin.isatty():
                self._replay_all()

    def _replay_all(self) -> None:
        while self.session.index < len(self.session.moves):
            self.enter("next")
        self._catch_up()

    def _catch_up(self) -> None:
        """Plays until a person is asked, and shows them the board."""
        while self.goes_on_alone:
            seat = self.session.seat_of(self.session.state.player)
            if (
                seat not in (HUMAN, "random")
                and self._is_stale
                and (HUMAN not in self.session.seats or sys.stdout.isatty())
            ):
                self.attempt(lambda: self.light(set()))
            sys.stdout.flush()
            self.attempt(self._play_alone)
        if self._is_stale:
            self.attempt(lambda: self.light(set()))
            self._print_menu()

    def _play_alone(self) -> None:
        seat = self.session.seat_of(self.session.state.player)
        self.play(self.computers.thought(self.session, seat)(lambda: False), by_hand=False)

    def say(self, text: str, style: str = "") -> None:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        self._print(message_lines(text, style, width))

    def say_to_copy(self, text: str) -> None:
        self._print(message_lines(text, "", None))

    def stepped(self) -> None:
        self.say(status.step_line(self.session, self.session.index - 1))
        self._is_step_news = True
        super().stepped()

    def show(self, stages: list[changes.Stage]) -> None:
        self._is_stale = True
        for stage in stages:
            if stage.changed and not self.session.needs_hand_over(self._last_viewer):
                self._print_scene(stage.view, status.stage_marks(stage))
            self.say("\n".join(stage.lines))
        if self._is_step_news and not stages:
            self._tell_what_was_said()
        self._is_step_news = False

    def _tell_what_was_said(self) -> None:
        for line in status.said(self.session, self.session.index):
            self.say(line)

    def light(self, cells: set[int]) -> None:
        session, self._is_stale = self.session, False
        self._hand_over()
        view = session.view()
        marks = status.last_turn_marks(session, changes.pieces_in(view))
        self._print_scene(view, dict.fromkeys(cells, palette.LIT) if cells else marks)
        scores = changes.public_scores(view)
        width = shutil.get_terminal_size().columns
        for player in session.game.players:
            self._print(flowed([status.player_line(session, player, scores), *status.variables(view, player)], width))
        self._print(flowed(status.variables(view, None), width))
        place = f"Step {session.index} of {len(session.moves)}. " if self.replaying else ""
        self.say(place + status.headline(view), palette.STRONG)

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
        if sys.stdin.isatty() and not self.replaying and self.session.needs_hand_over(self._last_viewer):
            if self._last_viewer:
                print(CLEAR_SCREEN_AND_SCROLLBACK if is_capable_terminal() else "\n" * 100, end="")
                if self.session.index:
                    self.say(status.step_line(self.session, self.session.index - 1))
            input(f"Hand the keyboard to {self.session.viewer}, then press Enter. ")
        self._last_viewer = self.session.viewer

    def _print_scene(self, view: View, marks: dict[Target, Mark]) -> None:
        columns, rows = shutil.get_terminal_size() if sys.stdout.isatty() else (80, 24)
        room = columns, rows - len(view.game.players) - 3
        open_slots = Picker(self.session.state, self.legal_moves()).every_cell() if not self.replaying else set()
        components, colour = view.game._program.components, wants_colour(sys.stdout)
        pieces = changes.pieces_in(view)
        if pieces or open_slots or not self.legal_moves():
            table = draw_scene(components, pieces, marks, {*open_slots, *marks}, view.viewer, room, colour)
            self._print([[], *table.lines()])

    def _print_menu(self) -> None:
        """Choices that the board does not show: words, and whatever can come next within a turn."""
        state, moves = self.session.state, self.legal_moves()
        picker = Picker(state, moves)
        menu = picker.menu()
        if picker.every_cell() and not isinstance(state.game._engine.nodes[state._data[RESTING_AT]].action, code.Turn):
            self.say(f"{picker.question()} You can play {listed(map(str, moves), 'or')}.")
            return
        if len(menu) > LONGEST_MENU:
            self.say(f"  {' '.join(menu)}")
            return
        for word, documentation in menu.items():
            self.say(f"  {word}: {documentation}" if documentation else f"  {word}")

    def _print(self, lines: list[Line]) -> None:
        for line in lines:
            print(for_stream(line, sys.stdout))

    def _read(self) -> str | None:
        """None if the rules were saved while the prompt waited."""
        prompt = safe(f"{'' if self.replaying else self.session.state.player or ''}> ")
        sys.stdout.flush()
        if not is_capable_terminal():
            return input(prompt if sys.stdin.isatty() else "")
        draft, self._draft = self._draft, ""
        try:
            return self._prompt.prompt(prompt, default=draft, pre_run=self._watch_while_prompting)
        except KeyboardInterrupt:
            if not self._prompt.default_buffer.text:
                raise
            return None

    @cached_property
    def _prompt(self) -> "PromptSession[str | None]":
        from prompt_toolkit.shortcuts import CompleteStyle, PromptSession

        from _rulespec.terminal.prompting import Colours, History, Words

        return PromptSession(
            completer=Words(self), history=History(), lexer=Colours(), complete_style=CompleteStyle.READLINE_LIKE
        )

    def _watch_while_prompting(self) -> None:
        import asyncio

        async def watch() -> None:
            while not self.watcher.has_news():
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if not self._prompt.app.is_done:
                self._draft = self._prompt.default_buffer.text
                self._prompt.app.exit(result=None)

        self._prompt.app.create_background_task(watch())
