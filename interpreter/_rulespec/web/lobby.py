"""The start page: the games, the tables, and making a new one."""

import functools
from pathlib import Path
from typing import Any

from _rulespec.model import Position, Rules, manual
from _rulespec.model.domains import bounds_of, names_allowed
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.rules import Options
from _rulespec.model.scene import scene_of
from _rulespec.session.saves import HUMAN, read_saved
from _rulespec.session.session import Session, new_seed
from _rulespec.web.hall import Hall
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Json
from _rulespec.web.scenes import label_of, layout_json, scene_json
from _rulespec.web.shelf import find_file
from _rulespec.web.table import FRIEND, HERE, SEED_BYTES, RefusedError, Table
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.diagnostics import printable
from rulespec.errors import RulesError

MOST_FILES_OFFERED = 50


def games_json() -> Json:
    """Lists the library, and the rule files in the folder where the server was started."""
    own = [] if Path().resolve() == sources.LIBRARY.resolve() else sorted(Path().glob(f"*{sources.SUFFIX}"))
    return {
        "library": [_entry(name, sources.LIBRARY / (name + sources.SUFFIX)) for name in sources.library_names()],
        "files": [_entry(f"./{path.name}", path) for path in own[:MOST_FILES_OFFERED] if path.is_file()],
    }


def _entry(game: str, path: Path) -> Json:
    return {"game": game, **_heading(path, path.stat().st_mtime_ns)}


@functools.lru_cache(maxsize=256)
def _heading(path: Path, stamp: int) -> Json:
    try:
        spec = read_spec(sources.read(path))
    except RulesError:
        return {"title": printable(path.name), "about": "This file has a mistake. Open it to see where.", "group": ""}
    return {"title": spec.title, "about": spec.about, "group": spec.group}


def tables_json(hall: Hall) -> list[Json]:
    shown, newest_first = ("title", "steps", "standing"), reversed(hall.summaries.items())
    return [{"id": table, **{key: summary[key] for key in shown}} for table, summary in newest_first]


def checked_options(options: dict[str, Any]) -> Options:
    if not all(isinstance(value, int | str) for value in options.values()):
        raise RefusedError("an option is a number, a truth value or a name")
    return options


def form_json(rules: Rules, pictures: Pictures) -> Json:
    """Describes a game with some of its options chosen, and shows how it starts."""
    options = []
    for name, field in rules.program.options.items():
        option = {"name": name, "label": label_of(rules, name), "about": field.span.documentation}
        choices = names_allowed(rules.components, field) if field.type.kind == "enum" else []
        # As text, since a page's numbers have fewer digits.
        bounds = [*map(str, bounds_of(field))] if field.type.kind == "number" else []
        value = str(rules.options[name]) if bounds else rules.options[name]
        labelled = [[choice, label_of(rules, choice)] for choice in choices]
        options.append(option | {"value": value, "bounds": bounds, "choices": labelled})
    return {
        "title": rules.title,
        "about": rules.program.about or manual.advice(rules),
        "options": options,
        "layout": layout_json(rules),
        "scene": scene_json(scene_of(observed_by(Position.start(rules), WATCHER), forgiving=True), {}, pictures),
    }


def new_table(rules: Rules, kinds: list[str], seed: int | None = None, start: str | None = None) -> Table:
    seats = [HUMAN] * len(rules.players)
    return Table.of(
        Session(rules, seats, new_seed(SEED_BYTES) if seed is None else seed, start, autosaves=False), kinds
    )


def resumed_session(path: Path, game: str | None = None) -> Session:
    saved = read_saved(path)
    source = sources.read(find_file(game or str(saved.rules(path).path)))
    return Session.opened(Rules(read_spec(source), {}), saved, path, autosaves=False)


def resumed_table(session: Session, kinds: list[str] | None = None) -> Table:
    """Seats a saved game. By default the host has every person's seat."""
    table = Table.of(session, kinds or [HERE if seat == HUMAN else seat for seat in session.seats])
    table.caption, session.notes = "\n".join(note for note in session.notes if note != session.cut), []
    return table


def seat_kinds(seats: list[str]) -> list[str]:
    """Takes the first person of `--players` for the host, and the others for friends."""
    first = seats.index(HUMAN) if HUMAN in seats else None
    return [HERE if at == first else FRIEND if seat == HUMAN else seat for at, seat in enumerate(seats)]
