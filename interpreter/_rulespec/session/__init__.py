"""A game being played: seats, picking, undo, saves and reloading. Knows no terminal."""
