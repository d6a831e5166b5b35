"""The stored form of a game, and playing one again."""

import json
from contextlib import suppress
from json import JSONDecodeError
from typing import Any

import attrs

from _rulespec.model.notation.pasting import as_typed
from _rulespec.model.notation.step_reader import played
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.diagnostics import counted, shortened
from rulespec.errors import PlayError, RecordError, RulesError, RulespecError
from rulespec.program.game import OptionValue

FORMAT = 1


@attrs.frozen
class Record:
    """Enough to play a game again. `rules` is a hash of the rule files; `position` is None for the usual start.

    `file` may say where the rule file was, for a game that is not in the library.
    """

    game: str
    rules: str
    options: dict[str, OptionValue] = attrs.field(hash=False)
    seed: int
    position: str | None
    steps: tuple[str, ...]
    file: str | None = attrs.field(default=None, eq=False)

    def to_json(self) -> str:
        """Writes it as a saved game is stored."""
        fields = {"format": FORMAT, **attrs.asdict(self, filter=lambda field, value: field.name != "file" or value)}
        lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, text: str) -> "Record":
        """Reads a record of any format so far. Raises RecordError if it is damaged, or too new."""
        try:
            fields = _parsed(text)
        except (ValueError, RecursionError) as error:
            reason = f"{error.msg} at line {error.lineno}" if isinstance(error, JSONDecodeError) else "it is too large"
            raise RecordError(f"this is not a record, or it is damaged: {reason}") from None
        if not isinstance(fields, dict) or type(fields.get("format")) is not int or fields["format"] < 1:
            raise RecordError("this is not a record: it has no `format` that is a whole number")
        if fields["format"] > FORMAT:
            advice = "which needs a newer rulespec; upgrade to open it"
            raise RecordError(f"this record has format {fields['format']}, {advice}")
        options, steps = _field(fields, "options", dict), _field(fields, "steps", list)
        if not all(isinstance(value, int | str) for value in options.values()):
            raise RecordError("this record is damaged: an option must be a number, a truth value or a name")
        if not all(isinstance(step, str) for step in steps):
            raise RecordError("this record is damaged: each of its `steps` must be text")
        position, file = (None if fields.get(key) is None else _field(fields, key, str) for key in ("position", "file"))
        game, rules = _field(fields, "game", str), _field(fields, "rules", str)
        return cls(game, rules, options, _field(fields, "seed", int), position, tuple(steps), file)


def record_of(position: Position) -> Record:
    if position.origin is None:
        raise RecordError("this state was imagined from a view, so no seed and steps lead to it")
    rules = position.rules
    return Record(rules.name, rules.program.fingerprint, dict(rules.options), *position.origin, position.history)


def replay(rules: Rules, record: Record) -> Position:
    """Plays a record through, under these rules and the record's options."""
    if record.game != rules.name and record.rules != rules.program.fingerprint:
        raise RecordError(f"this is a record of `{shortened(record.game)}`, not of `{rules.name}`")
    changed = "; the rules have changed since it was made" if record.rules != rules.program.fingerprint else ""
    place = "its start"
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
