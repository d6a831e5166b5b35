"""The optional libraries that some work needs."""

import importlib.util

from rulespec.errors import RulespecError


def require_extra(module: str, extra: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        advice = f"in rulespec's folder, run pip install '.[{extra}]'"
        raise RulespecError(f"{purpose} needs {module}, which is an extra: {advice}")
