"""Makes the pictures in this folder from the real screen and the real page: `python -m docs.images.make_pictures`.

Needs the development dependencies and the DejaVu Sans Mono fonts, and Chromium.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import rulespec
from tests.terminal.pseudo_terminal import PseudoTerminal
from tests.web import browsing
from tests.web.serving import Server

HERE = Path(__file__).parent
EFFORT = 150_000
CELL_WIDTH, CELL_HEIGHT, MARGIN = 12, 24, 16
PAPER, INK = "#121212", "#d0d0d0"
FONTS = {is_bold: ImageFont.truetype(f"DejaVuSansMono{'-Bold' * is_bold}.ttf", 20) for is_bold in (False, True)}
HALF_BLOCKS = {"▀": 0, "▄": CELL_HEIGHT // 2}


def photograph(terminal, path):
    screen = terminal.screen
    image = Image.new("RGB", (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN), PAPER)
    draw = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            ink, paper = (
                (INK if cell.fg == "default" else f"#{cell.fg}"),
                (PAPER if cell.bg == "default" else f"#{cell.bg}"),
            )
            ink, paper = (paper, ink) if cell.reverse else (ink, paper)
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            draw.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), paper)
            if cell.data in HALF_BLOCKS:
                top = y + HALF_BLOCKS[cell.data]
                draw.rectangle((x, top, x + CELL_WIDTH - 1, top + CELL_HEIGHT // 2 - 1), ink)
            else:
                draw.text((x, y), cell.data, ink, FONTS[cell.bold])
    image.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def midgame(name, opening, steps, seed, folder):
    """A saved game in which the computer has played both sides for a while."""
    state, computer = rulespec.load(name).start(seed), rulespec.Computer(effort=EFFORT, seed=seed)
    for step in opening:
        state = state.play(step)
    for _ in range(steps):
        state = state.play(computer(state.view(state.player)))
    path = Path(folder, f"{name}.json")
    path.write_text(state.record().to_json(), encoding="utf-8")
    return state, path


def expansao(folder):
    state, path = midgame("expansao", [], 34, 2, folder)
    clones = [move for move in state.moves() if move.name == "clone"]
    best = max(clones, key=lambda move: state.play(move).scores[state.player])
    with PseudoTerminal("play", "--resume", path, XDG_STATE_HOME=folder) as terminal:
        terminal.wait_for("red>")
        terminal.click(best.given["from"][0])
        terminal.hover(best.choices["to"])
        terminal.wait_for(f"{best}:")
        terminal.settle()
        photograph(terminal, HERE / "expansao.png")


def pocket_cats(folder):
    _, path = midgame("pocket_cats", ["royal_claws", "crooks"], 36, 8, folder)
    with PseudoTerminal("play", "--resume", path, columns=104, XDG_STATE_HOME=folder) as terminal:
        terminal.wait_for("first>")
        terminal.settle()
        photograph(terminal, HERE / "pocket_cats.png")


def browser(folder):
    """Shows the two games that the terminal's pictures left in the folder."""
    shots = []
    desktop = {"viewport": {"width": 1060, "height": 740}}
    with browsing.chromium() as chromium:
        for name, device in (("pocket_cats", desktop), ("expansao", browsing.PHONE | {"color_scheme": "dark"})):
            with Server(Path(folder), "--resume", f"{name}.json") as server:
                page = browsing.open_page(chromium, server.url, **device)
                page.wait_for_selector("[data-pick]")
                if name == "expansao":
                    page.locator("[data-pick]").nth(3).tap()
                page.wait_for_load_state("networkidle")
                shots.append(Image.open(io.BytesIO(page.screenshot())))
    image = Image.new("RGB", (sum(shot.width for shot in shots) + MARGIN, shots[0].height), "#ffffff")
    image.paste(shots[0], (0, 0))
    image.paste(shots[1], (shots[0].width + MARGIN, 0))
    image.save(HERE / "browser.png", optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        expansao(scratch)
        pocket_cats(scratch)
        browser(scratch)
