import argparse
import hashlib
import json
import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from _rulespec.cli import common, seating, starting
from _rulespec.extras import require_extra
from _rulespec.model import Rules
from _rulespec.session.saves import SEATS, read_saved
from _rulespec.session.session import usual_seats
from rulespec.errors import RulesError

if TYPE_CHECKING:
    from _rulespec.web.hall import Hall
    from _rulespec.web.table import Table

LIBRARIES = ("starlette", "uvicorn", "websockets", "segno", "ifaddr")
LAST_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starting.add_arguments(parser, "`human`, `ai`, a level or `random`; you are the first human")
    meaning = "the port to listen on, or 0 for any that is free (default: the last one, or 8765)"
    parser.add_argument("--port", metavar="N", type=_port, help=meaning)
    parser.add_argument("--share", action="store_true", help="let in other devices of the local network")
    meaning = "the address that a reverse proxy gives this server, as https://example.org/games/"
    parser.add_argument("--public-url", metavar="URL", type=_public_url, help=meaning)
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    common.add_engine(parser, with_jobs=False)
    common.add_json(parser)


def _port(text: str) -> int:
    if (port := common.at_least(0)(text)) > LAST_PORT:
        raise argparse.ArgumentTypeError(f"`{text}` is not a port: they go up to {LAST_PORT}")
    return port


def _public_url(text: str) -> str:
    url = urlsplit(text.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment or url.username:
        raise argparse.ArgumentTypeError(f"`{text}` is not an address like https://example.org/games/")
    return url.geturl().removesuffix("/") + "/"


def run(arguments: argparse.Namespace) -> int:
    if not arguments.resume and str(arguments.game).lower().endswith(".json"):
        arguments.game, arguments.resume = None, Path(arguments.game)
    starts_anew = starting.starts_anew(arguments)
    if not (arguments.game or arguments.resume) and (starts_anew or arguments.players):
        raise common.UsageError("--set, --seed, --position and --players need a GAME")
    for library in LIBRARIES:
        require_extra(library, "web", "`rulespec serve`")
    from _rulespec.web import server
    from _rulespec.web.hall import Hall
    from _rulespec.web.store import Store
    from _rulespec.web.thinkers import Thinkers

    port, shares = arguments.port, arguments.share
    with closing(Store.free(port)) as store, server.listen(port, store.port, shares) as listener:
        store.remember_port(port := listener.getsockname()[1])
        own = f"http://127.0.0.1:{port}/"
        shared = [f"http://{ip}:{port}/" for ip in server.network_addresses()] if shares else []
        addresses = [*filter(None, [arguments.public_url]), *shared]
        thinkers = Thinkers(seating.strength(arguments), arguments.engine)
        hall = Hall(store, thinkers, [*addresses, own][0], bool(addresses))
        opened = _opened(hall, arguments) if arguments.game or arguments.resume else None
        url = f"{own}#host={store.host_key}" + (f"&table={opened}" if opened else "")
        greet = partial(_greet, arguments, hall, url, opened, addresses)
        server.serve(hall, listener, shares, arguments.public_url, greet)
    return 0


def _table(arguments: argparse.Namespace) -> "Table":
    from _rulespec.web import lobby
    from _rulespec.web.shelf import find_file

    def seats_for(rules: Rules) -> list[str]:
        text = arguments.players
        return usual_seats(rules) if text is None else seating.read_seats(text, rules.players, SEATS)

    if not arguments.resume:
        rules = common.load_game(str(find_file(arguments.game)), arguments.set)
        return lobby.new_table(rules, lobby.seat_kinds(seats_for(rules)), arguments.seed, arguments.position)
    session = lobby.resumed_session(arguments.resume, arguments.game)
    if arguments.players is None:
        return lobby.resumed_table(session)
    session.reseat(seats_for(session.rules))
    return lobby.resumed_table(session, lobby.seat_kinds(session.seats))


def _opened(hall: "Hall", arguments: argparse.Namespace) -> str:
    """Gives the unfinished table that the same command opened before, or else makes one."""
    from _rulespec.web.shelf import find_file

    saved = arguments.resume and read_saved(arguments.resume).text()
    start = [sorted(dict(arguments.set).items()), arguments.seed, arguments.position, arguments.players, saved]
    how = hashlib.sha256(json.dumps([arguments.game and str(find_file(arguments.game)), *start]).encode()).hexdigest()
    earlier = [table for table in hall.opened_as(how) if not hall.summaries[table]["isOver"]]
    try:
        table = _table(arguments)
    except RulesError as error:
        if not earlier:
            raise
        common.show(f"{error}\nnote: the table goes on with its old rules until the file is mended")
        return earlier[-1]
    hall.shelf.add(table.session.rules)
    if earlier:
        return earlier[-1]
    table.opened_as = how
    hall.add(table)
    return table.id


def _greet(arguments: argparse.Namespace, hall: "Hall", url: str, table: str | None, addresses: list[str]) -> None:
    if arguments.share and not addresses:
        common.note("this machine is on no network, so no other device can join yet")
    if arguments.json:
        print(json.dumps({"url": url, "address": hall.address}))
    else:
        print(f"Your page, whose link is for you alone:\n  {url}")
        if addresses:
            _invite(hall, table, addresses)
        print("Ctrl-C stops the server. Every table is kept.")
    sys.stdout.flush()
    if not arguments.no_browser:
        import webbrowser

        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _invite(hall: "Hall", table: str | None, addresses: list[str]) -> None:
    import segno

    links = hall.invitations(table) if table else {}
    print(f"Other devices reach it at {' or '.join(addresses)}")
    common.print_lines(f"  {purpose}: {link}" for purpose, link in links.items())
    print(f"The code opens {'the first of those' if links else 'that address'}. Invite, at a table, has every link.")
    segno.make_qr(next(iter(links.values()), hall.address)).terminal(compact=True, border=2)
