"""Puts a canvas on a prompt-toolkit screen."""

import functools
from collections.abc import Callable

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent
from prompt_toolkit.output import ColorDepth

from _rulespec.render.styled.canvas import Canvas, Target

_char = functools.lru_cache(maxsize=4096)(Char)


def colour_depth(colour: bool) -> ColorDepth | None:
    """None leaves it to the terminal."""
    return None if colour else ColorDepth.MONOCHROME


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
