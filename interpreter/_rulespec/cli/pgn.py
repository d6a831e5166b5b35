import argparse
import re
from pathlib import Path

from _rulespec.bridges.protocols import pgn
from _rulespec.bridges.protocols.uai import GAME, Uai
from _rulespec.cli import common
from _rulespec.folders import unused_path
from _rulespec.model import Rules
from _rulespec.model.records import replay
from _rulespec.model.rules import load_rules
from _rulespec.session.saves import SavedGame, read_saved
from rulespec import sources
from rulespec.diagnostics import Source, counted, shortened
from rulespec.errors import RecordError, RulesError, message_of

LARGEST_FILE = 64 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    meaning = "`import` writes a saved game for each game of PGN files; `export` prints saved games as PGN"
    parser.add_argument("direction", choices=("import", "export"), help=meaning)
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="PGN files, or saved games")
    meaning = "where imported games go (default: this folder)"
    parser.add_argument("--into", metavar="FOLDER", type=Path, default=Path(), help=meaning)


def run(arguments: argparse.Namespace) -> int:
    rules = load_rules(GAME)
    if arguments.direction == "export":
        print("\n".join([_exported(rules, path) for path in arguments.files]), end="")
        return 0
    if arguments.into.exists() and not arguments.into.is_dir():
        raise common.UsageError(f"--into takes a folder, and {arguments.into} is a file")
    return int(sum(_import(rules, path, arguments.into) for path in arguments.files) > 0)


def _exported(rules: Rules, path: Path) -> str:
    record, seats, *_ = read_saved(path)
    if record.game != rules.name:
        raise RecordError(f"{path} is a game of `{shortened(record.game)}`, and PGN holds only games of `{rules.name}`")
    try:
        position = replay(rules, record)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None
    Uai().check(position.rules)
    return pgn.write_game(position, record.tags, seats if seats and len(seats) == len(rules.players) else None)


def _import(rules: Rules, path: Path, folder: Path) -> int:
    """Saves each game of a PGN file, and gives how many could not be read."""
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise RecordError(f"{path} is too large: a PGN file may have {LARGEST_FILE >> 20} MB; split it")
    text = sources.decode(data).replace("\ufeff", "").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if re.match(r'\s*\{\s*"format"', text):
        raise RecordError(f"{path} is a saved game already; `rulespec pgn export` turns it into PGN")
    number = failed = 0
    for number, game in enumerate(pgn.read_games(rules, Source(str(path), text)), 1):
        try:
            if isinstance(game, RulesError):
                raise game
            folder.mkdir(parents=True, exist_ok=True)
            SavedGame(game.record).write(target := unused_path(folder, f"{path.stem}-{number}", ".json"))
        except (RulesError, RecordError) as error:
            failed += 1
            common.show(f"{message_of(error)}\ngame {number} was left out\n")
            continue
        for warning in game.warnings:
            common.show(f"{warning}\n")
        common.print_lines([str(target)])
    if not number:
        raise RecordError(f"{path} holds no game")
    common.note(f"{path}: imported {number - failed} of {counted(number, 'game')}")
    return failed
