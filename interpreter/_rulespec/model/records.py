"""The stored form of a game."""

import json
from contextlib import suppress
from typing import Any

import attrs

from _rulespec.model.notation.pasting import as_typed
from rulespec.errors import RecordError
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
        fields = {"format": FORMAT, **attrs.asdict(self, filter=lambda field, value: field.name != "file" or value)}
        lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, text: str) -> "Record":
        try:
            fields = _parsed(text)
        except (ValueError, RecursionError) as error:
            reason = (
                f"{error.msg} at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "it is too large"
            )
            raise RecordError(f"this is not a record, or it is damaged: {reason}") from None
        if not isinstance(fields, dict) or type(fields.get("format")) is not int or fields["format"] < 1:
            raise RecordError("this is not a record: it has no `format` that is a whole number")
        if fields["format"] > FORMAT:
            raise RecordError(
                f"this record has format {fields['format']}, which needs a newer rulespec; upgrade to open it"
            )
        options, steps = _field(fields, "options", dict), _field(fields, "steps", list)
        if not all(isinstance(value, int | str) for value in options.values()):
            raise RecordError("this record is damaged: an option must be a number, a truth value or a name")
        if not all(isinstance(step, str) for step in steps):
            raise RecordError("this record is damaged: each of its `steps` must be text")
        position, file = (None if fields.get(key) is None else _field(fields, key, str) for key in ("position", "file"))
        game, rules = _field(fields, "game", str), _field(fields, "rules", str)
        return cls(game, rules, options, _field(fields, "seed", int), position, tuple(steps), file)


def _parsed(text: str) -> Any:
    with suppress(json.JSONDecodeError):
        return json.loads(text)
    return json.loads(as_typed(text))


def _field(fields: dict[str, Any], key: str, kind: type) -> Any:
    if type(fields.get(key)) is not kind:
        wanted = {str: "text", int: "a whole number", list: "a list", dict: "a table of names and values"}[kind]
        raise RecordError(f"this record is damaged: its `{key}` must be {wanted}")
    return fields[key]
