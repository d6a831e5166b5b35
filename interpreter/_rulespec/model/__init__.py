"""A game as everything above the engines knows it."""
