"""Writes LLVM's text form, and turns it into callable code. Knows nothing of games."""
