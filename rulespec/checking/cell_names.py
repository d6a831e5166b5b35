"""`names`: what the players call the board's cells."""

from string import ascii_lowercase

from rulespec.builtins.registry import Place
from rulespec.checking import expressions
from rulespec.checking.context import Checker, Context, Local
from rulespec.diagnostics import Span, shortened
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.program.code import Const, Expr, Var
from rulespec.program.evaluator import Evaluator
from rulespec.program.masks import members
from rulespec.program.notation import write_value
from rulespec.program.types import CELLS, NUMBER, TRUTH, Type
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_template

LETTER = Type("letter")
# Step text and position text give these a meaning.
RESERVED = "(){}[],;:=/|"
LONGEST_NAME = 24


def names_in(checker: Checker, look: tree.Look) -> list[dict[int, str]]:
    """Works out the names that one declaration gives, for each player."""
    components, me = checker.components, Var("me", certain=True)
    context, (text, *over) = checker.context(Place.CONSTANT, me), look.values
    grid, evaluator = context.grid(look.span), Evaluator()
    if not grid.size:
        raise mistake(look.span, "`names` are for the cells of a board, and this game has none")
    applies = expressions.typed(context, look.condition, TRUTH) if look.condition else build.ONE
    cells = expressions.typed(context, over[0], CELLS) if over else Const(grid.cells)
    known = {name: Var(name) for name in ("column", "row", "number")}
    context.locals |= {name: Local(NUMBER, var, look.span) for name, var in known.items()}
    assert isinstance(text, tree.Text)
    parts = [part if isinstance(part, str) else _hole(context, part) for part in parse_template(text)]
    for expression in (applies, cells, *(part[1] for part in parts if not isinstance(part, str))):
        if expression.free - {me, *known.values()}:
            raise mistake(look.span, "a cell's name cannot change in play", "use `column`, `row`, `number` and `me`")

    def written(type: Type, value: int) -> str:
        if type == LETTER and not 1 <= value <= len(ascii_lowercase):
            raise mistake(text.span, f"the letters are 1 to {len(ascii_lowercase)}, not {value}")
        return ascii_lowercase[value - 1] if type == LETTER else write_value(components, type, value, spelled=True)

    def for_seat(seat: int) -> dict[int, str]:
        named = evaluator.value(build.select(applies, cells, 0), {me: seat}) & grid.cells
        found = {}
        for number, cell in enumerate(sorted(members(named), key=lambda cell: -(cell // grid.width)), 1):
            numbers = cell % grid.width + 1, cell // grid.width + 1, number
            bound = {me: seat, **dict(zip(known.values(), numbers, strict=True))}
            found[cell] = "".join(
                p if isinstance(p, str) else written(p[0], evaluator.value(p[1], bound)) for p in parts
            )
            _check_spelling(found[cell], text.span)
        return found

    return [for_seat(seat) for seat in range(len(components.players))]


def _hole(context: Context, expression: tree.Expression) -> tuple[Type, Expr]:
    if isinstance(expression, tree.Call) and expression.function.text == "letter" and len(expression.arguments) == 1:
        return LETTER, expressions.typed(context, expression.arguments[0], NUMBER)
    value = expressions.printable_value(context, expression)
    return value.type, value.code


def _check_spelling(name: str, span: Span) -> None:
    if name.split() != [name] or set(name) & set(RESERVED) or len(name) > LONGEST_NAME or name in ("nothing", "skip"):
        hint = f"a name is one word of at most {LONGEST_NAME} letters, with none of `{RESERVED}`"
        raise mistake(span, f"a cell cannot be called `{shortened(name)}`", hint)


def merged(
    checker: Checker, earlier: list[dict[int, str]], later: list[dict[int, str]], span: Span
) -> list[dict[int, str]]:
    """Lays later names over earlier ones. Raises if two cells would then have one name."""
    grid = checker.components.grid
    both = [old | new for old, new in zip(earlier or later, later, strict=True)]
    for names in both:
        cells: dict[str, int] = {}
        for cell in members(grid.cells):
            name = names.get(cell) or grid.name_of(cell)
            if (other := cells.setdefault(name.casefold(), cell)) != cell:
                raise mistake(span, f"{grid.name_of(other)} and {grid.name_of(cell)} would both be called `{name}`")
    return both if any(both) else []
