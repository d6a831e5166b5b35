"""Proposes invariants."""
