"""Runs a program on every state, or every outcome of chance, at once."""
