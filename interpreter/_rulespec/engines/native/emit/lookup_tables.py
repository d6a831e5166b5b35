"""Replaces a long expression by a table, where all that it depends on is one cell or one other small number.

    choose from in mine
    choose to in orthogonal of from

`orthogonal of from` reads nothing of the state, and `bit_widths` knows that on a board of 3 by 3 `from` is 0 to 8. So
the evaluator works out nine masks now, and the code makes one load in place of four shifts.
"""

from collections.abc import Mapping

from _rulespec.engines.native.bit_widths import Whole
from _rulespec.engines.native.code_analysis import size_of
from _rulespec.engines.native.emit import storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.llvm.integers import Int, Register
from rulespec import limits
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.evaluator import Evaluator
from rulespec.program.operations import Op

SMALLEST_WORTHWHILE = 8
LONGEST_TABLE = limits.BOARD_SIDE**2
# Its length times the size of the expression: this bounds the time that working it out takes.
MOST_WORK = 20_000


def _is_worthwhile(frame: Frame, expression: code.Expr) -> bool:
    if isinstance(expression, code.Apply) and expression.op is Op.SPREAD:
        pattern = expression.arguments[0]
        return not isinstance(pattern, code.Const) or pattern.value.bit_count() > 2
    return size_of(frame.job.sizes, expression) >= SMALLEST_WORTHWHILE


def looked_up(frame: Frame, expression: code.Expr) -> Int | None:
    """Writes the expression as a load from a table, or gives None if that is not possible or not worthwhile."""
    job = frame.job
    if code.STATE in expression.free or not isinstance(job.shapes[expression], Whole):
        return None
    known = {var: held for var in expression.free if storage.is_known(held := frame.locals.get(var))}
    if len(expression.free) != len(known) + 1:
        return None
    [var] = expression.free - known.keys()
    shape, index = job.shapes[var], frame.local(var)
    if not (isinstance(shape, Whole) and isinstance(index, Register)) or shape.least < -1 or shape.top >= LONGEST_TABLE:
        return None
    if not _is_worthwhile(frame, expression) or size_of(job.sizes, expression) * shape.top > MOST_WORK:
        return None
    key = expression, *known.items()
    if key not in job.tables:
        job.tables[key] = _entries(expression, known, var, range(shape.least, shape.top + 1))
    table = job.tables[key]
    if not table:
        return None
    # Its entries were worked out without failing, so a cost beyond that says nothing of its loops.
    frame.owe(cost if (cost := job.hazards.cost(expression)) < MOST_WORK else size_of(job.sizes, expression))
    return storage.lookup(frame.function, table, index - shape.least)


def _entries(expression: code.Expr, known: Mapping[code.Var, object], var: code.Var, domain: range) -> tuple[int, ...]:
    """Works out the table, or gives an empty one if any entry fails.

    The expression may be guarded, so some of the indices may make no sense for it.
    """
    evaluator = Evaluator(rounds=MOST_WORK)
    try:
        return tuple(int(evaluator.value(expression, {**known, var: index})) for index in domain)
    except (RulesError, IndexError, ValueError, NotImplementedError):
        return ()
