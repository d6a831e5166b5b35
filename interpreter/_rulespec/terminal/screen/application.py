"""Runs the board screen on prompt-toolkit: keys, the mouse, the prompt, and work on other threads."""

import asyncio
import threading
from collections.abc import Callable

from prompt_toolkit.application import Application, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, CompletionsMenu, Float, FloatContainer, HSplit, Layout, Window
from prompt_toolkit.layout.processors import AfterInput, BeforeInput, ConditionalProcessor
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from _rulespec.render import palette
from _rulespec.render.styled.canvas import Canvas, Target
from _rulespec.session.watching import SECONDS_BETWEEN_LOOKS
from _rulespec.terminal.prompting import Colours, History, Words
from _rulespec.terminal.screen import marking
from _rulespec.terminal.screen.controller import Job, Screen
from _rulespec.terminal.screen.frame import draw_frame
from _rulespec.terminal.screen.sheet import Sheet, full_screen

# Even an instant answer waits this long, so that the step before it can be seen.
SHORTEST_THOUGHT = 0.4
WHEEL_ROWS, PAGE_ROWS = 2, 10


class BoardApplication:
    def __init__(self, screen: Screen, colour: bool, shortest_thought: float = SHORTEST_THOUGHT) -> None:
        self.screen, self._colour, self._shortest_thought = screen, colour, shortest_thought
        self._running: set[threading.Event] = set()
        self._is_lent = False
        history = History(screen)
        self.buffer = Buffer(completer=Words(screen), history=history, multiline=False, accept_handler=self._accept)
        self._is_idle = Condition(lambda: not self.buffer.text)
        self.sheet = Sheet(self._draw, lambda event, target: screen.attempt(lambda: self._on_mouse(event, target)))
        tip = AfterInput(lambda: marking.tip(screen), palette.FAINT)
        processors = [BeforeInput(screen.prompt), ConditionalProcessor(tip, self._is_idle)]
        prompt = Window(
            BufferControl(self.buffer, input_processors=processors, lexer=Colours()),
            height=1,
            get_horizontal_scroll=lambda _: 0,
        )
        completions = Float(CompletionsMenu(max_height=10), xcursor=True, ycursor=True)
        layout = Layout(FloatContainer(HSplit([self.sheet, prompt]), [completions]), focused_element=prompt)
        self.application: Application[None] = full_screen(layout, self._keys(), colour)
        self.application.key_processor.after_key_press += lambda _: self._follow_up()

    def start(self) -> None:
        """Starts watching the rules, and any work that is due. It is the application's `pre_run`."""
        self.application.create_background_task(self._watch())
        self._follow_up()

    def _draw(self, width: int, height: int) -> Canvas:
        self.screen.typed = self.buffer.text
        return draw_frame(self.screen, width, height, self._colour)

    def _accept(self, buffer: Buffer) -> bool:
        for line in buffer.text.split("\n"):
            self.screen.submit(line)
        return False

    def _keys(self) -> KeyBindings:
        keys, screen = KeyBindings(), self.screen

        def bind(key: str, action: Callable[[], object], only_when_idle: bool = True) -> None:
            def handle(_: KeyPressEvent) -> None:
                screen.attempt(action)

            keys.add(key, filter=self._is_idle if only_when_idle else True, eager=True)(handle)

        bind("tab", lambda: screen.walk(1))
        bind("s-tab", lambda: screen.walk(-1))
        bind("left", lambda: screen.steer(-1, 0))
        bind("right", lambda: screen.steer(1, 0))
        bind("up", lambda: screen.steer(0, -1))
        bind("down", lambda: screen.steer(0, 1))
        bind("enter", screen.confirm)
        bind("space", screen.confirm)
        bind("c-d", lambda: screen.submit("/quit") if not screen.is_handing_over else self.application.exit())
        bind("escape", lambda: self.buffer.reset() if self.buffer.text else screen.go_back(), only_when_idle=False)
        bind("pageup", lambda: screen.scroll(0, -PAGE_ROWS), only_when_idle=False)
        bind("pagedown", lambda: screen.scroll(0, PAGE_ROWS), only_when_idle=False)
        bind("c-c", self._interrupt, only_when_idle=False)
        bind("<sigint>", self._interrupt, only_when_idle=False)
        bind("c-z", lambda: self.application.suspend_to_background(), only_when_idle=False)
        keys.add("enter", filter=~self._is_idle)(lambda _: self.buffer.validate_and_handle())
        return keys

    def _interrupt(self) -> None:
        if self.buffer.text:
            self.buffer.reset()
        elif not self._is_lent and not self.screen.stop_jobs():
            self.application.exit(exception=KeyboardInterrupt)

    def _on_mouse(self, event: MouseEvent, target: Target | None) -> None:
        screen = self.screen
        if event.event_type in (MouseEventType.SCROLL_UP, MouseEventType.SCROLL_DOWN):
            distance = WHEEL_ROWS if event.event_type == MouseEventType.SCROLL_DOWN else -WHEEL_ROWS
            screen.scroll(*((2 * distance, 0) if event.modifiers else (0, distance)))
        elif event.event_type == MouseEventType.MOUSE_MOVE:
            screen.cursor = target
        elif event.event_type == MouseEventType.MOUSE_DOWN and event.button == MouseButton.RIGHT:
            screen.go_back()
        elif event.event_type == MouseEventType.MOUSE_DOWN:
            screen.click(target)

    def _follow_up(self) -> None:
        """Starts whatever the last event has made due."""
        screen, application = self.screen, self.application
        if application.is_done:
            return
        if screen.is_done:
            application.exit()
            return
        if screen.errand:
            application.create_background_task(self._lend(screen.errand))
            screen.errand, self._is_lent = None, True
        screen.attempt(screen.think_if_due)
        for job in (*screen.jobs, screen.thinking):
            if job and job.stopped not in self._running:
                self._running.add(job.stopped)
                application.create_background_task(self._carry_out(job))

    async def _lend(self, errand: Callable[[], None]) -> None:
        await run_in_terminal(lambda: self.screen.attempt(errand))
        self._is_lent = False

    async def _carry_out(self, job: Job) -> None:
        screen = self.screen
        work = asyncio.ensure_future(asyncio.to_thread(job.run, job.stopped.is_set))
        try:
            await asyncio.sleep(self._shortest_thought if job is screen.thinking else 0)
            await asyncio.wait([work])
            if not job.stopped.is_set():
                screen.jobs = [other for other in screen.jobs if other is not job]
                screen.thinking = None if job is screen.thinking else screen.thinking
                screen.attempt(lambda: job.then(work.result()))
        finally:
            job.stopped.set()
            self._running.discard(job.stopped)
        self._follow_up()
        self.application.invalidate()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if self.screen.session.watcher.has_news():
                self.screen.reload_if_saved()
                self._follow_up()
                self.application.invalidate()
