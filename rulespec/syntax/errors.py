"""Says in a game author's words why a word cannot stand where it does."""

import unicodedata

from rulespec import limits
from rulespec.builtins import EFFECTS
from rulespec.diagnostics import Span, closest, did_you_mean, listed, shortened
from rulespec.errors import RulesError, mistake
from rulespec.syntax.habits import COMPARATORS, STRAYS, VALUE, WORD, WORDS, habit
from rulespec.syntax.indenter import DEDENT, FINISH, INDENT, NEWLINE, Word

DECLARATION_FORMS = {
    "language": "language 1",
    "game": 'game "Title" [extends "name"]',
    "about": 'about "text"',
    "group": 'group "text"',
    "include": 'include "name"',
    "players": 'players red [as "x"] [facing north], blue',
    "option": "option size = 7 [in 4..19]",
    "enum": 'enum Mode[(field, ...)] = easy[(value, ...)], hard | from "sheet.csv"',
    "board": "board [hex] WIDTH by HEIGHT [without CELLS] [with edges, corners] [wrapping] [stacking]",
    "links": "links name = a1-b1-c1, a1 -> a2",
    "zone": "zone deck holds 52 [per player]",
    "piece": 'piece kind[(attribute = default)] [letters "xo"] [shown "text"]',
    "neutral": 'neutral piece kind[(attribute = default)] [letters "x"] [shown "text"]',
    "var": "var name [per player] [per SET] = VALUE [in SET]",
    "clock": "clock var name = VALUE",
    "secret": "secret var name [per player] = VALUE",
    "pattern": "pattern name [from cells] = PATTERN",
    "let": "let name[(parameters)] = VALUE",
    "rule": "rule name[(parameters)] [for value, ...]:",
    "setup": "setup:",
    "play": "play:",
    "before": "before turn:",
    "position": "position[(words)]:",
    "move": 'move name [written "text"]:',
    "forced": "forced move name:",
    "fallback": "fallback move name:",
    "planned": "planned move name:",
    "end": "end name when CONDITION[: PLAYER wins | PLAYER loses | draw]",
    "score": "score = NUMBER, ...",
    "payoff": "payoff = NUMBER, ...",
    "teams": "teams PLAYERS, ...",
    "hint": "hint = NUMBER",
    "invariant": "invariant name [after move | at end]: CONDITION",
    "example": 'example "title" [with option = value]:',
    "quiet": "quiet var name = VALUE",
    "shade": "shade CELLS [for PLAYER] [when CONDITION]",
    "fence": "fence CELLS, ... [when CONDITION]",
    "panel": 'panel "text {VALUE}" [when CONDITION]',
    "names": 'names "text {VALUE}" [over CELLS] [when CONDITION]',
    "look": 'look piece|move|var|... name called|marked|picture|told "text" [when CONDITION]',
    "drop": "drop move name",
    "replace": "replace DECLARATION",
    "extend": "extend move|rule|setup|position|enum ...",
    "added": "added DECLARATION",
}
STATEMENT_FORMS = {
    "choose": "choose [NUMBER|any] name in SET",
    "given": "given name in SET",
    "roll": "roll name in SET",
    "let": "let name = VALUE",
    "require": "require CONDITION",
    "prefer": "prefer NUMBER",
    "seldom": "seldom CONDITION",
    "break": "break",
    "new": "new step",
    "do": "do rule[(arguments)]",
    "set": "set name = VALUE",
    "say": 'say "text {VALUE}"',
    "tell": 'tell PLAYERS "text {VALUE}"',
    "refuse": 'refuse "text {VALUE}"',
    "place": "place [my|PLAYER] kind at CELLS [face down|unseen]",
    **{keyword: effect.form for keyword, effect in EFFECTS.items()},
    "turn": "turn [move, ...] [together]",
    "if": "if CONDITION:",
    "elif": "elif CONDITION:",
    "else": "else:",
    "while": "while CONDITION:",
    "for": "for name in SET [by NUMBER]:",
    "as": "as PLAYER:",
    "may": "may:",
    "secretly": "secretly choose|may|roll ...",
    "openly": "openly choose|given|may|require|hide ...",
    "seed": "seed NUMBER",
    "expect": "expect CONDITION",
    "position": 'position "text"',
    "refused": 'refused "text"',
    "moves": 'moves "a1 b2"',
    "legal": 'legal "a1"',
    "illegal": 'illegal "a1"',
}
OPERATORS = {*COMPARATORS, *"+-*/%|&.([", "..", "unless", "of", "as", "in", "is", "not", "and", "or", "if"}
QUOTED, LINE_END = "text in double quotes", "the end of the line"


