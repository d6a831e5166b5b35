"""Measures a rule file's tests by the small changes that they notice."""
