"""The fields of enum values and of links. A field is a `let` for each row, and is worked out where it is used."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path

import attrs

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking import expressions
from rulespec.checking.context import NOBODY, Checker, Column, Context
from rulespec.diagnostics import Span, did_you_mean, listed, shortened
from rulespec.errors import RulesError, each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import ORIGIN, Const, Expr, Var
from rulespec.program.notation import write_value
from rulespec.program.types import CELL, NUMBER, TRUTH, Type
from rulespec.sheets import name_in
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_expression
from rulespec.variants import Definition

# The fields of all links are one table, whose rows are the edges.
LINKS = ""
# A spreadsheet saves a ticked box in its user's language.
TRUTHS = dict.fromkeys(("yes", "y", "x", "true", "wahr", "waar", "vrai", "vero", "verdadero", "verdadeiro"), True)
TRUTHS |= dict.fromkeys(("no", "n", "false", "falsch", "onwaar", "faux", "falso"), False)
# A spreadsheet may write 3 as `3.0` or `3,00`. With three zeros, it may as well be a thousand.
_WHOLE = re.compile(r"([-+−–]?) ?([0-9]{1,18})(?:[.,]0{1,2})?")
# Nobody means `3-4` or `1/2` as a sum to be worked out.
_RANGE_OR_FRACTION = re.compile(r"[0-9]+( ?[-/] ?[0-9]+)+")
_NUMERIC = re.compile(r"[-+−–]?[0-9][0-9., '’]*")


def check_tables(checker: Checker) -> None:
    """Sorts the entries of every table into `checker.tables`, by field and row."""
    for definition in checker.spec.declared("enum"):
        parts = [part.declaration for part in definition.parts() if isinstance(part.declaration, tree.Enum)]
        rows = [pair for part in parts for pair in zip(part.values, part.rows, strict=True)]
        with checker.report.collecting():
            for later in (part.header for part in parts[1:] if part.header):
                raise mistake(later.span, "an `extend` adds values, with the fields that the enum has")
            _add_rows(checker, parts[0].name.text, parts[0].header, dict(enumerate(rows)))


def check_links(checker: Checker) -> None:
    for links in (definition.declaration for definition in checker.spec.declared("links")):
        with checker.report.collecting():
            if isinstance(links, tree.Links):
                own = checker.link_rows.get(links.name.text, {})
                _add_rows(checker, LINKS, links.header, {edge: (link.name, link.row) for edge, link in own.items()})


def _add_rows(
    checker: Checker, table: str, header: tree.Row | None, rows: Mapping[int, tuple[tree.Name, tree.Row | None]]
) -> None:
    fields, defaults = checker.tables.setdefault(table, {}), _header(header)

    def column(name: tree.Name) -> Column:
        return fields.setdefault(name.text, Column(Definition(tree.Declaration(name.span, "field", name))))

    for name, default in defaults.items():
        column(name).default = default

    def add(key: int) -> None:
        name, row = rows[key]
        given = dict(_entries(name, row, list(defaults)))
        texts = {field.text for field in given}
        for field in (field for field in defaults if field.text not in texts):
            if not (default := defaults[field]):
                hint = f"give it one, or give the field a default: `{field.text} = ...`"
                raise mistake(
                    name.span, f"`{name.text}` has no `{field.text}`", hint, [(field.span, "it is declared here")]
                )
            given[field] = default
        for field, entry in given.items():
            column(field).entries[key] = entry

    each(rows, add)
    for field, (key, (name, row)) in product(fields.values(), rows.items()):
        if key not in field.entries and row and any(entry.where for entry in row.entries):
            field.missing_from = name.span.source.name


def _header(header: tree.Row | None) -> dict[tree.Name, tree.Entry | None]:
    """Gives each field that a header declares, and its default."""
    fields: dict[tree.Name, tree.Entry | None] = {}
    for entry in header.entries if header else ():
        name = entry.name or entry.value
        if not isinstance(name, tree.Name):
            raise mistake(name.span, "the name of a field is needed here", "write `cost`, or with a default `cost = 0`")
        if any(name.text == earlier.text for earlier in fields):
            raise mistake(name.span, f"there are two fields called `{name.text}`")
        if len(fields) == limits.FIELDS:
            raise mistake(name.span, f"a table has at most {limits.FIELDS} fields")
        fields[name] = entry if entry.name else None
    return fields


def _entries(name: tree.Name, row: tree.Row | None, fields: list[tree.Name]) -> Iterator[tuple[tree.Name, tree.Entry]]:
    known, seen = [field.text for field in fields], set[str]()
    advice = f"its fields are {listed(known)}" if known else "declare them first, as in `enum Card(cost, points)`"
    for index, entry in enumerate(row.entries if row else ()):
        if not entry.name and index >= len(fields):
            raise mistake(entry.span, f"`{name.text}` has more values than there are fields", advice)
        field = entry.name or fields[index]
        if field.text not in known and not entry.where:
            raise mistake(
                field.span, f"there is no field called `{field.text}`", did_you_mean(field.text, known, advice)
            )
        if field.text in seen:
            raise mistake(entry.span, f"`{name.text}` is given two values of `{field.text}`")
        seen.add(field.text)
        yield field, entry


def check_all(checker: Checker) -> None:
    """Finds the mistakes in fields that a rule file declares and never reads."""
    for table, fields in checker.tables.items():
        for name, column in fields.items():
            is_declared = column.definition.declaration.span.source in checker.spec.layers
            if is_declared and column.definition not in checker.used and column.entries:
                with checker.report.collecting():
                    _column(checker.context(Place.UNUSED), table, name)


def captions(checker: Checker) -> dict[int, str]:
    """Writes the constant fields of each link's edge, for the board to show."""
    found = defaultdict[int, list[str]](list)
    for name in checker.tables.get(LINKS, ()):
        type, by_edge = _column(checker.context(Place.UNUSED), LINKS, name)
        for edge, entry in by_edge.items():
            if isinstance(entry, Const) and entry.value != type.blank:
                found[edge].append(name if type == TRUTH else write_value(checker.components, type, entry.value))
    return {edge: " ".join(texts) for edge, texts in found.items()}


