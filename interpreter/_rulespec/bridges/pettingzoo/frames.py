"""Turns a game's pictures into frames of video."""

import io
import re

import numpy
from numpy.typing import NDArray

from _rulespec.extras import require_extra

# In pixels. Video codecs want sides that are a multiple of a block.
SHORTEST_SIDE, BLOCK = 256, 16
_SIZE = re.compile(r'width="(\d+)" height="(\d+)"')


class Camera:
    """Makes frames of one size, which holds the first picture. A later one that is larger is scaled down to fit."""

    def __init__(self, first_picture: str) -> None:
        for module in ("resvg_py", "PIL"):
            require_extra(module, "rl", 'render_mode="rgb_array"')
        self._width, self._height = (max(SHORTEST_SIDE, (side // BLOCK + 2) * BLOCK) for side in _size(first_picture))

    def frame(self, picture: str) -> NDArray[numpy.uint8]:
        """Gives the rows of pixels, each red, green and blue."""
        import resvg_py
        from PIL import Image

        width, height = _size(picture)
        scale = min(1, self._width / width, self._height / height)
        sheet = f'<svg xmlns="http://www.w3.org/2000/svg" width="{self._width}" height="{self._height}">'
        png = resvg_py.svg_to_bytes(f'{sheet}<g transform="scale({scale})">{picture}</g></svg>', background="#ffffff")
        return numpy.array(Image.open(io.BytesIO(bytes(png))).convert("RGB"))


def _size(picture: str) -> tuple[int, int]:
    size = _SIZE.search(picture)
    assert size
    return int(size[1]), int(size[2])
