"""The table of declared names, and what a name means at a given place."""

from collections.abc import Iterator

from rulespec import limits
from rulespec.builtins import BUILTINS, REDUCERS
from rulespec.checking.context import Checker, Context, Entry
from rulespec.diagnostics import did_you_mean, shortened
from rulespec.errors import RulesError, mistake
from rulespec.program.grid import CELL_NAME
from rulespec.sources import LIBRARY
from rulespec.syntax import tree
from rulespec.variants import Definition, members_of

# Those that came after the first release, and that mean something on a board of that time.
ADDED_BUILTINS = ("distance", "facing", "index", "placements", "shape")
FROM_ELSEWHERE = {
    "center": "centre",
    "len": "count",
    "size": "count",
    "null": "nothing",
    "None": "nothing",
    "enemy": "theirs",
    "enemies": "theirs",
    "my": "mine",
    "player": "me",
    "mover": "me",
    "self": "me",
    "up": "north",
    "down": "south",
    "neighbours": "adjacent",
    "neighbors": "adjacent",
}


def declare_names(checker: Checker) -> None:
    spec = checker.spec
    definitions = [each for space in ("players", "board", "name") for each in spec.namespaces[space].values()]
    entries = [entry for definition in definitions for entry in _entries_of(checker, definition)]
    for entry in sorted(entries, key=lambda entry: (spec.layer_of(entry.name.span), entry.name.span.start)):
        with checker.report.collecting():
            name = entry.name
            if name.text in checker.names:
                note = checker.names[name.text].name.span, "it is declared here"
                raise mistake(name.span, f"`{name.text}` is already declared", "give one of them another name", [note])
            checker.names[name.text] = entry
    for entry in entries:
        with checker.report.collecting():
            refuse_cell_name(checker, entry.name)
            if entry.keyword == "zone" and CELL_NAME.fullmatch(entry.name.text + "1"):
                message = f"the slots of zone `{entry.name.text}` would read as cells, like `{entry.name.text}1`"
                raise mistake(entry.name.span, message, "give the zone a longer name")


def _entries_of(checker: Checker, definition: Definition) -> Iterator[Entry]:
    spec, declaration = checker.spec, definition.declaration
    first_layers: dict[str, int] = {}
    for version in definition.history():
        for name in (version.declaration.name, *members_of(version.declaration)):
            first_layers[name.text] = 0 if ("name", name.text) in spec.dropped else spec.layer_of(name.span)
    if declaration.keyword not in ("players", "board"):
        name = definition.parts()[0].declaration.name
        yield Entry(declaration.keyword, name, definition, first_layers[name.text])
    keyword = {"players": "player", "board": "place"}.get(declaration.keyword, "value")
    for index, name in enumerate(name for part in definition.parts() for name in members_of(part.declaration)):
        yield Entry(keyword, name, definition, first_layers[name.text], index)


def refuse_cell_name(checker: Checker, name: tree.Name) -> None:
    if CELL_NAME.fullmatch(name.text):
        hint = f"one letter and a number is always a cell; try `{name.text[0]}_{name.text[1:]}`"
        raise mistake(name.span, f"`{name.text}` reads as a cell, so it cannot be a name", hint)
    slot = slot_named(checker, name)
    if slot:
        message = f"`{name.text}` reads as a slot of the zone `{slot[0].name.text}`, so it cannot be a name"
        raise mistake(name.span, message, f"try `{slot[0].name.text}_{slot[1]}`")


def spellings(
    checker: Checker,
    members: list[tuple[tree.Name, tree.Text | None]],
    reserved: str = "(){},;:=/|",
    may_be_empty: bool = False,
) -> tuple[str, ...]:
    """Gives what `as` says for each, or else its name.

    Position text and steps give the reserved characters a meaning.
    """
    spelled = [text.value if text else name.text for name, text in members]
    for name, text in members:
        if text is None:
            continue
        with checker.report.collecting():
            is_a_word = text.value.split() == [text.value] or (may_be_empty and not text.value)
            if not is_a_word or not text.value.isprintable() or set(reserved) & set(text.value):
                raise mistake(text.span, f"a spelling is one word, with none of `{reserved}`")
            if spelled.count(text.value) > 1 or text.value == "nothing":
                raise mistake(text.span, f"`{name.text}` is spelled `{text.value}`, and so is something else")
    return tuple(spelled)


