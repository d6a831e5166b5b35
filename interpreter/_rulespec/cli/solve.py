import argparse
import time

import attrs

from _rulespec.analysis import solver
from _rulespec.cli import INTERRUPTED, common
from _rulespec.engines.choice import EngineChoice
from _rulespec.model.position import State
from _rulespec.render import plain_text
from rulespec.diagnostics import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    parser.add_argument("--position", metavar="TEXT", help="start from this position")
    meaning = f"the most that the table of positions may take (default: {solver.USUAL_MEGABYTES})"
    parser.add_argument("--memory", metavar="MB", type=common.at_least(1), default=solver.USUAL_MEGABYTES, help=meaning)
    parser.add_argument("--time", metavar="SECONDS", type=common.seconds, help="give up after this long")
    common.add_seed(parser)
    common.add_engine(parser, with_jobs=False)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    game, started = common.load_game(arguments.game, arguments.set), time.monotonic()
    position, choice = arguments.position, EngineChoice(arguments.engine, 1, common.note)
    state = game.start(arguments.seed) if position is None else game.position(position, arguments.seed)
    found = solver.solve(state, choice, arguments.memory, arguments.time)
    seconds = time.monotonic() - started
    if arguments.json:
        setting = {"game": game.name, "options": game.options, "player": state.player}
        common.print_json(setting | {"winner": _winner(state, found), **attrs.asdict(found), "seconds": seconds})
    else:
        spent = f"{counted(found.positions, 'position')} in {seconds:.1f} s, within {arguments.memory:,} MB."
        common.print_lines([f"{game.title}: {_verdict(state, found)}.", *_line(found), spent])
    return INTERRUPTED if found.reason == solver.INTERRUPTED else 0


def _winner(state: State, found: solver.Solution) -> str | None:
    others = [player for player in state.game.players if player != state.player]
    return {"win": state.player, "loss": others[0] if len(others) == 1 else None}.get(found.result)


def _verdict(state: State, found: solver.Solution) -> str:
    together = ", if the others play together" * (len(state.game.players) > 2)
    length = f"in {'' if found.shortest else 'the line below, of '}{counted(len(found.line), 'step')}"
    if winner := _winner(state, found):
        return f"a win for {winner}{together.replace('if', 'even if')}, {length}"
    if found.result == "loss":
        return f"a loss for {state.player}{together}, {length}"
    if found.result == "draw":
        return f"a draw{together}{', by play that never ends' * found.endless}"
    why = {
        solver.FULL: "the memory is full; --memory gives it more",
        solver.STOPPED: "the time is up",
        solver.INTERRUPTED: "it was interrupted",
        solver.TOO_DEEP: "it looks no further ahead",
        solver.RULES_FAIL: "the rules fail in some line of play; `rulespec test` can find one",
    }[str(found.reason)]
    safe = f". Nobody can force a win within {counted(found.safe_for, 'step')}" * bool(found.safe_for)
    return f"unknown, since {why}{safe}"


def _line(found: solver.Solution) -> list[str]:
    heading = "A best line:" if found.shortest or found.result == "draw" else "A line, perhaps not the shortest:"
    return plain_text.wrapped(heading, " ".join(found.line) + " ..." * found.endless) if found.line else []
