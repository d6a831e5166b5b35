"""Perft as one number."""

from _rulespec.analysis.perft import divide
from _rulespec.engines.choice import PLAIN


def perft(position, depth, choice=PLAIN):
    return sum(count for _, count in divide(position, depth, choice)) if depth else 1
