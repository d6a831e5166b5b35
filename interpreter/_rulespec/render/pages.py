"""Web pages that stand alone: no script, and nothing fetched."""

import html
import re
from collections.abc import Iterable, Sequence

from rulespec.diagnostics import printable

_STYLE = """
body { font: 17px/1.5 system-ui, sans-serif; color: #1d2127; background: #fff; max-width: 58rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #d5d9df }
svg { max-width: 100%; height: auto }
code, pre { font: 0.88em/1.4 ui-monospace, monospace; background: #f3f4f6; border-radius: 4px }
code { padding: 0.1em 0.3em }
pre { padding: 0.7em 1em; overflow-x: auto }
figure { display: inline-block; margin: 0.5rem 1.5rem 0.5rem 0; vertical-align: top; max-width: 100% }
figcaption, .aside { color: #555d68; font-size: 0.9em }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.92em }
th, td { padding: 0.2em 0.8em; border-bottom: 1px solid #e4e7eb; text-align: left; white-space: nowrap }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def escaped(text: str) -> str:
    return html.escape(printable(text))


def tagged(tag: str, text: str) -> str:
    """Puts escaped text in a tag, with the words between backticks set as code."""
    prose = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escaped(text))
    return f"<{tag}>{prose}</{tag.split()[0]}>"


def bullets(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(tagged('li', line) for line in lines)}</ul>"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Writes a table, whose first row is its heading."""
    cells = ("".join(tagged("td" if n else "th", cell) for cell in row) for n, row in enumerate(rows) if any(row))
    return f'<div class="table"><table>{"".join(f"<tr>{row}</tr>" for row in cells)}</table></div>'


def page(title: str, parts: Iterable[str], style: str = "") -> str:
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escaped(title)}</title>\n<style>{_STYLE}{style}</style>\n<h1>{escaped(title)}</h1>",
    ]
    return "\n".join([*head, *parts, "</html>\n"])
