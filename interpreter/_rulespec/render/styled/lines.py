"""Styled text. A style is written as prompt-toolkit writes it, and later words override earlier ones."""

import functools
import os
import re
import sys
from typing import TextIO

from rulespec.diagnostics import printable, width_of

Line = list[tuple[str, str]]

_ATTRIBUTES = {"bold": "1", "italic": "3", "underline": "4", "reverse": "7"}
_CUBE = (0, 95, 135, 175, 215, 255)
_ASCII = str.maketrans("·─│┌┐└┘┄┆╱╲░▸★⬡↑↗→↘↓↙←↖×…", ".-|++++-:/\\#>*.^/>\\v/<\\x~")
_ASCII |= str.maketrans("━┃▞▚█•∘□", "=#/\\#+.o") | dict.fromkeys(range(0x2800, 0x2900), ord("."))
# Terminals disagree on how wide these make the character before them.
_JOINERS = re.compile("[\u200d\ufe0e\ufe0f]")


def is_capable_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def safe(text: str) -> str:
    return text if text.isascii() and text.isprintable() else _JOINERS.sub("", printable(text))


def measure(text: str) -> int:
    text = safe(text)
    return len(text) if text.isascii() else width_of(text)


def length(line: Line) -> int:
    return sum(measure(text) for _, text in line)


def centred(text: str, width: int, filler: str = " ") -> str:
    spare = width - measure(text)
    return filler * (spare // 2) + text + filler * (spare - spare // 2)


def clipped(text: str, width: int) -> str:
    return text if measure(text) <= width else _head(safe(text), width - 1) + "…"


def _head(text: str, width: int) -> str:
    used = 0
    for index, character in enumerate(text):
        used += width_of(character)
        if used > width:
            return text[:index]
    return text


def wrapped(line: Line, width: int, indent: int = 0) -> list[Line]:
    """Breaks at spaces, and within a word only if it is longer than a line."""
    indent = min(indent, width // 2)
    lines: list[Line] = [[]]
    used = 0
    for style, text in line:
        for word in re.findall(r" +|[^ ]+", safe(text)):
            while used + measure(word) > width and word:
                if word.isspace():
                    word = ""
                elif used <= indent or measure(word) > width - indent:
                    head = _head(word, width - used) or word[: used <= indent]
                    lines[-1].append((style, head))
                    word = word[len(head) :]
                lines.append([("", " " * indent)])
                used = indent
            lines[-1].append((style, word))
            used += measure(word)
    return lines if len(lines) == 1 or used > indent else lines[:-1]


def flowed(items: list[Line], width: int, indent: int = 0, most_rows: int | None = None) -> list[Line]:
    """Puts as many items on each line as fit, two spaces apart. A longer one is wrapped, and cut at `most_rows`."""
    lines: list[Line] = []
    is_open = False
    for item in items:
        if is_open and length(lines[-1]) + 2 + length(item) <= width:
            lines[-1] += [("", "  "), *item]
            continue
        rows = wrapped([("", " " * indent), *item], width, indent)
        lines += rows[:most_rows]
        is_open = len(rows) == 1
        if rows[:most_rows] != rows:
            lines[-1] = [("", _head("".join(text for _, text in lines[-1]).rstrip(), width - 1) + "…")]
    return lines


def for_stream(line: Line, stream: TextIO) -> str:
    """Writes a line with colour codes if the stream wants them, and in ASCII if it can take no more."""
    if wants_colour(stream):
        text = "".join(f"\x1b[{_codes(style)}m{safe(text)}\x1b[0m" if style else safe(text) for style, text in line)
    else:
        text = "".join(safe(text) for _, text in line)
    return (text if "utf" in (stream.encoding or "utf").lower() else text.translate(_ASCII)).rstrip(" ")


@functools.cache
def _codes(style: str) -> str:
    codes = []
    for word in style.split():
        layer, _, colour = word.partition(":#")
        codes.append(f"{38 if layer == 'fg' else 48};5;{_palette_index(colour)}" if colour else _ATTRIBUTES[word])
    return ";".join(codes)


def _palette_index(colour: str) -> int:
    """Finds a colour among xterm's 256, which are the only ones drawn."""
    red, green, blue = bytes.fromhex(colour)
    if red == green == blue and red not in _CUBE:
        return 232 + (red - 8) // 10
    return 16 + 36 * _CUBE.index(red) + 6 * _CUBE.index(green) + _CUBE.index(blue)
