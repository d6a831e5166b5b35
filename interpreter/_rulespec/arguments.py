"""Checks what a user's program passes to a public function."""

import numbers
import operator
from typing import Any, SupportsIndex


class WrongTypeError(TypeError, ValueError):
    """An argument of the wrong type. It is a ValueError too, since callers may catch that for any bad setting."""


def expect(value: object, kind: Any, wanted: str) -> None:
    """Refuses a value that is not of that class or union. `wanted` opens the message, as "text is a str"."""
    if not isinstance(value, kind):
        raise WrongTypeError(f"{wanted}, not {type(value).__name__}")


def whole(value: SupportsIndex, name: str, least: int | None = None) -> int:
    """Gives any kind of integer, such as NumPy's, as a plain one. Raises ValueError if it is below `least`."""
    wanted = f"{name} is a whole number{'' if least is None else f' from {least} up'}"
    try:
        number = operator.index(value)
    except TypeError:
        raise WrongTypeError(f"{wanted}, not {type(value).__name__}") from None
    if least is not None and number < least:
        raise ValueError(f"{wanted}, not {number}")
    return number


def plain(value: Any) -> Any:
    """Gives any kind of number as Python's own, and anything else as it is."""
    if isinstance(value, int | float) or not isinstance(value, numbers.Real):
        return value
    return int(value) if isinstance(value, numbers.Integral) else float(value)
