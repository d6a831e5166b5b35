import argparse
import time

import attrs

from _rulespec.analysis import equilibria, solver
from _rulespec.cli import INTERRUPTED, common
from _rulespec.model import Position, Rules
from _rulespec.render import plain_text
from _rulespec.render.columns import aligned
from rulespec.diagnostics import counted, listed

MOST_DECISIONS = 20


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
    rules, started = common.load_game(arguments.game, arguments.set), time.monotonic()
    if rules.has_secrets:
        return _with_secrets(rules, arguments)
    position = Position.start(rules, arguments.seed, arguments.position)
    found = solver.solve(position, common.engine_choice(arguments), arguments.memory, arguments.time)
    seconds = time.monotonic() - started
    if arguments.json:
        setting = {"game": rules.name, "options": rules.options, "player": position.player}
        common.print_json(setting | {"winner": _winner(position, found), **attrs.asdict(found), "seconds": seconds})
    else:
        spent = f"{counted(found.positions, 'position')} in {seconds:.1f} s, within {arguments.memory:,} MB."
        common.print_lines([f"{rules.title}: {_verdict(position, found)}.", *_line(found), spent])
    return INTERRUPTED if found.reason == solver.INTERRUPTED else 0


def _with_secrets(rules: Rules, arguments: argparse.Namespace) -> int:
    if arguments.position:
        raise common.UsageError(
            "a game with secrets is solved from its start, since what players know depends on the past"
        )
    started = time.monotonic()
    found = equilibria.strategy(rules, common.engine_choice(arguments), arguments.memory, arguments.time)
    seconds, fields = time.monotonic() - started, found._asdict()
    if arguments.json:
        strategy = [decision._asdict() for decision in fields.pop("decisions")]
        common.print_json(
            {"game": rules.name, "options": rules.options, **fields, "strategy": strategy, "seconds": seconds}
        )
        return 0
    values = listed([f"{value:+z.3f} for {player}" for player, value in found.value.items()])
    lines = [f"{rules.title}: the value is {values}, with an exploitability of {found.exploitability:.4f}."]
    for player in rules.players:
        own = [(it.knows, _mix(it.steps)) for it in found.decisions if it.player == player]
        lines += [f"{player}, in {counted(len(own), 'information state')}:"] if own else []
        lines += aligned(("", *row) for row in own[:MOST_DECISIONS])
        lines += [f"  and {len(own) - MOST_DECISIONS:,} more, which --json lists"] if own[MOST_DECISIONS:] else []
    spent = f"{counted(found.rounds, 'round')} over {counted(found.positions, 'position')} in {seconds:.1f} s."
    common.print_lines([*lines, spent])
    return 0


def _mix(steps: dict[str, float]) -> str:
    likely = sorted(((probability, text) for text, probability in steps.items() if probability >= 0.005), reverse=True)
    return ", ".join(f"{text} {probability:.0%}" for probability, text in likely)


def _winner(position: Position, found: solver.Solution) -> str | None:
    others = [player for player in position.rules.players if player != position.player]
    return {"win": position.player, "loss": others[0] if len(others) == 1 else None}.get(found.result)


def _verdict(position: Position, found: solver.Solution) -> str:
    together = ", if the others play together" if len(set(position.rules.program.teams)) > 2 else ""
    length = f"in {'' if found.shortest else 'the line below, of '}{counted(len(found.line), 'step')}"
    if winner := _winner(position, found):
        return f"a win for {winner}{together.replace('if', 'even if')}, {length}"
    if found.result == "loss":
        return f"a loss for {position.player}{together}, {length}"
    if found.result == "draw":
        return f"a draw{together}{', by play that never ends' if found.endless else ''}"
    why = {
        solver.FULL: "the memory is full; --memory gives it more",
        solver.STOPPED: "the time is up",
        solver.INTERRUPTED: "it was interrupted",
        solver.TOO_DEEP: "it looks no further ahead",
    }[str(found.reason)]
    safe = f". Nobody can force a win within {counted(found.safe_for, 'step')}" if found.safe_for else ""
    return f"unknown, since {why}{safe}"


def _line(found: solver.Solution) -> list[str]:
    heading = "A best line:" if found.shortest or found.result == "draw" else "A line, perhaps not the shortest:"
    return plain_text.wrapped(heading, " ".join(found.line) + (" ..." if found.endless else "")) if found.line else []
