"""Plays the engine's part in UGI or UAI."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TextIO

import attrs

from _rulespec.bridges.protocols.ugi import Ugi
from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Observation, Position, Rules
from _rulespec.players.appraisal import Analysis, Budget
from _rulespec.players.learning import store
from _rulespec.players.picking import searcher_for
from _rulespec.players.searcher import Searcher
from _rulespec.players.seats import USUAL_SECONDS
from rulespec.diagnostics import printable, shortened
from rulespec.errors import RulespecError, message_of
from rulespec.version import __version__

# For the answer to travel, and for the search to notice that its time is up.
SPARE_SECONDS, LARGEST_SHARE_TO_SPARE = 0.02, 0.25
SHORTEST_SEARCH = 0.001
STEPS_TO_GO = 30
LARGEST_NUMBER = 10**15
LONGEST_LINE = 1 << 22
CERTAIN_SCORE = 10_000


class Request(NamedTuple):
    command: str
    words: list[str]
    arrived: float
    is_cut_short: bool = False

    def whole_words(self) -> list[str]:
        """Gives the words. Raises RulespecError if some were left out, since the rest could mean something else."""
        if self.is_cut_short:
            raise RulespecError(f"a line may have {LONGEST_LINE:,} characters at most")
        return self.words


def budget_for(words: list[str], clock: tuple[str, str], waited: float = 0) -> Budget:
    """Reads a budget from the words after `go`.

    `clock` names the mover's time and increment; `waited` seconds are gone already.
    """
    if "infinite" in words:
        return Budget()
    numbers = {}
    for name, value in pairwise(words):
        with suppress(ValueError, OverflowError):
            numbers[name] = min(max(0, int(float(value))), LARGEST_NUMBER)
    allowed = [numbers["movetime"] / 1000] if "movetime" in numbers else []
    if clock[0] in numbers:
        left, increment = numbers[clock[0]] / 1000, numbers.get(clock[1], 0) / 1000
        allowed.append(min(left / (numbers.get("movestogo") or STEPS_TO_GO) + 0.8 * increment, left / 2))
    effort, depth = (max(1, numbers[name]) if name in numbers else None for name in ("nodes", "depth"))
    if not allowed:
        return Budget(None if effort or depth else USUAL_SECONDS, effort, depth)
    spare = min(SPARE_SECONDS, min(allowed) * LARGEST_SHARE_TO_SPARE)
    return Budget(max(SHORTEST_SEARCH, min(allowed) - spare - waited), effort, depth)


class Server:
    """Answers requests on one thread, in the order asked. A search looks at the input whenever it might stop."""

    def __init__(
        self,
        protocol: Ugi,
        rules: Rules,
        seed: int,
        choice: EngineChoice,
        say: Callable[[str], None],
        is_trained: bool = True,
    ) -> None:
        protocol.check(rules)
        self._protocol, self._rules, self._seed, self._choice = protocol, rules, seed, choice
        self._say: Callable[[str], None] = lambda line: say(printable(line))
        self._searcher: Searcher | None = None
        self._is_trained = is_trained
        self._position: Position | None = Position.start(rules, seed)
        self._words = ["startpos"]
        self._arriving = queue.SimpleQueue[Request]()
        self._waiting = deque[Request]()
        self._commands: dict[str, Callable[[Request], None]] = {
            protocol.name: self._greet,
            f"{protocol.name}newgame": lambda _: self._start_anew(),
            "isready": self._get_ready,
            "setoption": self._set_option,
            "position": self._set_position,
            "query": self._query,
            "go": self._go,
            "stop": lambda _: None,
        }

    def run(self, lines: TextIO) -> None:
        """Answers requests until `quit`, or the end of the lines."""
        threading.Thread(target=self._listen, args=(lines,), daemon=True).start()
        while True:
            request = self._waiting.popleft() if self._waiting else self._arriving.get()
            if request.command in ("quit", ""):
                return
            try:
                self._commands[request.command](request)
            except RulespecError as error:
                self._complain(error)

    def _listen(self, lines: TextIO) -> None:
        try:
            while line := (rest := lines.readline(LONGEST_LINE + 1)):
                while len(rest) > LONGEST_LINE and not rest.endswith("\n"):
                    rest = lines.readline(LONGEST_LINE + 1)
                words, is_cut_short = line.split(), len(line.removesuffix("\n")) > LONGEST_LINE
                known = (i for i, word in enumerate(words) if word in self._commands or word == "quit")
                if (start := next(known, None)) is not None:
                    self._arriving.put(Request(words[start], words[start + 1 :], time.monotonic(), is_cut_short))
        finally:
            self._arriving.put(Request("", [], 0))

    def _complain(self, error: RulespecError) -> None:
        for line in filter(None, message_of(error).split("\n")):
            self._say(f"info string {line}")

    def _greet(self, _: Request) -> None:
        self._say(f"id name rulespec {__version__} ({self._rules.title})")
        self._say("id author the rulespec project")
        for name, value in self._protocol.options(self._rules, self._seed).items():
            self._say(f"option name {name} type {self._protocol.option_type(self._rules, name, value)}")
        self._say(f"{self._protocol.name}ok")

    def _get_ready(self, _: Request) -> None:
        try:
            self._ready_searcher()
        finally:
            self._say("readyok")

    def _ready_searcher(self) -> Searcher:
        if not self._searcher:
            self._searcher = searcher_for(self._rules, self._choice, Budget(cores=self._choice.jobs), self._is_trained)
            if self._is_trained and (remark := store.remark(self._rules)):
                self._say(f"info string {remark}")
        return self._searcher

    def _start_anew(self) -> None:
        # The set-up may fail, and must not leave the last game's position behind.
        self._position = None
        self._position, self._words = Position.start(self._rules, self._seed), ["startpos"]

    def _set_option(self, request: Request) -> None:
        written, _, value = " ".join(request.whole_words()).removeprefix("name ").partition(" value ")
        names = {name.casefold(): name for name in self._protocol.options(self._rules, self._seed)}
        name = written if written in self._rules.options else names.get(written.casefold())
        if name is None:
            self._say(f"info string there is no option `{shortened(written)}`")
            return
        if name in self._rules.options:
            rules = self._rules.with_options(self._rules.chosen | {name: value})
            self._protocol.check(rules)
            if rules != self._rules:
                self._rules, self._searcher = rules, None
        elif value.removeprefix("-").isdecimal() and len(value) <= 40:
            self._seed = int(value)
        else:
            raise RulespecError(f"`{shortened(value)}` is not a seed: write a whole number")
        self._start_anew()

    def _set_position(self, request: Request) -> None:
        """Sets the position. After a mistake there is none, so that no move is ever sent for the wrong one."""
        position, self._position = self._position, None
        words = request.whole_words()
        split = words.index("moves") if "moves" in words else len(words)
        start, steps = words[:split], words[split + 1 :]
        if "fen" not in start and start[-1:] != ["startpos"]:
            raise RulespecError("write `position startpos` or `position fen TEXT`, and then any `moves`")
        wanted = [" ".join(start[start.index("fen") + 1 :]) if "fen" in start else "startpos", *steps]
        done = len(self._words)
        # Playing a long game through again for each move would eat into the clock.
        if position is None or wanted[:done] != self._words:
            position, done = self._protocol.read_position(self._rules, wanted[0], self._seed), 1
        for word in wanted[done:]:
            position = position.after(self._protocol.read_step(position, word))
        self._position, self._words = position, wanted

    def _query(self, request: Request) -> None:
        """Answers a query. With no position the game is over, with no result, or a runner would ask on for ever."""
        position, players = self._position, self._rules.players
        is_over, winner = (position.over, position.winner) if position else (False, None)
        answers = {
            "p1turn": str(bool(position and position.player == players[0])).lower(),
            "gameover": str(is_over or not position).lower(),
            "result": f"p{players.index(winner) + 1}win" if winner else "draw" if is_over else "none",
        }
        answer = next((answers[word] for word in request.words if word in answers), None)
        if answer is None:
            self._complain(RulespecError(f"a query is one of {', '.join(answers)}"))
        self._say(f"response {answer or 'none'}")

    def _go(self, request: Request) -> None:
        best = self._protocol.no_move
        try:
            analysis = self._search(request)
            best = self._protocol.write_step(analysis.steps[0].step)
            self._say(f"{_info(analysis)} pv {best}")
        except RulespecError as error:
            self._complain(error)
        self._say(f"bestmove {best}")

    def _search(self, request: Request) -> Analysis:
        position = self._position
        if position is None or position.player is None:
            raise RulespecError("the game is over" if position else "the last position could not be read")
        searcher, clock = self._ready_searcher(), self._protocol.clocks[self._rules.players.index(position.player)]
        budget = budget_for(request.whole_words(), clock, time.monotonic() - request.arrived)
        is_endless = budget == Budget()
        if budget.depth and not (budget.seconds or budget.effort):
            # Not every search works by depth, and this one must end too.
            budget = attrs.evolve(budget, effort=1000 * 4 ** min(budget.depth, 10))
        budget = attrs.evolve(budget, cores=self._choice.jobs)
        analysis = searcher.analyse(Observation.of(position), budget, stop=lambda: self._must_stop(is_endless))
        while is_endless and not self._must_stop(is_endless):
            self._waiting.append(self._arriving.get())
        return analysis

    def _must_stop(self, is_endless: bool) -> bool:
        """Tells whether a search must end. It answers `isready` on the way, and leaves other requests waiting."""
        while not self._arriving.empty():
            self._waiting.append(self._arriving.get())
        for request in list(self._waiting):
            if request.command == "isready":
                self._waiting.remove(request)
                self._say("readyok")
            elif request.command in ("stop", "quit"):
                return True
            elif request.command in ("go", ""):
                return is_endless or any(later.command in ("stop", "quit") for later in self._waiting)
        return False


def _info(analysis: Analysis) -> str:
    """Writes the `info` line of a search. Its score is the odds of winning on Elo's scale."""
    best = analysis.steps[0]
    chance = min(max(best.chance, 1e-5), 1 - 1e-5)
    score = round(CERTAIN_SCORE * (2 * best.chance - 1) if best.proven else 400 * math.log10(chance / (1 - chance)))
    speed = round(analysis.effort / max(analysis.seconds, SHORTEST_SEARCH))
    spent = f"nodes {analysis.effort} time {round(analysis.seconds * 1000)} nps {speed}"
    return f"info depth {analysis.depth} score cp {score} {spent}"