def unexpected(word: Word, before: list[Word], expected: set[str]) -> RulesError:
    """Explains why the word cannot stand where it does.

    `before` holds the words of the declaration so far; `expected`, the words and phrases that could come next.
    """
    has_blocks = not any(each.text in ("end", "invariant") and each.type != "NAME" for each in before[:2])
    breaks = [each.type in (NEWLINE, INDENT, DEDENT) or (each.text == ":" and has_blocks) for each in before]
    line = before[max((index + 1 for index, is_break in enumerate(breaks) if is_break), default=0) :]
    if line and line[-1].type == "STRING" and line[-1].span.end == word.start and word.text:
        plain = line[-1].text.replace("{{", "")
        if plain.count("{") > plain.count("}"):
            return text_in_braces(Span(word.source, word.start - 1, word.start))
    if word.type == "STRAY":
        return _stray(word)
    if (
        line[2:]
        and line[0].text == "choose"
        and line[1].type == "NAME"
        and line[1].text != "any"
        and expected == {"in"}
    ):
        # It was read as a number and a name, but is far likelier to lack its `in`.
        word, line = line[2], line[:2]
    if "by" in expected and "endless" in expected and line[-1].text not in ("map", "endless"):
        expected = {"by"}
    if "choose" in expected or (not line and ("game" in expected or VALUE not in expected)):
        return _bad_start(word, "choose" in expected)
    hint = habit(word, line, expected)
    if not hint and word.text.isidentifier():
        hint = did_you_mean(word.text, (option for option in expected if option.isidentifier()))
    if not hint and line:
        keyword = line[1].text if line[0].text in ("replace", "extend", "added") and len(line) > 1 else line[0].text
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
    return mistake(span, message, "put the terms or the cases in a list, and index it or walk it with `for`")


def text_in_braces(quote: Span) -> RulesError:
    hint = (
        'choose between values of an enum, like `enum Size = big as "B", small as "s"`; or put each `say` under an `if`'
    )
    return mistake(quote, "text cannot stand inside `{...}`", hint)


def _stray(word: Word) -> RulesError:
    if word.text[0] in '"“”„':
        return mistake(word.span, "this text has no closing quote", 'end it with `"` on the same line')
    name = unicodedata.name(word.text, f"U+{ord(word.text):04X}").lower()
    plain = unicodedata.normalize("NFKC", word.text)
    # Without a sign that can be seen, the rest might well load and mean something else.
    otherwise = "it can stand only in text or in a comment" if word.text.isprintable() else "remove it"
    hint = STRAYS.get(word.text, f"write a plain `{plain}`" if plain != word.text else otherwise)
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
    is_assigned = rest.startswith(("=", "+=", "-=", "."))
    if in_block and text in DECLARATION_FORMS:
        hint = "only if it is to hold for the whole game, move it to the margin"
        hint += "; for a local, write `let`" if text == "var" else "; to change a value, `set` a var" * is_assigned
        return mistake(word.span, f"`{text}` starts a declaration, and cannot be in a block", hint)
    if text == "/":
        hint = "a comment starts with `#`"
    elif is_assigned and in_block:
        hint = f"to change it, write `set {text} ...`" + "; `let` makes a new local" * rest.startswith("=")
    elif is_assigned:
        hint = f"write `let {text} = ...`, or `var {text} = ...` if it changes"
    elif text in WORDS:
        hint = WORDS[text]
    elif in_block and rest.startswith("(") and not closest(text, forms):
        hint = f"to run a rule, write `do {text}(...)`"
    else:
        hint = did_you_mean(text, forms, f"a {noun} starts with {listed(forms, 'or', most=12)}")
    return mistake(word.span, f"no {noun} starts with `{text}`", hint)
