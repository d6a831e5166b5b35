"""Reads an enum's values from a spreadsheet saved as CSV: a row for each value, and a column for each field."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from rulespec import limits, sources
from rulespec.attachments import SHEET
from rulespec.diagnostics import Source, Span, did_you_mean, listed, printable, shortened
from rulespec.errors import each, mistake
from rulespec.syntax import tree

DELIMITERS = ",;\t"
KEY = "name"
# With room for titles and repeated headers.
MOST_LINES = 4 * limits.ENUM_VALUES
TOTALS = ("", "total", "totals", "grand_total", "sum")
UNCLOSED = "end each quote that opens a cell"


class Line(NamedTuple):
    """A row that is not empty. `number` is the one that a spreadsheet shows."""

    number: int
    span: Span
    texts: list[str]
    is_closed: bool

    def cells(self) -> Iterator[tree.Text]:
        """Yields each text with its place, or with the row's if quotes or spaces in it hide that."""
        source, at = self.span.source, self.span.start
        for text in self.texts:
            start = source.text.find(text, at, self.span.end)
            at = max(at, start + len(text))
            yield tree.Text(Span(source, start, at) if text and start >= 0 else self.span, printable(text))


def name_in(text: str) -> str:
    """Gives the name that some words stand for: `Throne Room` is `throne_room`."""
    plain = unicodedata.normalize("NFKC", text).lower()
    return re.sub(r"[^\w\u0300-\u036f\u0900-\u0eff]+", "_", re.sub("['’]", "", plain)).strip("_")


def find_sheet(name: tree.Text) -> Source:
    path = SHEET.find(name.value, name.span)
    if path is None:
        hint = SHEET.advice_for_missing(name.value, name.span, "save it as CSV, in the folder of this file")
        raise mistake(name.span, f"there is no sheet called `{shortened(name.value)}`", hint)
    return sources.read(path, name.span)


def _lines(sheet: Source, delimiter: str) -> Iterator[Line]:
    # Only a cell whose quote is never closed runs on into the line that is added at the end.
    lines, begun = [f"{line}\n" for line in (*sheet.text.split("\n"), "")], 0
    reader, starts = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), sheet.line_starts
    try:
        for number, row in enumerate(reader, 1):
            if any(texts := [" ".join(text.replace("\u200b", "").split()) for text in row]):
                is_closed = reader.line_num < len(lines)
                end = starts[reader.line_num if is_closed else begun + 1] - 1
                yield Line(number, Span(sheet, starts[begun], end), texts, is_closed)
            begun = reader.line_num
    except csv.Error:
        raise mistake(Span(sheet, starts[begun], starts[begun]), "a cell of this row is too long", UNCLOSED) from None


def _table(enum: tree.Enum, sheet: Source) -> tuple[Line, list[Line]]:
    """Finds the header and the rows below it. The header is the first row that says where the names are."""
    keys = {KEY, name_in(enum.name.text)}
    readings = [list(islice(_lines(sheet, delimiter), MOST_LINES)) for delimiter in DELIMITERS]
    found = [(lines, at) for lines in readings for at, line in enumerate(lines) if keys & {*map(name_in, line.texts)}]
    if not found:
        message = f"no row of this sheet has a column headed `{KEY}`"
        notes = [(enum.span, "it is read here")]
        raise mistake(Span(sheet, 0, 0), message, "write that above the names of the values", notes)
    widths = [sum(map(bool, lines[at].texts)) for lines, at in found]
    # A title may be that word too, but it stands alone in its row.
    lines, at = next(pair for pair, width in zip(found, widths, strict=True) if width > 1 or max(widths) == 1)
    if len(lines) == MOST_LINES:
        raise mistake(lines[-1].span, f"this sheet is too long: an enum has at most {limits.ENUM_VALUES} values")
    return lines[at], [line for line in lines[at + 1 :] if line.texts != lines[at].texts]


