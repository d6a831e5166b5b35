"""The stored form of a game, and playing one again."""

import json
from contextlib import suppress
from json import JSONDecodeError
from typing import Any

import attrs

from _rulespec.arguments import expect
from _rulespec.model.notation.pasting import as_typed
from _rulespec.model.notation.position_reader import UNCHECKED, is_tidy, read_position
from _rulespec.model.notation.position_writer import write_position
from _rulespec.model.notation.step_reader import played
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.diagnostics import counted, shortened
from rulespec.errors import PlayError, RecordError, RulesError, RulespecError
from rulespec.program.game import OptionValue
from rulespec.sources import decode

FORMAT = 1
OPTIONAL_KEYS = ("file", "peeked", "tags")


@attrs.frozen
class Record:
    """Enough to play a game again. `rules` is a hash of the rule files; `position` is None for the usual start.

    `file` may say where the rule file was, for a game that is not in the library. `peeked` says that a player learned
    a secret out of turn. `tags` are those of the PGN that the game came from.
    """

    game: str
    rules: str
    options: dict[str, OptionValue] = attrs.field(hash=False)
    seed: int
    position: str | None
    steps: tuple[str, ...]
    file: str | None = attrs.field(default=None, eq=False)
    peeked: bool = attrs.field(default=False, eq=False, kw_only=True)
    tags: dict[str, str] = attrs.field(factory=dict, eq=False, kw_only=True)

    def to_json(self) -> str:
        """Writes it as a saved game is stored."""
        return json_of(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Record":
        """Reads a record of any format so far. Raises RecordError if it is damaged, or too new."""
        expect(text, str | bytes | bytearray, "from_json takes the text of a saved game")
        return record_in(stored_fields(text if isinstance(text, str) else decode(bytes(text))))


def json_of(record: Record, **more: object) -> str:
    """Writes a record and further keys, one to a line. An optional key that says nothing is left out."""
    fields = {"format": FORMAT, **attrs.asdict(record), **more}
    kept = {key: value for key, value in fields.items() if value or key not in (*OPTIONAL_KEYS, *more)}
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in kept.items())
    # A file's name that is not UTF-8 holds lone surrogates, which can be stored only as escapes.
    return "{\n" + ",\n".join(lines).encode(errors="backslashreplace").decode() + "\n}\n"


def stored_fields(text: str) -> dict[str, Any]:
    """Reads the keys of a stored game, and checks its format."""
    try:
        fields = _parsed(text)
    except (ValueError, RecursionError) as error:
        reason = "a number in it is too long" if isinstance(error, ValueError) else "it is nested too deeply"
        reason = f"{error.msg} at line {error.lineno}" if isinstance(error, JSONDecodeError) else reason
        raise RecordError(f"this is not a record, or it is damaged: {reason}") from None
    if not isinstance(fields, dict) or type(fields.get("format")) is not int or fields["format"] < 1:
        raise RecordError("this is not a record: it has no `format` that is a whole number")
    if fields["format"] > FORMAT:
        advice = "which needs a newer rulespec; upgrade to open it"
        raise RecordError(f"this record has format {fields['format']}, {advice}")
    return fields


def record_in(fields: dict[str, Any]) -> Record:
    options, steps = _field(fields, "options", dict), _field(fields, "steps", list)
    if not all(isinstance(value, int | str) for value in options.values()):
        raise RecordError("this record is damaged: an option must be a number, a truth value or a name")
    if not all(isinstance(step, str) for step in steps):
        raise RecordError("this record is damaged: each of its `steps` must be text")
    position, file = (None if fields.get(key) is None else _field(fields, key, str) for key in ("position", "file"))
    game, rules, seed = _field(fields, "game", str), _field(fields, "rules", str), _field(fields, "seed", int)
    # Earlier releases ignored these two keys, so a file that uses them for something else must still open.
    tags = fields["tags"] if isinstance(fields.get("tags"), dict) else {}
    tags = {name: value for name, value in tags.items() if isinstance(value, str)}
    return Record(
        game, rules, options, seed, position, tuple(steps), file, peeked=bool(fields.get("peeked")), tags=tags
    )


def record_of(position: Position) -> Record:
    if position.origin is None:
        raise RecordError("this state was imagined from a view, so no seed and steps lead to it")
    rules = position.rules
    return Record(rules.name, rules.program.fingerprint, dict(rules.options), *position.origin, position.history)


def migrated(rules: Rules, record: Record) -> Record:
    """Makes a record of earlier rules mean under these what it meant then.

    What has been `added` since as a switch is off, and its start stands even if it would now be tidied or refused.
    """
    if record.rules == rules.program.fingerprint:
        return record
    added = (each.declaration.name.text for each in rules.spec.declared("option") if rules.spec.is_added(each))
    record = attrs.evolve(record, options={n: False for n in added if type(rules.options[n]) is bool} | record.options)
    # Whoever plays it reports what is wrong with it.
    with suppress(RulespecError):
        if record.position is not None and rules.program.position:
            rules = rules.with_options(record.options)
            start = Position.start(rules, record.seed).data
            if not is_tidy(rules, record.position, start):
                text = write_position(rules, tuple(read_position(rules, record.position, start, checked=False)))
                return attrs.evolve(record, position=f"{text} {UNCHECKED}")
    return record


def replay(rules: Rules, record: Record) -> Position:
    """Plays a record through, under these rules and the record's options."""
    if record.game != rules.name and record.rules != rules.program.fingerprint:
        raise RecordError(f"this is a record of `{shortened(record.game)}`, not of `{rules.name}`")
    changed = "; the rules have changed since it was made" if record.rules != rules.program.fingerprint else ""
    record, place = migrated(rules, record), "its start"
    try:
        position = Position.start(rules.with_options(record.options), record.seed, record.position)
        for number, text in enumerate(record.steps, 1):
            place = f"step {number} of {counted(len(record.steps), 'step')}"
            position = played(position, text)
    except PlayError:
        raise
    except RulespecError as error:
        reason = error.diagnostics[0].message if isinstance(error, RulesError) else str(error)
        raise RecordError(f"this record cannot be replayed at {place}{changed}: {reason}") from None
    return position


def _parsed(text: str) -> Any:
    with suppress(JSONDecodeError):
        return json.loads(text)
    return json.loads(as_typed(text))


def _field(fields: dict[str, Any], key: str, kind: type) -> Any:
    if type(fields.get(key)) is not kind:
        wanted = {str: "text", int: "a whole number", list: "a list", dict: "a table of names and values"}[kind]
        raise RecordError(f"this record is damaged: its `{key}` must be {wanted}")
    return fields[key]
