"""Finds what a change to the rules does to play."""
