"""The REPL's commands."""

from __future__ import annotations

import itertools
import os
import random
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from _rulespec.model import manual
from _rulespec.model.rules import Game
from _rulespec.players.appraisal import Analysis, Appraisal
from _rulespec.render import palette
from _rulespec.session import changes, computers, saves
from _rulespec.session.session import Session
from rulespec.diagnostics import counted, shortened
from rulespec.errors import RecordError, RulespecError

if TYPE_CHECKING:
    from _rulespec.terminal.repl import Repl


class CommandError(RulespecError):
    """A command was used wrongly."""


class Command(NamedTuple):
    run: Callable[[Repl, str], None]
    argument: str
    summary: str


def _help(repl: Repl, _: str) -> None:
    lines = []
    if advice := manual.advice(repl.session.game):
        lines += [advice, ""]
    if moves := repl.legal_moves():
        lines += [f"Type a move, such as {moves[0]}, or a command."]
    lines += [f"  {f'{name} {each.argument}':16}{each.summary}" for name, each in repl.commands.items()]
    repl.say("\n".join([*lines, *repl.keys]))


def _rules(repl: Repl, _: str) -> None:
    repl.say("\n".join(manual.rules(repl.session.game)))


def _moves(repl: Repl, _: str) -> None:
    repl.say("\n".join(manual.moves_by_name(_asked(repl).state.moves())))


def _board(repl: Repl, _: str) -> None:
    repl.light(set())


def _asked(repl: Repl) -> Session:
    """The session, if the steps that are legal in it are the viewer's to know."""
    session = repl.session
    if session.state.over:
        raise CommandError("the game is over")
    if session.state.player != session.viewer and session.view()._unseen:
        raise CommandError(f"it is {session.state.player}'s turn")
    return session


def _hint(repl: Repl, _: str) -> None:
    state = _asked(repl).state

    def tell(analysis: Analysis) -> None:
        if repl.session.state is state:
            best = state._by_text()[str(analysis.steps[0].move)]
            repl.light(changes.chosen_cells(state, best))
            rest = [f"   or {step.move} ({step.move.name}), {_prospect(step)}" for step in analysis.steps[1:]]
            repl.say("\n".join([f"Hint: {best} ({best.name}), {_prospect(analysis.steps[0])}", *rest]))

    repl.work("Thinking", repl.computers.advice(repl.session), tell)


def _prospect(step: Appraisal) -> str:
    if step.proven:
        return ("a forced loss", "a draw with best play", "a forced win")[round(2 * step.chance)]
    return f"about {min(max(step.chance, 0.01), 0.99):.0%} to win"


def _count(argument: str, most: int) -> int:
    if argument == "all":
        return most
    if argument and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise CommandError(f"`{shortened(argument)}` is not a number from 1 up, or `all`")
    return min(int(argument or 1), most)


def _travel(repl: Repl, argument: str, direction: int) -> None:
    session = repl.session
    start = session.index
    for _ in range(_count(argument, len(session.moves))):
        index = session.decision(direction)
        if index is None:
            break
        session.index = index
    if session.index == start:
        raise CommandError(f"there is nothing to {'redo' if direction > 0 else 'undo'}")
    session.go_to(session.index)
    repl.say(f"{'Redid' if direction > 0 else 'Undid'} {counted(abs(session.index - start), 'step')}.")
    repl.moved()


def _step(repl: Repl, argument: str, direction: int) -> None:
    session = repl.session
    room = len(session.moves) - session.index if direction > 0 else session.index
    distance = _count(argument, room) * direction
    if not room:
        repl.say(f"This is the {'end' if direction > 0 else 'start'} of the record.")
        return
    session.go_to(session.index + distance)
    if distance == 1:
        repl.stepped()
    else:
        repl.moved()


def _new(repl: Repl, argument: str) -> None:
    old = repl.session
    if argument and not (argument.isdecimal() and len(argument) <= 30):
        raise CommandError(f"`{shortened(argument)}` is not a seed: write a whole number, or nothing")
    # Drawn from the old seed, so that `--seed` fixes every game of a sitting.
    seed = int(argument) if argument else random.Random(old.seed).getrandbits(32)
    session = Session(old.game, old.seats, seed, old.position)
    if old.autosave and old.autosave.path.exists():
        repl.unfinished = old.autosave.path
    repl.say("A new game.")
    repl.begin(session)


def _path(argument: str, usage: str) -> Path:
    if not argument or "\0" in argument:
        raise CommandError(f"name a file: `{usage}`")
    is_quoted = len(argument) > 2 and argument[0] == argument[-1] and argument[0] in "'\""
    return Path(os.path.expanduser(argument[1:-1] if is_quoted else argument))


def _save(repl: Repl, argument: str) -> None:
    path = _path(argument or _free_name(repl.session.game), "save FILE")
    if os.path.exists(path) and not (path.is_file() and (not path.stat().st_size or _is_saved_game(path))):
        raise CommandError(f"{path} is there already and is not a saved game, so it stays; choose another name")
    try:
        repl.session.saved().write(path)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
    repl.say(f"Saved {counted(repl.session.index, 'step')} in {path}.")


