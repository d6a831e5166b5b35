"""A seat for another program, written `ugi:COMMAND` or `uai:COMMAND`."""

import os
import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from _rulespec import shell
from _rulespec.bridges.protocols.child_process import ChildProcess
from _rulespec.bridges.protocols.uai import Uai
from _rulespec.bridges.protocols.ugi import SEED_OPTION, Ugi
from _rulespec.model import Position, Rules, Step
from _rulespec.model.records import record_of
from _rulespec.players.seats import USUAL_SECONDS, ForfeitError
from rulespec.diagnostics import printable, shortened
from rulespec.errors import RulesError, RulespecError

PROTOCOLS = {protocol.name: protocol for protocol in (Ugi(), Uai())}
SECONDS_TO_GREET, SECONDS_TO_GET_READY, SECONDS_OF_GRACE, SECONDS_TO_LEAVE = 20.0, 60.0, 5.0, 0.3
LONGEST_LINE, LONGEST_ANSWER = 1 << 16, 1 << 23


class EngineStartError(RulespecError):
    """The seat names no engine that can play this game."""


class _FaultError(Exception):
    """What an engine did wrong, in words that follow its name."""


def is_outside_seat(text: str) -> bool:
    protocol, colon, _ = text.partition(":")
    return bool(colon) and protocol.lower() in PROTOCOLS


def command_of(text: str) -> list[str]:
    """Reads a seat's program and its arguments. Raises EngineStartError if there is no such program."""
    written = text.partition(":")[2]
    try:
        words = shell.split(written)
    except ValueError as error:
        raise EngineStartError(f"cannot read the command in `{shortened(text)}`: {str(error).lower()}") from None
    if not words or "\0" in written:
        raise EngineStartError(f"`{shortened(text)}` names no command; write one after the colon")
    program = os.path.expanduser(words[0])
    if not shutil.which(program):
        if shutil.which(os.path.join(os.curdir, program)):
            reason = f"for the one in this folder, write `./{program}`"
        else:
            reason = "it is not executable" if os.path.exists(program) else "there is no such program"
        raise EngineStartError(f"cannot start the engine `{shortened(words[0], 200)}`: {reason}")
    return [program, *words[1:]]


@contextmanager
def outside_seat(text: str, rules: Rules, seconds: float | None) -> Iterator["OutsideEngine"]:
    """Starts an engine that has `seconds` for a step, and ends it afterwards. Raises EngineStartError if it cannot."""
    with closing(OutsideEngine(text, rules, seconds)) as engine:
        engine.start()
        yield engine