def field_of(context: Context, subject: Value, name: tree.Name, span: Span) -> Value:
    """Checks `subject.name`, of an enum's value or of the edge of a link."""
    checker, table = context.checker, LINKS if subject.type == CELL else subject.type.name
    fields = checker.tables.get(table, {})
    key = build.something(subject.code, subject.span, str(subject.type))
    if name.text not in fields:
        if name.text == "order":
            return Value(NUMBER, build.add(key, 1), span)
        hint = did_you_mean(name.text, [*fields, "order"], f"it has {listed([*fields, 'order'])}")
        raise mistake(name.span, f"`{table}` has no field `{name.text}`", hint)
    column, me, row = fields[name.text], Var("me", certain=True), Var("row", certain=True)
    checker.used.add(column.definition)

    def work_out() -> tuple[Type, code.Function]:
        inner = checker.context(context.place, NOBODY if context.me is NOBODY else me, context.dead)
        type, by_key = _column(inner, table, name.text)
        why = column.missing_from and f": {Path(column.missing_from).name} has no such column"
        lacks = build.fail(name.span, (subject.type, row), f" has no `{name.text}`{why}")
        body = _picked(
            by_key,
            row,
            lacks,
            context.components.cell_count if table == LINKS else len(context.components.enums[table]),
        )
        implicit = [var for var in (inner.me, ORIGIN) if var in body.free and isinstance(var, Var)]
        return type, code.Function((*implicit, row), body, column.definition.declaration.span)

    type, function = checker.once(column.definition, (context.place, context.dead), span, work_out)
    leading = [ORIGIN if var is ORIGIN else context.me for var in function.parameters[:-1]]
    return Value(type, build.call(function, *leading, key), span)


