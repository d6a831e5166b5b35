"""Runs a program: on the plain engine, which writes Python, or on the native one, which writes machine code."""
