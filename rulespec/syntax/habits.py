"""Guesses what an author meant by a word that cannot stand where it does."""

from rulespec.syntax.indenter import CLOSERS, CLOSING, Word

COMPARATORS = ("==", "!=", "<", "<=", ">", ">=")
VALUE, WORD = "a value", "a name"
NO_POWERS = "there are no powers; multiply"
SIGNS = {
    "&&": "write `and`",
    "||": "write `or`",
    "=>": "write `->` to move a piece, or `>=` to compare",
    "=<": "write `<=`",
    "<>": "write `!=`",
    "===": "write `==`",
    "**": NO_POWERS,
    "//": "`/` already rounds down, and a comment starts with `#`",
    "...": "a range has two dots: `1..6`",
    **{f"{sign}=": f"write it out: `set x = x {sign} (...)`" for sign in "+-*/%|&"},
}
STRAYS = {
    "!": "write `not`, or `!=` to compare",
    ";": "put each statement on a line of its own, indented under its `:`",
    "\\": "to go on over several lines, use brackets",
    "^": NO_POWERS,
    "?": "a value that depends on a condition is `A if CONDITION else B`",
    "×": "write `*`, or `by` in a board's size",
    **{
        sign: f"write `{plain}`"
        for sign, plain in zip("→…≠≤≥÷∈", ["->", "..", "!=", "<=", ">=", "/", "in"], strict=True)
    },
    **dict.fromkeys("~¬", "write `not`, or for the other cells `(board - CELLS)`"),
    **dict.fromkeys("–—−", "write a plain `-`"),
    **dict.fromkeys("'‘’`", 'text goes in double quotes: "like this"'),
}
# Each of these is spelled much like a keyword that means something else.
WORDS = {
    "xor": "for one but not both, write `(A) != (B)`",
    "nor": "write `not (A or B)`",
    "nand": "write `not (A and B)`",
    **dict.fromkeys(("return", "continue"), "only `break` leaves a block early; put the rest under an `if`"),
}
PLACING = "an owner or a kind that is worked out goes in brackets, the owner first: `place my (KIND) ...`"


def habit(word: Word, line: list[Word], expected: set[str]) -> str:
    """Gives a hint, or "". `line` holds the words of the statement or declaration before this one."""
    text, start = word.source.text, word.start
    last = line[-1].text if line else ""
    keywords = [each.text for each in line if each.type != "NAME"]
    for sign, hint in SIGNS.items():
        if word.text and (text.startswith(sign, start) or (last and text.startswith(sign, start - len(last)))):
            return hint
    if word.text in WORDS:
        return WORDS[word.text]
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
        return _misplaced_for(line)
    if word.text == "-" and "+" not in expected and line and line[-1].span.end == start:
        return "a name cannot hold `-`; use `_`"
    if "else" in expected and "+" in expected:
        return "a value that depends on a condition is `A if CONDITION else B`"
    is_loose = word.text in ("if", "and", "or", "is", "not", *COMPARATORS) or last == "not"
    if is_loose and "+" in expected and "and" not in expected:
        return "put the whole value in brackets: `(A if CONDITION else B)`, `(A and B)`"
    if word.text == "else" and "for" in _open_bracket(line)[1]:
        return "put the set in brackets: `for x in (A if CONDITION else B)`"
    if keywords[:1] == ["place"] and not {"at", "in", "="} & {*keywords} and _is_worked_out(word, line):
        return PLACING
    return ""


def _is_worked_out(word: Word, line: list[Word]) -> bool:
    """Says whether a `place` has an expression for its owner or its kind."""
    called = _open_bracket(line)[0]
    if called and called != "kind":
        return word.text in (".", "if")
    return any(each.text in ("(", ".", "[", "if") for each in (*line, word))


def _open_bracket(line: list[Word]) -> tuple[str, list[str]]:
    """Gives the name that the innermost open bracket calls, or "", and the keywords and signs directly within it."""
    opened: list[tuple[str, list[str]]] = [("", [])]
    for index, word in enumerate(line):
        if word.text in CLOSERS:
            opened.append((line[index - 1].text if word.text == "(" and line[index - 1].type == "NAME" else "", []))
        elif word.text in CLOSING:
            opened.pop()
        elif word.type != "NAME":
            opened[-1][1].append(word.text)
    return opened[-1]


def _misplaced_for(line: list[Word]) -> str:
    if called := _open_bracket(line)[0]:
        return f"`... for x in S` must be all that is in the brackets of `{called}`"
    return "`for` goes inside `count(...)`, `union(...)` and the like; a set is `{c in SET where CONDITION}`"
