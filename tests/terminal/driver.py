"""Drives the real board application in this process: bytes go in, and a terminal emulator reads what comes out."""

import asyncio
import select
import time
from contextlib import contextmanager, suppress

import pyte
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

import rulespec
from _rulespec.api.game import Game, State, rules_of
from _rulespec.session.session import Session
from _rulespec.terminal.screen.application import BoardApplication
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.sheet import ESCAPE_SECONDS
from tests.terminal.pseudo_terminal import PATIENCE, cell_position, click_at, find, hover_at

TAB, BACK_TAB, ENTER, SPACE = "\t", "\x1b[Z", "\r", " "
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
PAGE_DOWN = "\x1b[6~"


class Emulator:
    encoding = "utf-8"

    def __init__(self, columns, rows):
        self.screen = pyte.Screen(columns, rows)
        self.write = pyte.Stream(self.screen).feed

    def flush(self):
        pass

    def isatty(self):
        return False

    def size(self):
        return Size(self.screen.lines, self.screen.columns)


class Driver:
    def __init__(self, board, keyboard, emulator, loop):
        self.screen, self.application, self.sheet = board.screen, board.application, board.sheet
        self.keyboard, self.emulator, self.loop = keyboard, emulator, loop
        self.task = loop.create_task(self.application.run_async(pre_run=board.start, set_exception_handler=False))
        self.errors = []
        loop.set_exception_handler(lambda _, context: self.errors.append(context))
        self.until(lambda: self.application.render_counter)

    @property
    def state(self):
        position = self.screen.session.position
        return State(Game(position.rules), position)

    @property
    def lines(self):
        return self.emulator.screen.display

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition() and not self.task.done():
            self.loop.run_until_complete(asyncio.sleep(0.001))
            assert not self.errors and time.monotonic() < deadline, f"{self.errors}\n{self.text}"

    def redraw(self):
        drawn = self.application.render_counter
        self.application.invalidate()
        self.until(lambda: self.application.render_counter > drawn)

    def press(self, keys):
        self.keyboard.send_text(keys)
        self.until(lambda: not select.select([self.keyboard.fileno()], [], [], 0)[0])
        self.redraw()

    def escape(self):
        self.press("\x1b")
        self.loop.run_until_complete(asyncio.sleep(2 * ESCAPE_SECONDS))
        self.redraw()

    def enter(self, line):
        self.press(line + ENTER)

    def click(self, cell):
        self.press(click_at(*cell_position(self.lines, cell)))

    def click_text(self, text):
        self.press(click_at(*find(self.lines, text)))

    def hover(self, cell):
        self.press(hover_at(*cell_position(self.lines, cell)))

    def at(self, cell, reach=0):
        """What is drawn at the cell's middle, and that far to each side."""
        lines = self.lines
        x, y = cell_position(lines, cell)
        return lines[y][x - reach : x + reach + 1]

    def wait_for_the_computer(self):
        self.until(lambda: not self.screen.thinking)
        self.redraw()

    def resize(self, columns, rows):
        self.emulator.screen.resize(rows, columns)
        self.redraw()


def session_of(game, players="human,human", seed=1, position=None, **options):
    return Session(rules_of(rulespec.load(game, options)), players.split(","), seed, position)


@contextmanager
def playing(session, columns=80, rows=24, colour=True, **screen_options):
    emulator, loop = Emulator(columns, rows), asyncio.new_event_loop()
    output = Vt100_Output(emulator, emulator.size, term="xterm-256color", enable_cpr=False)
    with create_pipe_input() as keyboard, create_app_session(keyboard, output):
        board = BoardApplication(Screen(session, **screen_options), colour, shortest_thought=0)
        driver = Driver(board, keyboard, emulator, loop)
        try:
            yield driver
        finally:
            if not driver.task.done():
                driver.application.exit()
            with suppress(KeyboardInterrupt):
                loop.run_until_complete(driver.task)
            loop.close()