def slot_named(checker: Checker, name: tree.Name) -> tuple[Entry, int] | None:
    """Finds the zone and the number in a name like `deck3`."""
    stem = name.text.rstrip("0123456789")
    if len(name.text) - len(stem) > 2 * len(str(limits.ZONE_SLOTS)):
        return None
    for split in range(len(name.text) - 1, len(stem) - 1, -1):
        zone = checker.names.get(name.text[:split])
        if zone and zone.keyword == "zone":
            return zone, int(name.text[split:])
    return None


def declared(checker: Checker, name: tree.Name) -> Entry | None:
    """Looks up a declared name, and marks it as used.

    A variant's name does not hide a built-in from the rules that the variant inherits, unless those may be older than
    the built-in: a parent may leave a name to its variants.
    """
    entry = checker.names.get(checker.spec.meant_by("name", name))
    if entry is None:
        return None
    if entry.layer > checker.spec.layer_of(name.span) and _is_built_in(checker, name):
        checker.passed_over.setdefault(entry.definition, name.span)
        return None
    checker.used.add(entry.definition)
    checker.report.reads(entry.name.span)
    return entry


def _is_built_in(checker: Checker, name: tree.Name) -> bool:
    if name.text in ADDED_BUILTINS:
        return bool(name.span.source.path and name.span.source.path.parent == LIBRARY)
    return name.text in REDUCERS or (name.text in BUILTINS and bool(BUILTINS[name.text].applies(checker.components)))


def unknown(context: Context, name: tree.Name, noun: str = "") -> RulesError:
    checker, text = context.checker, shortened(name.text)
    message = f"there is no {noun} called `{text}`" if noun else f"there is nothing called `{text}`"
    removal = checker.spec.dropped.get(("name", name.text))
    if removal:
        return mistake(name.span, message, notes=[(removal, "it is dropped here")])
    for definition in (*checker.spec.namespaces["players"].values(), *checker.spec.namespaces["name"].values()):
        if any(name.text == old.text for version in definition.history() for old in members_of(version.declaration)):
            return mistake(name.span, message, notes=[(definition.parts()[0].declaration.span, "this leaves it out")])
    if name.text in context.bound_somewhere:
        hint = "that local is out of reach: it lasts from its own line to the end of its block; "
        hint += "`written` sees only the first step, and an extension only the old body's choices"
    elif name.text in checker.spec.namespaces["rule"]:
        hint = f"that is a rule, which has no value; run it with `do {text}`, or declare a `let`"
    elif CELL_NAME.fullmatch(name.text.lower()):
        hint = f"cells are lower-case: `{text.lower()}`"
    elif text in checker.components.attributes:
        hint = f"an attribute belongs to a piece: `c.{text}`"
    elif text in FROM_ELSEWHERE:
        hint = f"did you mean `{FROM_ELSEWHERE[text]}`?"
    elif text == "range":
        hint = "a range is written `1..3`, with both ends in it"
    else:
        # Where one player is wanted, `players` would load too, and mean all of them.
        misleading = ("players", "playing") if noun == "player" else ()
        known = (*context.locals, *checker.names, *BUILTINS, *REDUCERS)
        hint = did_you_mean(name.text, (word for word in known if word not in misleading))
    return mistake(name.span, message, hint)


def named_in(checker: Checker, keyword: str, name: tree.Name) -> Definition:
    """Looks up a rule or a move."""
    table = checker.spec.namespaces[keyword]
    if found := table.get(checker.spec.meant_by(keyword, name)):
        return found
    removal = checker.spec.dropped.get((keyword, name.text))
    others = [word for word in ("rule", "move") if name.text in checker.spec.namespaces[word]]
    others += [checker.names[name.text].keyword] if name.text in checker.names else []
    hint = f"that is a {others[0]}" if others else did_you_mean(name.text, table)
    notes = [(removal, "it is dropped here; drop or replace what uses it too")] if removal else []
    raise mistake(name.span, f"there is no {keyword} called `{shortened(name.text)}`", "" if notes else hint, notes)


def move_number(checker: Checker, name: tree.Expression) -> int:
    if not isinstance(name, tree.Name):
        raise mistake(name.span, "the name of a move is needed here")
    checker.used.add(named_in(checker, "move", name))
    return checker.move_names.index(name.text)
