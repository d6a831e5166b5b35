"""The REPL's commands, and telling a line that is one from a line that is a step."""

import os
import random
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from _rulespec import shell
from _rulespec.folders import unused_path
from _rulespec.model import Observation, manual
from _rulespec.model.notation.step_reader import first_steps, read_steps
from _rulespec.model.sights import HIDDEN
from _rulespec.players.appraisal import Analysis
from _rulespec.render import palette
from _rulespec.session import saves, secrecy
from _rulespec.session.session import Session, new_seed
from _rulespec.terminal.repl import Repl
from rulespec.diagnostics import closest, counted, shortened
from rulespec.errors import PositionError, RecordError, RulespecError, UnreadableMoveError

TO_WRITE_ONE = "`save`, and open the game with --referee to write one"


class CommandError(RulespecError):
    """A command was used wrongly."""


class Command(NamedTuple):
    run: Callable[[Repl, str], None]
    argument: str
    summary: str


def offered(repl: Repl) -> dict[str, Command]:
    return FOR_REPLAY if repl.replaying else FOR_PLAY


def enter(repl: Repl, line: str) -> None:
    """Runs a command or plays steps. A legal step comes first, so `/` before a command's name insists on it."""
    line = line.strip().lstrip("\ufeff") or ("next" if repl.replaying else "")
    name, _, argument = line.removeprefix("/").partition(" ")
    command = offered(repl).get(ALIASES.get(name.lower(), name.lower()))

    def obey() -> None:
        if command and (line.startswith("/") or not _is_step(repl, line)):
            command.run(repl, argument.strip())
        elif line and not line.startswith("#"):
            _play(repl, line)

    repl.attempt(obey)


def _is_step(repl: Repl, text: str) -> bool:
    return bool(repl.legal_steps()) and any(not rest for _, rest in first_steps(repl.session.position, text))


def _play(repl: Repl, text: str) -> None:
    guess, start = closest(text.split()[0].removeprefix("/"), offered(repl)), repl.session.position
    advice = f"did you mean `{guess}`?" if guess else "`help` lists them"
    if repl.replaying or text.startswith("/"):
        raise CommandError(f"there is no such command here; {advice}")
    try:
        for step in repl.session.typed_steps(text):
            repl.play(step)
    except UnreadableMoveError:
        if guess and repl.session.position is start:
            raise CommandError(f"there is no such move or command; {advice}") from None
        raise


def _help(repl: Repl, _: str) -> None:
    lines = []
    if advice := manual.advice(repl.session.rules):
        lines += [advice, ""]
    if steps := repl.legal_steps():
        lines += [f"Type a move, such as {steps[0]}, or a command."]
    lines += [f"  {f'{name} {each.argument}':16}{each.summary}" for name, each in offered(repl).items()]
    repl.say("\n".join([*lines, *repl.keys]))


def _rules(repl: Repl, _: str) -> None:
    repl.say("\n".join(manual.summary(repl.session.rules)))


def _moves(repl: Repl, start: str) -> None:
    position = _asked(repl).position
    steps = [step for step in position.legal_steps() if step.text.startswith(start) or step.name == start]
    if not steps:
        # A cell has names that no step is written with.
        with suppress(PositionError):
            cell = position.rules.topology.find(start, str(position.player))
            steps = [step for step in position.legal_steps() if cell in step.cells]
    repl.say("\n".join(manual.steps_by_name(steps)) or f"No legal move begins with `{shortened(start)}`.")


def _board(repl: Repl, _: str) -> None:
    repl.light(set())


def _asked(repl: Repl) -> Session:
    """Gives the session, if the steps that are legal in it are the viewer's to know."""
    session = repl.session
    if session.position.over:
        raise CommandError("the game is over")
    if session.position.player != session.viewer and not session.observation().is_whole:
        raise CommandError(f"it is {session.position.player}'s turn")
    return session


def _hint(repl: Repl, _: str) -> None:
    position = _asked(repl).position
    position.legal_steps()

    def tell(analysis: Analysis) -> None:
        if repl.session.position is position:
            best = position.steps_by_text()[str(analysis.steps[0].step)]
            repl.light(set(best.cells))
            rest = [f"   or {each.step} ({each.step.name}), {each.prospect}" for each in analysis.steps[1:]]
            repl.say("\n".join([f"Hint: {best} ({best.name}), {analysis.steps[0].prospect}", *rest]))

    repl.work("Thinking", repl.computers.advice(repl.session), tell)


def _count(argument: str, most: int) -> int:
    if argument == "all":
        return most
    if argument and not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise CommandError(f"`{shortened(argument)}` is not a number from 1 up, or `all`")
    return min(int(argument or 1), most)


