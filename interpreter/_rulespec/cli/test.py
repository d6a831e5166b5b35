import argparse
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from _rulespec.cli import INTERRUPTED, common
from _rulespec.model import Rules
from _rulespec.session.watching import Watcher
from _rulespec.testing import reports
from _rulespec.testing.mutate.mutation import Mutation, mutation_json, mutation_text
from _rulespec.testing.runner import examine
from _rulespec.testing.suggest.suggestions import suggest, suggestions_text
from rulespec.errors import RulesError
from rulespec.sources import SUFFIX

SECONDS_BETWEEN_LOOKS = 0.3


class Outcome(NamedTuple):
    text: str
    failures: list[dict[str, Any]]
    summary: dict[str, Any]
    is_partial: bool = False
    warnings: Sequence[dict[str, Any]] = ()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser, "+")
    common.add_games(parser)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--suggest", action="store_true", help="propose invariants that held in every game tried")
    instead.add_argument("--mutate", action="store_true", help="list small changes to the rules that no test notices")
    parser.add_argument("--watch", action="store_true", help="run again whenever a rule file is saved")
    common.add_seed(parser)
    common.add_engine(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    watcher = Watcher()
    while True:
        watcher.catch_up()
        status = _run_once(arguments, watcher)
        if not arguments.watch or status == INTERRUPTED:
            return status
        sys.stdout.flush()
        common.show("note: waiting for a change to the rules; Ctrl-C stops")
        while not watcher.has_news():
            time.sleep(SECONDS_BETWEEN_LOOKS)
        # An editor may save in more than one write.
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _run_once(arguments: argparse.Namespace, watcher: Watcher) -> int:
    outcomes: list[Outcome] = []
    for name in arguments.game:
        outcome = _outcome(name, arguments, watcher)
        if outcome.text and not arguments.json:
            print(f"\n{outcome.text}" if outcomes else outcome.text, flush=True)
        outcomes.append(outcome)
        if outcome.is_partial:
            break
    failures = [failure for outcome in outcomes for failure in outcome.failures]
    if arguments.json:
        warnings = [warning for outcome in outcomes for warning in outcome.warnings]
        games = [outcome.summary for outcome in outcomes]
        common.print_json({"ok": not failures, "failures": failures, "warnings": warnings, "games": games})
    return INTERRUPTED if outcomes[-1].is_partial else 1 if failures else 0


def _outcome(name: str, arguments: argparse.Namespace, watcher: Watcher) -> Outcome:
    watcher.watch([Path(name), Path(name + SUFFIX)])
    try:
        rules = common.load_game(name, arguments.set)
    except RulesError as error:
        common.show(str(error))
        watcher.watch(each.span.source.path for each in error.diagnostics if each.span)
        failures = [reports.failure_fields(name, "error", diagnostic) for diagnostic in error.diagnostics]
        return Outcome("", failures, {"game": name, "ok": False})
    watcher.watch(rules.spec.paths)
    for warning in rules.program.warnings:
        common.show(f"{warning}\n")
    return (_mutate if arguments.mutate else _suggest if arguments.suggest else _test)(rules, arguments)


def _test(rules: Rules, arguments: argparse.Namespace) -> Outcome:
    report = examine(rules, arguments.games, arguments.seed, common.engine_choice(arguments))
    if report.interrupted:
        common.note(common.SO_FAR)
    text, summary = reports.report_text(report), reports.summary_json(report)
    return Outcome(
        text, list(reports.failures_json(report)), summary, report.interrupted, [*reports.warnings_json(report)]
    )


def _mutate(rules: Rules, arguments: argparse.Namespace) -> Outcome:
    mutation = Mutation(rules, arguments.games, arguments.seed)
    if not mutation.rules_pass:
        common.show("note: the rules must pass their tests before --mutate can judge those\n")
        return _test(rules, arguments)
    trials, is_partial = common.until_interrupted(mutation.trials(), len(mutation.mutants), "changes")
    summary = {"game": rules.name, "ok": True, **mutation_json(trials)}
    return Outcome(mutation_text(rules, trials), [], summary, is_partial)


def _suggest(rules: Rules, arguments: argparse.Namespace) -> Outcome:
    found = suggest(rules, arguments.games, arguments.seed)
    if not found.rules_pass:
        common.show("note: the rules must pass their tests before --suggest can learn from them\n")
        return _test(rules, arguments)
    return Outcome(suggestions_text(found), [], {"game": rules.name, "ok": True, "suggestions": found.lines})