def _free_name(game: Game) -> str:
    names = (f"{game.name}{f'-{number}' if number > 1 else ''}.json" for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def _is_saved_game(path: Path) -> bool:
    with suppress(RecordError):
        return bool(saves.read_saved(path))
    return False


def _load(repl: Repl, argument: str) -> None:
    _open(repl, _path(argument, "load FILE"))


def _resume(repl: Repl, _: str) -> None:
    if repl.unfinished is None:
        raise CommandError("no unfinished game of these rules is waiting; `load FILE` opens a saved one")
    _open(repl, repl.unfinished)
    repl.unfinished = None


def _open(repl: Repl, path: Path) -> None:
    session = Session.resumed(path, repl.session.game._engine_type)
    repl.say(f"{session.game.title}, after {counted(session.index, 'step')}.")
    repl.begin(session)


def _rule_file(repl: Repl) -> str:
    return os.path.abspath(str(repl.session.game._spec.source.path))


def _edit(repl: Repl, _: str) -> None:
    import shlex
    import shutil
    import subprocess

    usual = next(filter(shutil.which, ("nano", "vi", "notepad")), "")
    try:
        editor = shlex.split(os.environ.get("EDITOR") or os.environ.get("VISUAL") or usual, posix=os.name == "posix")
    except ValueError as error:
        raise CommandError(f"cannot read $EDITOR: {error}") from None
    if not editor or not shutil.which(editor[0]):
        problem = f"there is no editor called `{editor[0]}`" if editor else "there is no editor"
        raise CommandError(f"{problem}; set $EDITOR, or open {_rule_file(repl)} in any other")

    def run() -> None:
        if status := subprocess.call([*editor, _rule_file(repl)]):
            raise CommandError(f"`{editor[0]}` failed, with exit status {status}")

    repl.lend_terminal(run)


def _set(repl: Repl, argument: str) -> None:
    game = repl.session.game
    if not argument:
        repl.say("\n".join(manual.options(game)) or f"{game.title} has no options.")
        return
    settings = [setting.partition("=") for setting in re.sub(r"\s*=\s*", "=", argument).replace(",", " ").split()]
    if not settings or not all(name and value for name, _, value in settings):
        raise CommandError("write `set NAME=VALUE`; `set` alone lists the options")
    repl.session.change_rules(game._with(game._chosen | {name: value for name, _, value in settings}))
    repl.say(f"Now {' '.join(map(''.join, settings))}.")
    repl.moved()


def _test(repl: Repl, _: str) -> None:
    import subprocess

    settings = [f"--set={name}={manual.written(value)}" for name, value in repl.session.game._chosen.items()]
    # In a process of its own, which can be stopped at any moment and leaves the screen its share of the time.
    command = [sys.executable, "-P", "-m", "rulespec", "test", _rule_file(repl), *settings]

    def run(stop: computers.Stop) -> str:
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as test:
            try:
                while not stop():
                    with suppress(subprocess.TimeoutExpired):
                        return test.communicate(timeout=0.1)[0].decode(errors="replace").strip()
            finally:
                test.kill()
        return ""

    repl.work("Testing", run, repl.say)


def _eval(repl: Repl, argument: str) -> None:
    from _rulespec.session.evaluation import evaluate

    if not argument:
        raise CommandError("write `eval EXPR`, as in `eval count(mine)`")
    answer = evaluate(repl.session.state, repl.session.viewer, argument, repl.referee)
    if answer.cells:
        repl.light(answer.cells)
    repl.say(answer.text, palette.STRONG)


def _why(repl: Repl, argument: str) -> None:
    from _rulespec.model.why_illegal import explain

    if not argument:
        raise CommandError("write `why MOVE`, with a move that is not legal")
    state = repl.session.state if repl.referee or repl.session.state.over else _asked(repl).state
    repl.say(explain(state, argument, repl.referee))


def _example(repl: Repl, argument: str) -> None:
    from _rulespec.session.example_writer import write_example

    repl.say_to_copy(write_example(repl.session, argument.strip('"') or "the game so far"))


def _quit(repl: Repl, _: str) -> None:
    repl.is_done = True


_LOOKING = {
    "moves": Command(_moves, "", "list the legal moves"),
    "hint": Command(_hint, "", "show the best few steps, with their chances"),
    "board": Command(_board, "", "show the board again"),
    "rules": Command(_rules, "", "explain the game"),
    "why": Command(_why, "MOVE", "show the line of the rules that forbids a move"),
    "eval": Command(_eval, "EXPR", "work out an expression; its cells light up"),
    "example": Command(_example, "TITLE", "write the game so far as an example block"),
}
_LEAVING = {"help": Command(_help, "", "show this"), "quit": Command(_quit, "", "leave")}
FOR_PLAY = {
    "undo": Command(lambda repl, count: _travel(repl, count, -1), "[N|all]", "take back your last step"),
    "redo": Command(lambda repl, count: _travel(repl, count, 1), "[N|all]", "play it again"),
    "new": Command(_new, "[SEED]", "start again"),
    "save": Command(_save, "[FILE]", "save the game"),
    "load": Command(_load, "FILE", "open a saved game"),
    "resume": Command(_resume, "", "go on with the last unfinished game"),
    **_LOOKING,
    "edit": Command(_edit, "", "open the rules in $EDITOR; any save reloads them"),
    "set": Command(_set, "NAME=VALUE", "change an option"),
    "test": Command(_test, "", "run `rulespec test` on these rules"),
    **_LEAVING,
}
FOR_REPLAY = {
    "next": Command(lambda repl, count: _step(repl, count, 1), "[N|all]", "step forward; so does an empty line"),
    "back": Command(lambda repl, count: _step(repl, count, -1), "[N|all]", "step back"),
    **_LOOKING,
    **_LEAVING,
}
ALIASES = {"exit": "quit", "q": "quit", "?": "help"}
