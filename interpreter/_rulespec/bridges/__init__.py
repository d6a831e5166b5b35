"""Thin layers that fit rulespec to other tools."""
