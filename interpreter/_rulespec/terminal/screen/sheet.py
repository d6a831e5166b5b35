"""Puts a canvas on a prompt-toolkit screen."""

import functools
from collections.abc import Callable
from typing import TypeVar

from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import Container, Dimension, Layout
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent
from prompt_toolkit.output import ColorDepth

from _rulespec.render.styled.canvas import Canvas, Target

T = TypeVar("T")
ESCAPE_SECONDS = 0.05
_char = functools.lru_cache(maxsize=4096)(Char)


def full_screen(layout: Layout, keys: KeyBindings, colour: bool) -> Application[T]:
    """Makes an application that fills the terminal and hears the mouse."""
    depth = None if colour else ColorDepth.MONOCHROME
    application = Application[T](layout, key_bindings=keys, full_screen=True, mouse_support=True, color_depth=depth)
    application.ttimeoutlen = ESCAPE_SECONDS
    return application


class Sheet(Container):
    """Fills the room that it is given, at the top left of the screen. `on_mouse` is told what was pointed at."""

    def __init__(self, draw: Callable[[int, int], Canvas], on_mouse: Callable[[MouseEvent, Target | None], None]):
        self._draw, self._on_mouse = draw, on_mouse
        self.canvas = Canvas()

    def reset(self) -> None:
        self.canvas = Canvas()

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension(preferred=max_available_height)

    def get_children(self) -> list[Container]:
        return []

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        width, height = write_position.width, write_position.height
        self.canvas = self._draw(width, height)
        for y, row in enumerate(self.canvas.rows[:height]):
            screen.data_buffer[y].update((x, _char(text, style)) for x, (style, text) in enumerate(row[:width]))
        screen.height = max(screen.height, height)
        mouse_handlers.set_mouse_handler_for_range(0, width, 0, height, self._handle)

    def _handle(self, event: MouseEvent) -> None:
        self._on_mouse(event, self.canvas.target_at(event.position.x, event.position.y))
