"""Opens the board screen where it can be shown, and the line REPL elsewhere."""

from interpreter.terminal.line_repl import LineRepl
from interpreter.terminal.session import Session


def launch(session: Session, plain: bool, referee: bool, replaying: bool = False) -> int:
    return LineRepl(session, referee, replaying).run()