class OutsideEngine:
    """Asks a program for steps, game after game. A forfeit ends its process, and the next question starts a new one."""

    def __init__(self, text: str, rules: Rules, seconds: float | None) -> None:
        self._text, self._rules, self._seconds = text, rules, seconds or USUAL_SECONDS
        self._protocol = PROTOCOLS[text.partition(":")[0].lower()]
        self._name = f"the engine `{shortened(text.partition(':')[2].strip())}`"
        self._child: ChildProcess | None = None
        self._offered: set[str] = set()
        self._last_asked: Position | None = None
        self._is_closed = False

    def start(self) -> None:
        protocol, command = self._protocol, command_of(self._text)
        try:
            protocol.check(self._rules)
            self._child, self._last_asked = ChildProcess(command, LONGEST_LINE + 1), None
            self._send(protocol.name)
            greeting = self._answer(protocol.name, f"{protocol.name}ok", SECONDS_TO_GREET)
            offers = (" ".join(words[2:]) for words in greeting if words[:2] == ["option", "name"])
            self._offered = {offer.partition(" type ")[0].casefold() for offer in offers}
            if SEED_OPTION in protocol.options(self._rules, 0) and SEED_OPTION.casefold() not in self._offered:
                raise _FaultError(f"has no option `{SEED_OPTION}`, so it cannot follow the chance in this game")
        except (_FaultError, OSError, RulespecError) as error:
            self._end()
            reason = f"it {error}" if isinstance(error, _FaultError) else getattr(error, "strerror", error)
            raise EngineStartError(f"cannot start {self._name}: {reason}") from None

    def close(self) -> None:
        """Tells the engine to quit, and ends it. Any thread may call this."""
        self._is_closed = True
        self._send("stop", "quit")
        self._end(SECONDS_TO_LEAVE)

    def __call__(self, position: Position, chance: random.Random, stop: Callable[[], bool] = lambda: False) -> Step:
        try:
            if self._child is None and not self._is_closed:
                self.start()
            return self._ask(position, stop)
        except EngineStartError as error:
            raise ForfeitError(str(error)) from None
        except _FaultError as fault:
            self._end()
            raise ForfeitError(f"{self._name} {fault}") from None

    def _ask(self, position: Position, stop: Callable[[], bool]) -> Step:
        protocol = self._protocol
        if not _follows(position, self._last_asked):
            for name, value in protocol.options(position.rules, record_of(position).seed).items():
                if name.casefold() in self._offered:
                    self._send(f"setoption name {name} value {value}")
            self._get_ready()
            self._send(f"{protocol.name}newgame")
            self._get_ready()
        self._last_asked = position
        self._send(f"position {protocol.write_position(position)}")
        remarks = self._get_ready()
        self._send(f"go movetime {max(1, round(self._seconds * 1000))}")
        *_, answer = self._answer("go", "bestmove", self._seconds + SECONDS_OF_GRACE, stop)
        if len(answer) < 2:
            raise _FaultError("sent `bestmove` without a move")
        try:
            return protocol.read_step(position, answer[1])
        except RulesError:
            raise
        except RulespecError as error:
            said = [" ".join(words[2:]) for words in remarks if words[:3] == ["info", "string", "error:"]]
            cause = f"; it had said: {shortened(said[-1], 200)}" if said else ""
            raise _FaultError(f"played an illegal move: {error}{cause}") from None

    def _get_ready(self) -> list[list[str]]:
        self._send("isready")
        return self._answer("isready", "readyok", SECONDS_TO_GET_READY)

    def _send(self, *lines: str) -> None:
        if child := self._child:
            child.send("".join(printable(line) + "\n" for line in lines).encode())

    def _answer(
        self, question: str, last_word: str, seconds: float, stop: Callable[[], bool] = lambda: False
    ) -> list[list[str]]:
        """Reads the words of each line, up to the line that starts with that word."""
        child, deadline = self._child, time.monotonic() + seconds
        lines: list[list[str]] = []
        size, is_hurried = 0, False
        while not lines or lines[-1][0] != last_word:
            if child is None or self._is_closed:
                raise _FaultError("was closed")
            if not is_hurried and (is_hurried := stop()):
                self._send("stop")
            try:
                line = child.receive()
            except EOFError:
                raise _FaultError(child.fate()) from None
            # Even an empty line costs time and memory to take in.
            size += len(line) + 64 if line else 0
            if len(line) > LONGEST_LINE:
                raise _FaultError(f"flooded its output: a line may have {LONGEST_LINE >> 10} KB at most")
            if size > (most := LONGEST_ANSWER * max(1, self._seconds)):
                raise _FaultError(
                    f"flooded its output: the answer to `{question}` may have {most / 2**20:g} MB at most"
                )
            lines += filter(None, [line.decode("utf-8-sig", "replace").split()])
            if time.monotonic() > deadline and (not lines or lines[-1][0] != last_word):
                raise _FaultError(f"did not answer `{question}` with `{last_word}` within {seconds:g} s")
        return lines

    def _end(self, patience: float = 0) -> None:
        child, self._child = self._child, None
        if child:
            child.end(patience)


def _follows(position: Position, earlier: Position | None) -> bool:
    """Tells whether a position comes later in the same game."""
    if earlier is None or position.origin != earlier.origin:
        return False
    steps, before = position.history, earlier.history
    return len(steps) > len(before) and steps[: len(before)] == before