def filled_in(enum: tree.Enum, sheet: Source) -> tree.Enum:
    """Gives the enum with the sheet's values. Each entry is text still: its meaning needs the rest of the rules."""
    header, lines = _table(enum, sheet)
    columns = [tree.Name(cell.span, name_in(cell.value)) for cell in header.cells()]
    _check_header(enum, header, [column for column in columns if column.text])
    texts = [column.text for column in columns]
    key = texts.index(KEY if KEY in texts else name_in(enum.name.text))
    del lines[len(lines) - _ends_in_totals(lines, key) :]
    if not lines:
        raise mistake(header.span, "this sheet has no rows below its header")
    if len(lines) > limits.ENUM_VALUES:
        raise mistake(lines[limits.ENUM_VALUES].span, f"an enum has at most {limits.ENUM_VALUES} values")
    rows_of: dict[str, int] = {}

    def read(line: Line) -> tuple[tree.Name, tree.Row]:
        cells = list(line.cells())
        if not line.is_closed:
            raise mistake(line.span, f"row {line.number} has a quote that is never closed", UNCLOSED)
        for cell in (cell for cell in cells[len(columns) :] if cell.value):
            hint = "give the column a heading; or if this belongs to the cell before, put both in one pair of quotes"
            raise mistake(cell.span, f"row {line.number} has more cells than the header", hint)
        own = cells[key] if key < len(cells) else tree.Text(line.span, "")
        where = f"row {line.number}, column `{columns[key].text}`"
        if not (name := name_in(own.value)):
            raise mistake(own.span, f"{where} has no name", "name the value, or clear the row")
        if sum(map(bool, line.texts)) == 1 and sum(map(bool, texts)) > 2:
            hint = "if it is a heading or a note, clear the row; if it is a value, fill in another of its cells"
            raise mistake(own.span, f"row {line.number} has a name and nothing else", hint)
        if rows_of.setdefault(name, line.number) != line.number:
            raise mistake(own.span, f"{where}: `{name}` is in row {rows_of[name]} too", "give each value one row")
        entries = (
            tree.Entry(cell.span, column, cell, f"row {line.number}, column `{column.text}`")
            for column, cell in zip_longest(columns, cells[: len(columns)], fillvalue=tree.Text(line.span, ""))
            if isinstance(column, tree.Name) and column.text
        )
        return tree.Name(own.span, name), tree.Row(line.span, tuple(entries))

    names, rows = zip(*each(lines, read), strict=True)
    return tree.changed(enum, values=names, spellings=((),) * len(names), rows=rows)


def _ends_in_totals(lines: list[Line], key: int) -> bool:
    """Tells whether the last row only adds up a column of those above it, and says so or has no name."""
    if len(lines) < 2 or name_in("".join(lines[-1].texts[key : key + 1])) not in TOTALS:
        return False
    columns = zip_longest(*(line.texts for line in lines), fillvalue="")
    numbers = [
        [int(text or 0) for text in it] for it in columns if all(re.fullmatch("(-?[0-9]{1,18})?", text) for text in it)
    ]
    return any(total == sum(above) != 0 for *above, total in numbers)


def _check_header(enum: tree.Enum, header: Line, columns: list[tree.Name]) -> None:
    texts = [column.text for column in columns]
    if len(texts) > limits.FIELDS:
        raise mistake(columns[limits.FIELDS].span, f"a table has at most {limits.FIELDS} columns")
    for column in (column for index, column in enumerate(columns) if column.text in texts[:index]):
        raise mistake(column.span, f"row {header.number} has two columns headed `{column.text}`", "rename one")
    for entry in enum.header.entries if enum.header else ():
        if (wanted := (entry.name or entry.value).span.text) not in texts:
            hint = did_you_mean(wanted, texts, f"it has {listed(texts, most=12)}")
            message = f"row {header.number} has no column headed `{wanted}`"
            raise mistake(header.span, message, hint, [(entry.span, "it is asked for here")])
