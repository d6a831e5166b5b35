"""Says in a game author's words why a word cannot stand where it does."""

import unicodedata

from rulespec import limits
from rulespec.builtins import EFFECTS
from rulespec.diagnostics import Span, closest, did_you_mean, listed, shortened
from rulespec.errors import RulesError, mistake
from rulespec.syntax.indenter import DEDENT, FINISH, INDENT, NEWLINE, Word

DECLARATION_FORMS = {
    "language": "language 1",
    "game": 'game "Title" [extends "name"]',
    "about": 'about "text"',
    "include": 'include "name"',
    "players": 'players red [as "x"] [facing north], blue',
    "option": "option size = 7 [in 4..19]",
    "enum": "enum Mode = easy, hard",
    "board": "board [hex] WIDTH by HEIGHT [without CELLS]",
    "links": "links name = a1-b1-c1, a1 -> a2",
    "zone": "zone deck holds 52 [per player]",
    "piece": 'piece kind[(attribute = default)] [letters "xo"] [shown "text"]',
    "neutral": 'neutral piece kind [letters "x"]',
    "var": "var name [per player] = VALUE [in SET]",
    "clock": "clock var name = VALUE",
    "pattern": "pattern name = PATTERN",
    "let": "let name[(parameters)] = VALUE",
    "rule": "rule name[(parameters)]:",
    "setup": "setup:",
    "play": "play:",
    "move": 'move name [written "text"]:',
    "forced": "forced move name:",
    "fallback": "fallback move name:",
    "planned": "planned move name:",
    "end": "end name when CONDITION[: PLAYER wins | PLAYER loses | draw]",
    "score": "score = NUMBER, ...",
    "hint": "hint = NUMBER",
    "invariant": "invariant name [after move | at end]: CONDITION",
    "example": 'example "title" [with option = value]:',
    "drop": "drop move name",
    "replace": "replace DECLARATION",
    "extend": "extend move|rule|setup|enum ...",
}
STATEMENT_FORMS = {
    "choose": "choose name in SET",
    "given": "given name in SET",
    "roll": "roll name in SET",
    "let": "let name = VALUE",
    "require": "require CONDITION",
    "prefer": "prefer NUMBER",
    "do": "do rule[(arguments)]",
    "set": "set name = VALUE",
    "say": 'say "text {VALUE}"',
    "place": "place [my|PLAYER] kind at CELLS",
    **{keyword: effect.form for keyword, effect in EFFECTS.items()},
    "turn": "turn [move, ...]",
    "if": "if CONDITION:",
    "elif": "elif CONDITION:",
    "else": "else:",
    "while": "while CONDITION:",
    "for": "for name in SET [by NUMBER]:",
    "as": "as PLAYER:",
    "may": "may:",
    "seed": "seed NUMBER",
    "expect": "expect CONDITION",
    "position": 'position "text"',
    "moves": 'moves "a1 b2"',
    "legal": 'legal "a1"',
    "illegal": 'illegal "a1"',
}
COMPARATORS = ("==", "!=", "<", "<=", ">", ">=")
OPERATORS = {*COMPARATORS, *"+-*/%|&.([", "..", "of", "as", "in", "is", "not", "and", "or", "if"}
VALUE, WORD, QUOTED, LINE_END = "a value", "a name", "text in double quotes", "the end of the line"
HABITS = {
    "&&": "write `and`",
    "||": "write `or`",
    "=>": "write `->` to move a piece, or `>=` to compare",
    "=<": "write `<=`",
    "<>": "write `!=`",
    "===": "write `==`",
    "**": "there are no powers; multiply",
    "//": "`/` already rounds down, and a comment starts with `#`",
    "...": "a range has two dots: `1..6`",
    **{f"{sign}=": f"write it out: `set x = x {sign} ...`" for sign in "+-*|&"},
}
STRAYS = {
    "!": "write `not`, or `!=` to compare",
    ";": "put each statement on a line of its own",
    "\\": "to go on over several lines, use brackets",
    "→": "write `->`",
    "…": "write `..`",
    "×": "write `*`, or `by` in a board's size",
    "≠": "write `!=`",
    "≤": "write `<=`",
    "≥": "write `>=`",
    **dict.fromkeys("–—−", "write a plain `-`"),
    **dict.fromkeys("'‘’`", 'text goes in double quotes: "like this"'),
}


