import argparse
from contextlib import ExitStack
from pathlib import Path

from _rulespec.bridges.protocols.outside_engine import is_outside_seat, outside_seat
from _rulespec.cli import common, seating, starting
from _rulespec.engines.choice import all_cores
from _rulespec.model.rules import engine_named
from _rulespec.players.seats import LEVELS
from _rulespec.session.computers import Computers
from _rulespec.session.saves import SEATS
from _rulespec.session.session import Session, new_seed, usual_seats
from _rulespec.terminal.launch import launch
from rulespec import sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starting.add_arguments(parser, "`human`, `ai`, a level, `random`, `ugi:COMMAND` or `uai:COMMAND`")
    add_display(parser)


def add_display(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plain", action="store_true", help="print line by line, with no full screen")
    parser.add_argument("--referee", action="store_true", help="let `eval`, `why`, `example` and errors tell secrets")
    common.add_engine(parser, with_jobs=False)


def run(arguments: argparse.Namespace) -> int:
    name, saved = arguments.game, arguments.resume
    starts_anew = starting.starts_anew(arguments)
    if name is None and saved is None:
        from _rulespec.terminal.library import choose_game

        choice = choose_game(offers_unfinished=not starts_anew, plain=arguments.plain)
        if choice is None:
            return 0
        name, saved = (None, choice) if isinstance(choice, Path) else (choice, None)
    if saved:
        source = sources.find_game(name) if name else None
        session = Session.resumed(saved, engine_named(arguments.engine), source, arguments.referee)
    else:
        rules = common.load_game(name, arguments.set, arguments.engine)
        seed = new_seed() if arguments.seed is None else arguments.seed
        session = Session(rules, usual_seats(rules), seed, arguments.position, arguments.referee)
    if arguments.players is not None:
        session.reseat(seating.read_seats(arguments.players, session.rules.players, SEATS))
    if arguments.level:
        levelled = ("ai", *LEVELS) if arguments.players is None else ("ai",)
        session.seats = [arguments.level if seat in levelled else seat for seat in session.seats]
    with ExitStack() as stack:
        commands = dict.fromkeys(filter(is_outside_seat, session.seats))
        guests = {seat: stack.enter_context(outside_seat(seat, session.rules, arguments.time)) for seat in commands}
        computers = Computers(seating.strength(arguments, all_cores()), arguments.engine, guests)
        return 1 if launch(session, arguments.plain, computers=computers).failure else 0
