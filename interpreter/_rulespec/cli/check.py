import argparse
from typing import Any

from _rulespec.cli import common
from _rulespec.model import Position
from rulespec.diagnostics import counted, printable
from rulespec.errors import RulesError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser, "+")
    common.add_seed(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    reports = [_check(name, arguments) for name in arguments.game]
    ok = all(report["ok"] for report in reports)
    if arguments.json:
        common.print_json({"ok": ok, "games": reports})
    return 0 if ok else 1


def _check(name: str, arguments: argparse.Namespace) -> dict[str, Any]:
    report: dict[str, Any] = {"game": name, "ok": True, "errors": [], "warnings": []}
    messages: list[object] = []
    try:
        rules = common.load_game(name, arguments.set)
        messages += rules.program.warnings
        report["warnings"] = [common.diagnostic_fields(warning) for warning in rules.program.warnings]
        Position.start(rules, arguments.seed)
    except RulesError as error:
        messages.append(error)
        report |= {"ok": False, **common.error_fields(error)}
    if not arguments.json:
        for message in messages:
            common.show(f"{message}\n")
        warnings = f", {counted(len(report['warnings']), 'warning')}" if report["warnings"] else ""
        print(printable(f"{name}: {'ok' if report['ok'] else counted(len(report['errors']), 'error')}{warnings}"))
    return report
