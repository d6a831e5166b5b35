"""Keeps machine code on disk. Code from another compiler or processor is made again."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from _rulespec.engines import cache
from _rulespec.engines.choice import NativeUnavailableError


def this_machine() -> ModuleType:
    """Gives the module that compiles and loads code. Raises NativeUnavailableError where that cannot be done."""
    try:
        machine = import_module("_rulespec.engines.native.llvm.machine")
        machine.identity()
    except ModuleNotFoundError:
        advice = "it has no wheel for some platforms; to build it, run pip install '.[native]' in rulespec's folder"
        raise NativeUnavailableError(f"machine code cannot run here: llvmlite is not installed ({advice})") from None
    except (ImportError, OSError, RuntimeError) as error:
        raise NativeUnavailableError(f"machine code cannot run here: {error}") from None
    return machine


def cached(key: object, make: Callable[[], bytes]) -> bytes:
    return cache.cached("native", (key, this_machine().identity()), make)


def is_kept(key: object) -> bool:
    """Tells whether `cached` would find it. Where machine code cannot run, nothing is kept."""
    try:
        return cache.is_kept("native", (key, this_machine().identity()))
    except NativeUnavailableError:
        return False
