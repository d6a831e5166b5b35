"""The REPL and the board screen."""
