"""How hard the fuzz tests try. For a long run, on new inputs each time:

RULESPEC_FUZZ=20 pytest tests/fuzz --hypothesis-show-statistics -o faulthandler_timeout=300
"""

import os

from hypothesis import HealthCheck, settings

TIMES = int(os.environ.get("RULESPEC_FUZZ", "1"))


def examples(usually):
    return settings(max_examples=usually * TIMES, derandomize=TIMES == 1, suppress_health_check=list(HealthCheck))