def _picked(by_key: dict[int, Expr], row: Expr, lacks: Expr, count: int) -> Expr:
    """Builds the row's entry: from a table if all are constants, and otherwise by halving."""

    def among(keys: list[int]) -> Expr:
        lower, upper = keys[: len(keys) // 2], keys[len(keys) // 2 :]
        return build.select(build.less(row, upper[0]), among(lower), among(upper)) if lower else by_key[upper[0]]

    known = {key: entry.value for key, entry in by_key.items() if isinstance(entry, Const)}
    if not by_key:
        return lacks
    filler = next(iter(known.values()), 0)
    found = (
        build.lookup((known.get(key, filler) for key in range(count)), row)
        if len(known) == len(by_key)
        else among(sorted(by_key))
    )
    return (
        found if len(by_key) == count else build.select(build.has(sum(1 << key for key in by_key), row), found, lacks)
    )


def _column(context: Context, table: str, name: str) -> tuple[Type, dict[int, Expr]]:
    """Works out a field's entries in one type."""
    column = context.checker.tables[table][name]
    entries = {key: entry if _is_filled(entry) else column.default for key, entry in column.entries.items()}
    filled = {key: entry for key, entry in entries.items() if entry}
    written = [entry for entry in (column.default, *filled.values()) if entry and not entry.where]
    is_text = any(isinstance(entry.value, tree.Text) for entry in written)
    found = {key: value for key, entry in filled.items() if not is_text and (value := _value(context, entry))}
    # A column of a sheet that the rules say nothing of is text if most of it is.
    if is_text or (not written and 2 * len(found) < len(filled) and not _has_numbers(filled, found)):
        return _as_text(context, f"{table}.{name}", entries)
    each((entry for key, entry in filled.items() if key not in found), lambda entry: _refuse(entry, name))
    type = _type_of(context, [(filled[key], value) for key, value in found.items()], column.default)
    blank, grid = Const(type.blank), context.checker.grid
    return type, {key: values.convert(found[key], type, grid) if key in found else blank for key in entries}


def _is_filled(entry: tree.Entry) -> bool:
    return not (entry.where and isinstance(entry.value, tree.Text) and entry.value.value in ("", "-", "–", "—"))


def _has_numbers(filled: dict[int, tree.Entry], found: dict[int, Value]) -> bool:
    """Tells whether the entries that could not be read are all numbers of some sort, such as fractions."""
    return all(_NUMERIC.fullmatch(entry.value.span.text.strip()) for key, entry in filled.items() if key not in found)


def _as_text(context: Context, name: str, entries: dict[int, tree.Entry | None]) -> tuple[Type, dict[int, Expr]]:
    """Makes an enum of a column's texts, so that they can be compared and written as any value can."""

    def text(entry: tree.Entry | None) -> str:
        if entry and not isinstance(entry.value, tree.Text):
            raise mistake(entry.span, "this field holds text", "put this in double quotes")
        return entry.value.value if entry and isinstance(entry.value, tree.Text) else ""

    texts = dict(zip(entries, each(entries.values(), text), strict=True))
    context.components.enums[name] = context.components.spellings[name] = distinct = tuple(
        dict.fromkeys(texts.values())
    )
    return Type("enum", name=name), {key: Const(distinct.index(each)) for key, each in texts.items()}


def _value(context: Context, entry: tree.Entry) -> Value | None:
    """Works out an entry. Gives None for one from a sheet that is no value."""
    if not (entry.where and isinstance(entry.value, tree.Text)):
        return values.as_kind(expressions.check(context, entry.value))
    text, span = entry.value.value, entry.span
    # Accountants write a number below 0 in brackets.
    number = _WHOLE.fullmatch(re.sub(r"^\((.*)\)$", r"-\1", unicodedata.normalize("NFKC", text)))
    # A raised digit is a footnote.
    if number and "No" not in map(unicodedata.category, text):
        return Value(NUMBER, Const(int(number[2]) * (1 if number[1] in "+" else -1)), span)
    names = {name.lower(): name for name in context.checker.names} if re.fullmatch(r"[\w '’]+", text) else {}
    if text.lower() in TRUTHS and text.lower() not in names:
        return Value(TRUTH, Const(TRUTHS[text.lower()]), span)
    name = text if text in context.checker.names else names.get(name_in(text), text.lower() * text.isidentifier())
    with suppress(RulesError):
        if name or (span.text.split() == text.split() and not _RANGE_OR_FRACTION.fullmatch(text)):
            return values.as_kind(expressions.check(context, tree.Name(span, name) if name else parse_expression(span)))
    return None


def _refuse(entry: tree.Entry, field: str) -> None:
    text = shortened(entry.value.value if isinstance(entry.value, tree.Text) else entry.span.text)
    if _NUMERIC.fullmatch(text):
        raise mistake(entry.span, f"{entry.where}: `{text}` is not plainly a whole number", "write it in digits alone")
    hint = f'correct it; or if the column holds text, declare it in the enum\'s brackets as `{field} = ""`'
    raise mistake(entry.span, f"{entry.where}: `{text}` is not a number, `yes`, `no` or a name of this game", hint)


def _type_of(context: Context, found: list[tuple[tree.Entry, Value]], default: tree.Entry | None) -> Type:
    """Finds the type that fits them all. The commonest sets it, so that the blame falls on the odd one."""
    kinds = [value.type for _, value in found]
    declared = default and _value(context, default)
    type = declared.type if declared else max(kinds, key=kinds.count, default=NUMBER)
    for entry, value in found:
        if (wider := values.common_type(type, value.type)) is None:
            error = values.wrong_type(value, type).diagnostics[0]
            raise RulesError([attrs.evolve(error, message=f"{entry.where}: {error.message}".removeprefix(": "))])
        type = wider
    return type
