"""Writes a rulebook's blocks as text, or as a web page."""

import itertools
import textwrap
from collections.abc import Iterator

from pygments import highlight
from pygments.formatters import HtmlFormatter

from _rulespec.render import pages, plain_text, svg
from _rulespec.rulebook.contents import Block, Code, Diagram, Heading, Paragraph
from rulespec.diagnostics import printable, width_of
from rulespec.errors import RulesError
from rulespec.highlighting import RulespecLexer


def as_lines(title: str, blocks: list[Block]) -> Iterator[str]:
    yield from (title, "=" * width_of(title))
    for is_diagram, run in itertools.groupby(blocks, lambda block: isinstance(block, Diagram)):
        if is_diagram:
            panels = [(each.caption, _drawn(each)) for each in run if isinstance(each, Diagram)]
            yield from ("", *plain_text.indented(plain_text.side_by_side(panels)))
            continue
        for block in run:
            match block:
                case Heading(text, level):
                    yield from ("", "", text, "-" * width_of(text)) if level == 2 else ("", text)
                case Paragraph(text):
                    yield from textwrap.wrap(text, plain_text.PAGE_WIDTH, initial_indent="  ", subsequent_indent="  ")
                case Code(text):
                    yield from (f"    {line}".rstrip() for line in text.expandtabs(4).split("\n"))


def _drawn(diagram: Diagram) -> list[str]:
    return (plain_text.board if diagram.lit else plain_text.draw)(diagram.scene(forgiving=True))


def as_page(title: str, blocks: list[Block]) -> str:
    formatter = HtmlFormatter(nowrap=True)
    style = "\n".join(formatter.get_token_style_defs("pre"))
    return pages.page(title, (_as_html(block, formatter) for block in blocks), style)


def _as_html(block: Block, formatter: "HtmlFormatter[str]") -> str:
    match block:
        case Heading(text, level):
            return pages.tagged(f"h{level}", text)
        case Paragraph(text):
            return pages.tagged("p", text)
        case Code(text):
            plain = "\n".join(map(printable, text.expandtabs(4).split("\n")))
            return f"<pre>{highlight(plain, RulespecLexer(), formatter).rstrip()}</pre>"
    try:
        drawn = svg.picture(block.scene(forgiving=False), with_words=not block.lit)
    except RulesError as error:
        drawn = pages.tagged("p", f"This cannot be drawn: {error.diagnostics[0].message}")
    return f"<figure>{drawn}{pages.tagged('figcaption', block.caption)}</figure>"
