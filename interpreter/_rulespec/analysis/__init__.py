"""Measures a game: counts its moves, simulates it, weighs its balance, and solves it."""
