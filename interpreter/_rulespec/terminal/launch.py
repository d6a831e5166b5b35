"""Opens the board screen where it can be shown, and the line REPL elsewhere."""

import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from _rulespec import shell
from _rulespec.render.styled.lines import for_stream, is_capable_terminal, safe, wants_colour
from _rulespec.session.computers import Computers
from _rulespec.session.session import Session
from _rulespec.terminal import status
from _rulespec.terminal.repl import Repl
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.frame import draw_frame
from rulespec.errors import PlayError

ENTER_FULL_SCREEN, LEAVE_FULL_SCREEN = "\x1b[?1049h\x1b[H", "\x1b[?1049l"


def has_screen(plain: bool) -> bool:
    return not plain and is_capable_terminal() and "utf" in sys.stdout.encoding.lower()


def launch(session: Session, plain: bool, replaying: bool = False, computers: Computers | None = None) -> Repl:
    """Plays a session until the players leave."""
    if not has_screen(plain):
        from _rulespec.terminal.line_repl import LineRepl

        repl = LineRepl(session, replaying, computers)
        with _discreetly(repl):
            repl.run()
        return repl
    screen = Screen(session, replaying, computers)
    try:
        with _leaving_at_sigterm(), suppress(EOFError), _discreetly(screen):
            _run(screen, wants_colour(sys.stdout))
    finally:
        _say_farewell(screen)
    return screen


@contextmanager
def _leaving_at_sigterm() -> Iterator[None]:
    """Leaves by an exception, which puts the terminal back as it was. Only the main thread can hear a signal."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, usual)
        yield


@contextmanager
def _discreetly(repl: Repl) -> Iterator[None]:
    """Keeps secrets out of an error that ends the sitting."""
    try:
        yield
    except PlayError as error:
        raise repl.session.discreet(error) from None


def _run(screen: Screen, colour: bool) -> None:
    """Runs the screen. The board is shown before prompt-toolkit is loaded, which takes as long as all the rest."""
    columns, rows = shutil.get_terminal_size()
    is_early = sys.platform != "win32"
    if is_early:
        lines = draw_frame(screen, columns, rows - 1, colour).lines()
        print(ENTER_FULL_SCREEN + "\n".join(for_stream(line, sys.stdout) for line in lines), end="", flush=True)

    def take_over() -> None:
        nonlocal is_early
        if is_early:
            # It stays in the buffer until the first frame follows it, so nothing flickers.
            board.application.output.write_raw(LEAVE_FULL_SCREEN)
        is_early = False
        board.start()

    try:
        from _rulespec.terminal.screen.application import BoardApplication

        board = BoardApplication(screen, colour)
        board.application.run(pre_run=take_over)
    finally:
        if is_early:
            print(LEAVE_FULL_SCREEN, end="")


def _say_farewell(screen: Screen) -> None:
    """Prints what is worth keeping once the screen is gone."""
    session, lines = screen.session, [*screen.keepsakes]
    if screen.failure:
        lines.append(str(screen.failure))
    if session.position.over and not screen.replaying:
        with suppress(PlayError):
            lines.append(status.outcome(session.observation()))
    if session.peeked:
        lines.append(status.PEEKED)
    if session.autosave and session.autosave.is_behind:
        lines.append("The last steps of this game could not be saved.")
    if path := session.autosave and session.autosave.unfinished:
        lines.append(f"To go on with this game: rulespec play --resume {shell.quoted(path)}")
    for line in "\n".join(lines).splitlines():
        print(safe(line))