def _travel(repl: Repl, argument: str, direction: int) -> None:
    distance = repl.session.travel(direction, _count(argument, len(repl.session.steps)))
    if not distance:
        raise CommandError(f"there is nothing to {'redo' if direction > 0 else 'undo'}")
    repl.say(f"{'Redid' if direction > 0 else 'Undid'} {counted(distance, 'step')}.")
    repl.moved()


def _step(repl: Repl, argument: str, direction: int) -> None:
    session = repl.session
    room = len(session.steps) - session.index if direction > 0 else session.index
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
    drawn = new_seed() if old.is_seed_shown else random.Random(old.seed).getrandbits(32)
    seed = int(argument) if argument else drawn
    session = Session(old.rules, old.seats, seed, old.start_text, old.referee, is_start_secret=True)
    repl.say("A new game.")
    repl.begin(session)


def _path(argument: str, usage: str) -> Path:
    if not argument or "\0" in argument:
        raise CommandError(f"name a file: `{usage}`")
    is_quoted = len(argument) > 2 and argument[0] == argument[-1] and argument[0] in "'\""
    return Path(os.path.expanduser(argument[1:-1] if is_quoted else argument))


def _save(repl: Repl, argument: str) -> None:
    path = _path(argument or str(unused_path(Path(), saves.file_stem(repl.session.rules), ".json")), "save FILE")
    saved, replaced = repl.session.saved(), _saved_game_at(path)
    try:
        aside = replaced.set_aside(path.stem) if replaced and not saved.holds(replaced) else None
    except OSError as error:
        problem = f"{path} holds another game, and no copy of that could be kept: {error.strerror}"
        raise CommandError(f"{problem}; choose another name") from None
    try:
        saved.write(path)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
    repl.say(f"Saved {counted(repl.session.index, 'step')} in {path}.")
    if aside:
        repl.say(f"The game that was there is kept in {aside}.")


def _saved_game_at(path: Path) -> saves.SavedGame | None:
    """Reads what saving there would replace, which must be a saved game or nothing."""
    if not os.path.exists(path) or (path.is_file() and not path.stat().st_size):
        return None
    with suppress(RecordError):
        if path.is_file():
            return saves.read_saved(path)
    raise CommandError(f"{path} is there already and is not a saved game, so it stays; choose another name")


def _load(repl: Repl, argument: str) -> None:
    _open(repl, _path(argument, "load FILE"))


def _resume(repl: Repl, _: str) -> None:
    if repl.unfinished is None:
        raise CommandError("no unfinished game of these rules is waiting; `load FILE` opens a saved one")
    path = repl.unfinished
    _open(repl, path)
    repl.unfinished = None if repl.unfinished == path else repl.unfinished


def _open(repl: Repl, path: Path) -> None:
    session = Session.resumed(path, repl.session.rules.engine_type, referee=repl.session.referee)
    repl.say(f"{session.rules.title}, after {counted(session.index, 'step')}.")
    repl.begin(session)


def _rule_file(repl: Repl) -> str:
    return os.path.abspath(str(repl.session.rules.spec.source.path))


def _edit(repl: Repl, _: str) -> None:
    import shutil
    import subprocess

    usual = next(filter(shutil.which, ("nano", "vi", "notepad")), "")
    try:
        editor = shell.split(os.environ.get("EDITOR") or os.environ.get("VISUAL") or usual)
    except ValueError as error:
        raise CommandError(f"cannot read $EDITOR: {error}") from None
    # Windows would not find `code.cmd` by its bare name.
    program = shutil.which(editor[0]) if editor else None
    if program is None:
        problem = f"there is no editor called `{editor[0]}`" if editor else "there is no editor"
        raise CommandError(f"{problem}; set $EDITOR, or open {_rule_file(repl)} in any other")

    def run() -> None:
        if status := subprocess.call([program, *editor[1:], _rule_file(repl)]):
            raise CommandError(f"`{editor[0]}` failed, with exit status {status}")

    repl.lend_terminal(run)


def _set(repl: Repl, argument: str) -> None:
    rules = repl.session.rules
    if not argument:
        repl.say("\n".join(manual.options(rules)) or f"{rules.title} has no options.")
        return
    settings = [setting.partition("=") for setting in re.sub(r"\s*=\s*", "=", argument).replace(",", " ").split()]
    if not settings or not all(name and value for name, _, value in settings):
        raise CommandError("write `set NAME=VALUE`; `set` alone lists the options")
    repl.session.change_rules(rules.with_options(rules.chosen | {name: value for name, _, value in settings}))
    repl.say(f"Now {' '.join(map(''.join, settings))}.")
    repl.moved()