def unexpected(word: Word, before: list[Word], expected: set[str]) -> RulesError:
    """Explains why the word cannot stand where it does.

    `before` holds the words of the declaration so far; `expected`, the words and phrases that could come next.
    """
    has_blocks = not any(each.text in ("end", "invariant") and each.type != "NAME" for each in before[:2])
    breaks = [each.type in (NEWLINE, INDENT, DEDENT) or (each.text == ":" and has_blocks) for each in before]
    line = before[max((index + 1 for index, is_break in enumerate(breaks) if is_break), default=0) :]
    if word.type == "STRAY":
        return _stray(word)
    if "choose" in expected or (not line and ("game" in expected or VALUE not in expected)):
        return _bad_start(word, "choose" in expected)
    hint = _habit(word, line, expected)
    if not hint and word.text.isidentifier():
        hint = did_you_mean(word.text, (option for option in expected if option.isidentifier()))
    if not hint and line:
        keyword = line[1].text if line[0].text in ("replace", "extend") and len(line) > 1 else line[0].text
        form = (STATEMENT_FORMS if line[0] is not before[0] else DECLARATION_FORMS).get(keyword)
        hint = f"the form is `{form}`" if form else ""
    at_end = word.type in (NEWLINE, DEDENT, FINISH)
    if at_end and ":" in expected:
        return mistake(word.span, "a `:` is missing at the end of this line", hint)
    if "+" in expected:
        expected = expected - OPERATORS or {"an operator"}
    elif VALUE in expected:
        expected = expected - {WORD, "-", "(", "[", "{", "not"}
    wanted = listed(sorted(option if " " in option else f"`{option}`" for option in expected), "or", most=6)
    found = "but there is no more" if at_end else f"not `{shortened(word.text)}`"
    return mistake(word.span, f"expected {wanted} here, {found}", hint)


def too_long_a_chain(span: Span) -> RulesError:
    message = f"more than {limits.CHAIN:,} operators, `elif`s and definitions lead one into the next here"
    return mistake(span, message, "group them in brackets, or walk a list with `for`")


def _stray(word: Word) -> RulesError:
    if word.text in '"“”„':
        return mistake(word.span, "this text has no closing quote", 'end it with `"` on the same line')
    name = unicodedata.name(word.text, f"U+{ord(word.text):04X}").lower()
    plain = unicodedata.normalize("NFKC", word.text)
    hint = STRAYS.get(word.text, f"write a plain `{plain}`" if plain != word.text else "remove it")
    return mistake(word.span, f"the character `{word.text}` ({name}) means nothing here", hint)


def _bad_start(word: Word, in_block: bool) -> RulesError:
    text = shortened(word.text)
    forms, noun = (STATEMENT_FORMS, "statement") if in_block else (DECLARATION_FORMS, "declaration")
    rest = word.span.source.text[word.span.end : word.span.end + 40].lstrip(" ")
    if text in ("elif", "else"):
        return mistake(word.span, f"this `{text}` has no `if`", "indent it exactly as far as its `if`")
    if in_block and text in STATEMENT_FORMS:
        return mistake(word.span, f"`{text}` cannot follow a `:` on the same line", "indent it on a line of its own")
    if not in_block and text in STATEMENT_FORMS:
        hint = "indent it under a `move`, a `rule` or `setup`" + (", or write `players`" if text == "player" else "")
        return mistake(word.span, f"`{text}` is a statement, and belongs in a block", hint)
    if in_block and text in DECLARATION_FORMS:
        return mistake(word.span, f"`{text}` starts a declaration, and cannot be in a block", "remove the indentation")
    if text == "/":
        hint = "a comment starts with `#`"
    elif rest.startswith(("=", "+=", "-=", ".")):
        hint = f"write `set {text} ...` or `let {text} = ...`" if in_block else f"write `let {text} = ...`"
    elif in_block and rest.startswith("(") and not closest(text, forms):
        hint = f"to run a rule, write `do {text}(...)`"
    else:
        hint = did_you_mean(text, forms, f"a {noun} starts with {listed(forms, 'or', most=12)}")
    return mistake(word.span, f"no {noun} starts with `{text}`", hint)


def _habit(word: Word, line: list[Word], expected: set[str]) -> str:
    """Guesses for what other languages have taught."""
    text, start = word.span.source.text, word.span.start
    last = line[-1].text if line else ""
    for habit, hint in HABITS.items():
        if word.text and (text.startswith(habit, start) or (last and text.startswith(habit, start - len(last)))):
            return hint
    if word.text == "=" and "==" in expected:
        return "to compare, write `==`"
    if word.text == "==" and "=" in expected:
        return "to give a value, write `=`"
    if word.text in COMPARATORS and "and" in expected:
        return "comparisons do not chain: join two with `and`"
    if word.type == "NUMBER" and last == ".":
        return "numbers are whole"
    if word.type == "STRING" and (VALUE in expected or WORD in expected):
        return "write a name, without quotes"
    if word.text == "if" and last == "else":
        return "write `elif`"
    if word.text == "where":
        return "a generator filters with `if`; a set is `{c in SET where CONDITION}`"
    if word.text == "for":
        return "`for` goes inside `count(...)`, `union(...)` and the like; a set is `{c in SET where CONDITION}`"
    if word.text == "-" and "+" not in expected and line and line[-1].span.end == start:
        return "a name cannot hold `-`; use `_`"
    if "else" in expected and "+" in expected:
        return "a value that depends on a condition is `A if CONDITION else B`"
    return ""
