"""A full-screen list to choose from, which typing narrows."""

from collections.abc import Sequence

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import BufferControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from _rulespec.render import palette
from _rulespec.render.styled.canvas import Box, Canvas, Target
from _rulespec.render.styled.lines import clipped, measure, wrapped
from _rulespec.terminal.screen.menu import draw_button
from _rulespec.terminal.screen.sheet import Sheet, full_screen

SUMMARY_ROWS = 3
_DISTANCES = {"up": -1, "s-tab": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10}


class Chooser:
    """Offers entries, each a label and a summary. The application's result is the number of one, or None."""

    def __init__(self, entries: Sequence[tuple[str, str]], colour: bool) -> None:
        self._entries, self._current, self._top = entries, 0, 0
        self._matches = list(range(len(entries)))
        keys, buffer = KeyBindings(), Buffer(multiline=False, on_text_changed=self._narrow)
        for key, distance in _DISTANCES.items():
            keys.add(key)(lambda _, distance=distance: self._move(distance))
        keys.add("enter")(lambda _: self._choose())
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        for key in ("escape", "c-d"):
            keys.add(key, eager=True)(lambda event: event.app.exit(result=None))
        prompt = Window(BufferControl(buffer, input_processors=[BeforeInput("game> ")]), height=1)
        layout = Layout(HSplit([Sheet(self._draw, self._on_mouse), prompt]))
        self.application: Application[int | None] = full_screen(layout, keys, colour)

    def _narrow(self, buffer: Buffer) -> None:
        text = buffer.text.strip().casefold()
        found = [number for number, entry in enumerate(self._entries) if text in " ".join(entry).casefold()]
        self._matches = sorted(found, key=lambda number: not self._entries[number][0].startswith(text))
        self._current = 0

    def _move(self, distance: int) -> None:
        self._current = max(0, min(self._current + distance, len(self._matches) - 1))

    def _choose(self) -> None:
        if self._matches:
            self.application.exit(result=self._matches[self._current])

    def _on_mouse(self, event: MouseEvent, target: Target | None) -> None:
        if event.event_type in (MouseEventType.SCROLL_UP, MouseEventType.SCROLL_DOWN):
            self._move(3 if event.event_type == MouseEventType.SCROLL_DOWN else -3)
        elif isinstance(target, int):
            self._move(target - self._current)
            if event.event_type == MouseEventType.MOUSE_UP:
                self._choose()

    def _draw(self, width: int, height: int) -> Canvas:
        rows = max(1, height - SUMMARY_ROWS - 2)
        self._top = min(max(self._top, self._current - rows + 1), self._current)
        tip = "  Click one, or use the arrows and Enter. Typing narrows the list."
        canvas = Canvas([[(palette.STRONG, "Which game?"), (palette.FAINT, tip)]])
        size = max(measure(label) for label, _ in self._entries) + 3
        for y, place in enumerate(range(self._top, min(self._top + rows, len(self._matches))), 1):
            label, summary = self._entries[self._matches[place]]
            draw_button(canvas, 0, y, label, place == self._current)
            canvas.write(size, y, clipped(summary, max(1, width - size)))
            canvas.places[place] = Box(0, y, width, 1)
        more = len(self._matches) - self._top - rows
        canvas.write(0, rows + 1, f" ▼ {more} more" if more > 0 else "", palette.FAINT)
        if self._matches:
            canvas.paste(Canvas(wrapped([("", self._entries[self._matches[self._current]][1])], width)), 0, rows + 2)
        return canvas
