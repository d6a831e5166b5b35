"""Turns a program into Python functions, each when it is first needed.

No text from a rule file reaches the generated source. It holds only integers and names made here; every other value
is handed over in a table of constants.
"""
