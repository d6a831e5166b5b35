"""Testing and measuring rules."""
