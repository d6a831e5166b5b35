"""Reads the tables that tests keep as data files."""

import csv


def rows(path):
    """The rows of a tab-separated file, each a dict by the names in its first line."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
