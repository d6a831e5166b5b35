import argparse
import itertools
import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from _rulespec.analysis import batches
from _rulespec.analysis.balance import reports, study
from _rulespec.analysis.balance.figures import Run
from _rulespec.cli import common, long_runs, seating
from _rulespec.extras import require_extra
from _rulespec.players.learning import store
from rulespec.diagnostics import printable, shortened

MOST_RUNS = 50
# With no number of games given, they go on in rounds until the results are this close.
MARGIN, ROUND, MOST_GAMES_UNASKED = 0.05, 200, 30_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game(parser)
    meaning = f"how many (default: enough to know each result within {MARGIN * 100:.0f} points)"
    parser.add_argument("--games", metavar="N", type=long_runs.games, help=meaning)
    meaning = f"how many positions the computer looks at for a step (default: {study.USUAL_EFFORT})"
    parser.add_argument("--effort", metavar="N", type=common.at_least(1), default=study.USUAL_EFFORT, help=meaning)
    meaning = "compare values of an option, as size=5..9 or mode=basic,expert"
    parser.add_argument("--sweep", metavar="NAME=VALUES", type=_sweep, action="append", default=[], help=meaning)
    parser.add_argument("--by", metavar="VAR", help="group results by the final value of this `per player` var")
    parser.add_argument("--explore", action="store_true", help="play the steps outside any `turn` at random")
    seating.add_untrained(parser)
    long_runs.add_arguments(parser, study.USUAL_MAX_TURNS)
    parser.add_argument("--csv", action="store_true", help="report as CSV")
    parser.add_argument("--html", metavar="FILE", type=Path, help="also write a web page, with plots")


def _sweep(text: str) -> list[tuple[str, str]]:
    name, _, written = text.partition("=")
    values: list[str] = []
    for part in re.sub(r"\s*\.\.\s*", "..", written).replace(",", " ").split():
        span = re.fullmatch(r"(-?\d{1,18})\.\.(-?\d{1,18})", part)
        numbers = range(int(span[1]), int(span[2]) + 1) if span else None
        if numbers is not None and not numbers:
            raise argparse.ArgumentTypeError(f"`{part}` is empty; write the smaller number first")
        values += map(str, numbers[: MOST_RUNS + 1]) if numbers else [part]
    if not name.strip() or not values:
        raise argparse.ArgumentTypeError(printable(f"`{shortened(text)}` is not NAME=VALUES, like size=5..9"))
    return [(name.strip(), value) for value in dict.fromkeys(values)]


def run(arguments: argparse.Namespace) -> int:
    if arguments.json and arguments.csv:
        raise common.UsageError("choose one of --json and --csv")
    if arguments.html:
        require_extra("matplotlib", "plots", "--html")
        common.check_page_path(arguments.html)
    runs = _runs(arguments)
    status = long_runs.follow(_play(runs, arguments), arguments.games and arguments.games * len(runs))
    if arguments.json:
        common.print_json(reports.as_json(runs))
    elif arguments.csv:
        print(reports.as_csv(runs), end="")
    else:
        common.print_lines(reports.as_lines(runs))
    if arguments.html:
        from _rulespec.analysis.balance.page import balance_page

        common.write_page(arguments.html, balance_page(runs))
    return status


def _runs(arguments: argparse.Namespace) -> list[Run]:
    names = [sweep[0][0] for sweep in arguments.sweep] + list(dict(arguments.set))
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise common.UsageError(f"`{twice}` is given twice; give it one --sweep, and no --set")
    settings = list(itertools.islice(itertools.product(*arguments.sweep), MOST_RUNS + 1))
    if len(settings) > MOST_RUNS:
        raise common.UsageError(f"a sweep can compare {MOST_RUNS} settings at most")
    how = arguments.seed, arguments.effort, arguments.max_turns, arguments.explore, arguments.by
    games = [common.load_game(arguments.game, [*arguments.set, *setting]) for setting in settings]
    # A sweep's settings must be played alike to be compared.
    has_weights = [not arguments.untrained and store.trained(rules) is not None for rules in games]
    is_trained = seating.wants_weights(arguments) and all(has_weights)
    if any(has_weights) and not all(has_weights) and seating.wants_weights(arguments):
        common.note("only some of the settings have weights, so the computer plays them all untrained")
    for rules in games if all(has_weights) or not games[1:] else ():
        seating.note_weights(rules, arguments)
    return [
        Run(study.Study(rules, *how, common.engine_choice(arguments), is_trained), " ".join(map("=".join, setting)))
        for rules, setting in zip(games, settings, strict=True)
    ]


def _play(runs: list[Run], arguments: argparse.Namespace) -> Generator[int, None, None]:
    games = arguments.games or MOST_GAMES_UNASKED
    with long_runs.workers(arguments, games) as workers:
        for run in runs:
            with closing(batches.results(run.study, games, workers, 0 if arguments.games else ROUND)) as pieces:
                for counts in pieces:
                    run.counts.update(counts)
                    yield counts["games",]
                    if not arguments.games and run.games % ROUND == 0 and run.is_within(MARGIN):
                        break