def _find(repl: Repl, condition: str) -> None:
    if not condition:
        raise CommandError("write `find CONDITION`, as in `find count(mine) > 20`")
    is_quoted = condition[0] in "'\"" and condition[0] == condition[-1]
    _run_apart(repl, "Looking", "find", condition[1:-1] if is_quoted else condition)


def _run_apart(repl: Repl, doing: str, name: str, *words: str) -> None:
    """Runs a command of the shell's on these rules, with these options."""
    from _rulespec.session.apart import run_apart

    rules = repl.session.rules
    repl.work(doing, lambda stop: run_apart(rules, rules.chosen, name, words, stop), repl.say)


def _as_referee(session: Session) -> bool:
    """Tells whether a command may use the true position. If it may and there are secrets, that is a peek."""
    if session.referee and session.has_secrets:
        session.peek()
    return session.referee


def _eval(repl: Repl, argument: str) -> None:
    from _rulespec.session.evaluation import evaluate

    if not argument:
        raise CommandError("write `eval EXPR`, as in `eval count(mine)`")
    session = repl.session
    answer = evaluate(session.position, session.viewer, argument, _as_referee(session))
    if answer.cells:
        repl.light(answer.cells)
    repl.say(answer.text, palette.STRONG)


def _why(repl: Repl, argument: str) -> None:
    from _rulespec.model.why_illegal import explain

    if not argument:
        raise CommandError("write `why MOVE`, with a move that is not legal")
    referee = _as_referee(repl.session)
    position = repl.session.position if referee or repl.session.position.over else _asked(repl).position
    position.legal_steps()
    with secrecy.only_imagined():
        repl.say(explain(position, argument, referee))


def _trace(repl: Repl, argument: str) -> None:
    from _rulespec.session.tracing import trace

    session, referee = repl.session, _as_referee(repl.session)
    if argument:
        position = session.position if referee and not session.position.over else _asked(repl).position
        # Reading on past a step would play it, and what is refused then could tell what it uncovered.
        if (firsts := first_steps(position, argument)) and all(rest for _, rest in firsts):
            raise CommandError(f"`trace` takes one step, such as `{firsts[0][0]}`")
        before, step, after = position, read_steps(position, argument)[0], None
    elif session.index:
        before, step, after = session.line[-2], session.steps[session.index - 1], session.position
    else:
        raise CommandError("no step has been played; `trace STEP` tries one out")
    with secrecy.only_imagined():
        repl.say(trace(before, step, session.viewer, referee, after))


def _example(repl: Repl, argument: str) -> None:
    from _rulespec.session.example_writer import write_example

    session = repl.session
    is_untold = any(HIDDEN in Observation(session.position, seat).history for seat in session.viewers)
    if is_untold and not _as_referee(session):
        raise CommandError(f"an example holds every step, and some were secret; {TO_WRITE_ONE}")
    if session.positions[0].uses_chance or session.start_text is not None:
        if session.has_secrets and not _as_referee(session):
            problem = "an example holds the start of the game, which tells every hidden piece and roll"
            raise CommandError(f"{problem}; {TO_WRITE_ONE}")
        session.is_seed_shown = True
    repl.say_to_copy(write_example(session, argument.strip('"') or "the game so far"))


def _quit(repl: Repl, _: str) -> None:
    repl.is_done = True


_LOOKING = {
    "moves": Command(_moves, "[TEXT]", "list the legal moves, or those that begin so"),
    "hint": Command(_hint, "", "show the best few steps, with their chances"),
    "board": Command(_board, "", "show the board again"),
    "rules": Command(_rules, "", "explain the game"),
    "why": Command(_why, "MOVE", "show the line of the rules that forbids a move"),
    "trace": Command(_trace, "[STEP]", "show the lines that the last step ran, or that one would"),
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
    "test": Command(lambda repl, _: _run_apart(repl, "Testing", "test"), "", "run `rulespec test` on these rules"),
    "find": Command(_find, "CONDITION", "look for a game in which that holds after a turn"),
    **_LEAVING,
}
FOR_REPLAY = {
    "next": Command(lambda repl, count: _step(repl, count, 1), "[N|all]", "step forward; so does an empty line"),
    "back": Command(lambda repl, count: _step(repl, count, -1), "[N|all]", "step back"),
    **_LOOKING,
    **_LEAVING,
}
ALIASES = {"exit": "quit", "q": "quit", "?": "help"}
