"""Writes a game's rulebook."""
