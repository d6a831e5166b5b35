"""Builds the program's code, folding whatever is known before play."""
