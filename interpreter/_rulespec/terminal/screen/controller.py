"""What the board screen is showing, and what each key and click does to it."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import attrs

from _rulespec.model import Step
from _rulespec.model.scene import Mark
from _rulespec.model.wording import called
from _rulespec.render import palette
from _rulespec.render.styled.canvas import Box, Target
from _rulespec.session import changes
from _rulespec.session.computers import Computers, Stop
from _rulespec.session.perspective import Perspective
from _rulespec.session.session import Session
from _rulespec.terminal.commands import enter
from _rulespec.terminal.repl import Repl
from _rulespec.terminal.screen.log import Log

T = TypeVar("T")


@attrs.frozen
class Job:
    """Slow work. `run` is for another thread. Its result goes to `then`, unless it was stopped."""

    label: str
    run: Callable[[Stop], Any]
    then: Callable[[Any], None]
    stopped: threading.Event = attrs.Factory(threading.Event)


class Screen(Repl):
    """The board screen's state. `places` is where each cell lay on the whole table when that was last drawn."""

    keys = (
        "",
        "  Click           pick a piece, then where it goes",
        "  Tab, arrows     walk the cells; Enter or Space picks, and Esc goes back",
        "  Page Up, Down   scroll; so does the wheel",
        "  Ctrl-P, Ctrl-N  recall a line; Tab completes one",
    )

    def __init__(self, session: Session, replaying: bool = False, computers: Computers | None = None) -> None:
        super().__init__(session, replaying, computers)
        self.cursor: Target | None = None
        self.typed = ""
        self.lit: set[int] = set()
        self.notices: list[tuple[str, str]] = []
        self.stages: list[changes.Stage] = []
        self.stage = 0
        self.places: dict[Target, Box] = {}
        self.to_reveal: Target | None = None
        self.table_x = self.table_y = self.notice_y = 0
        self.is_reading = False
        self.jobs: list[Job] = []
        self.thinking: Job | None = None
        self.errand: Callable[[], None] | None = None
        self.keepsakes: list[str] = []
        self.attempt(self.moved)
        self.notices += [(offer, palette.ACCENT) for offer in [self.offer_unfinished()] if offer]

    @cached_property
    def perspective(self) -> Perspective:
        return Perspective(self.session, self.legal_steps())

    @cached_property
    def log(self) -> Log:
        return Log(self.session)

    def legal_steps(self) -> list[Step]:
        return [] if self.is_handing_over else super().legal_steps()

    def play(self, step: Step, by_hand: bool = True) -> None:
        earlier = len(self.notices)
        super().play(step, by_hand)
        if self.is_handing_over:
            # They may be answers that the last person asked for while the computer thought.
            del self.notices[:earlier]

    def say(self, text: str, style: str = "") -> None:
        self.notices.append((text, style))

    def announce(self, text: str, style: str = "") -> None:
        self.notices, self.notice_y = [(text, style)], 0

    def say_to_copy(self, text: str) -> None:
        self.keepsakes.append(text)
        self.say(text)
        self.say("Hold Shift to select this with the mouse. It is also printed when you leave.", palette.FAINT)

    def show(self, stages: list[changes.Stage]) -> None:
        vars(self).pop("perspective", None)
        vars(self).pop("log", None)
        self.stages, self.stage, self.lit = stages, 0, set()
        if self.thinking:
            self.thinking.stopped.set()
            self.thinking = None
        if not self.is_handing_over:
            self._last_viewer = self.session.viewer
        if stages:
            self.perspective.marks = {}
        self.to_reveal = next((cell for cell, mark in self.perspective.marks.items() if mark is Mark.PLAYED), None)
        self._settle_cursor()

    def light(self, cells: set[int]) -> None:
        self.lit, self.to_reveal = cells, max(cells, default=None)

    def work(self, label: str, job: Callable[[Stop], T], then: Callable[[T], None]) -> None:
        self.jobs.append(Job(label, job, then))

    def lend_terminal(self, job: Callable[[], None]) -> None:
        self.errand = job

    def think_if_due(self) -> None:
        if self.thinking is None and not self.stages and not self.is_handing_over and self.goes_on_alone:
            label = f"{called(self.session.rules, str(self.session.position.player))} is thinking"
            self.thinking = Job(label, self.computers.thought(self.session), lambda step: self.play(step, False))

    def stop_jobs(self) -> bool:
        """Stops the slow work, and tells whether there was any."""
        jobs, self.jobs = self.jobs, []
        for job in jobs:
            job.stopped.set()
        return bool(jobs)

    def submit(self, line: str) -> None:
        if self.is_handing_over:
            self.confirm()
            return
        self._clear()
        self.stages = []
        enter(self, line)

    def _clear(self) -> None:
        self.notices, self.notice_y, self.lit = [], 0, set()

    def confirm(self) -> None:
        if self.is_handing_over:
            # Where the cursor rests, and how far the table is scrolled, would tell what the last person picked.
            self._last_viewer, self.cursor, self.table_x, self.table_y = self.session.viewer, None, 0, 0
            self.show(self.stages)
        elif self.stages:
            self.stage += 1
            self.stages = self.stages if self.stage < len(self.stages) else []
        elif self.is_reading:
            self._clear()
        elif self.replaying:
            self.submit("next")
        elif self.cursor is None:
            self._move_cursor(next(iter(self.perspective.picker.options()), None))
        else:
            self._pick(self.cursor)

    def click(self, target: Target | None) -> None:
        if self.is_handing_over or self.stages or self.replaying:
            self.confirm()
        elif target is None:
            self.perspective.picker.picked.clear()
        else:
            self.cursor = target
            self._pick(target)

    def _pick(self, target: Target) -> None:
        self._clear()
        picker, position = self.perspective.picker, self.session.position
        if step := picker.completed_by(target):
            self.attempt(lambda: self.play(step))
        elif picker.pick(target):
            self._settle_cursor()
        elif position.over:
            self.say("The game is over. Type `new` for another, or `undo`.")
        elif not picker.options():
            self.say(f"It is {called(position.rules, str(position.player))}'s turn.")
        elif isinstance(target, int):
            name = position.rules.topology.name_of(target, self.session.viewer)
            self.say(f"{name} cannot be picked now.{' Esc goes back.' if picker.picked else ''}")

    def go_back(self) -> None:
        if self.notices or self.lit:
            self._clear()
        elif self.stages:
            self.stages = []
        elif not self.stop_jobs() and self.perspective.picker.picked:
            self._move_cursor(self.perspective.picker.picked.pop())

    def _settle_cursor(self) -> None:
        """Keeps the cursor on something that is there, and puts it in the menu when there is nothing else to pick."""
        options = list(self.perspective.picker.options())
        if options and all(isinstance(target, str) for target in options):
            self.cursor = options[0]
        elif self.cursor not in self._walkable() and (isinstance(self.cursor, str) or self.places):
            self.cursor = None

    def _walkable(self, with_borders: bool = True) -> list[Target]:
        """Lists the cells in reading order, then the menu.

        The slots of zones count only while they can be picked; and so do edges and corners, unless `with_borders`.
        """
        picker, components = self.perspective.picker, self.session.rules.components
        size = components.first_slot if with_borders else components.grid.size
        options, menu = picker.options(), picker.menu()
        if menu and len(menu) == len(options):
            return [*menu]
        slots = {*options, *picker.picked, *({self.cursor} & self.session.rules.topology.borders.keys())}
        cells = [cell for cell in self.places if isinstance(cell, int) and (cell < size or cell in slots)]
        return [*sorted(cells, key=lambda cell: self.places[cell][1::-1]), *menu]

    def _move_cursor(self, target: Target | None) -> None:
        self.cursor = self.to_reveal = target

    def walk(self, distance: int) -> None:
        if order := self._walkable(with_borders=False):
            start = order.index(self.cursor) if self.cursor in order else -1 if distance > 0 else 0
            self._move_cursor(order[(start + distance) % len(order)])

    def steer(self, east: int, south: int) -> None:
        if self.is_reading:
            self.notice_y += south
        elif self.stages and east:
            self.stage = max(0, self.stage + east) - 1
            self.confirm()
        elif self.replaying:
            self.submit("next" if east + south > 0 else "back")
        elif not isinstance(self.cursor, int) or self.cursor not in self.places:
            self.walk(east + south)
        else:
            self._move_cursor(self._neighbour(self.cursor, east, south))

    def _neighbour(self, cell: int, east: int, south: int) -> Target:
        """Finds the nearest cell that way, across any holes. Below the last row is the menu."""
        here, order = self.places[cell], self._walkable()
        grid, borders = self.session.rules.topology.grid, self.session.rules.topology.borders
        ranked = []
        for other in order:
            if isinstance(other, int):
                across, down = self.places[other].x - here.x, self.places[other].y - here.y
                ahead, aside = (across * east, abs(down)) if east else (down * south, abs(across))
                is_in_column = (other - cell) % (grid.width or 1) == 0 and borders.keys().isdisjoint((cell, other))
                is_in_line = ahead >= aside if grid.names else not aside or (south and is_in_column)
                if ahead > 0:
                    ranked.append((not is_in_line, ahead + aside, other))
        beyond = (word for word in order if isinstance(word, str) and south > 0)
        return min(ranked)[-1] if ranked else next(beyond, cell)

    def scroll(self, east: int, south: int) -> None:
        if self.is_reading:
            self.notice_y += south
        else:
            self.table_x, self.table_y = self.table_x + east, self.table_y + south
            self.to_reveal = None

    @property
    def intended(self) -> Step | None:
        """The step that Enter would play."""
        picker = self.perspective.picker
        if self.typed:
            return self.session.position.steps_by_text().get(self.typed.strip()) if picker.names else None
        return None if self.cursor is None else picker.completed_by(self.cursor)
