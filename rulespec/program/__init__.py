"""The small form of a game that engines run. Everything in it is an integer, or a fixed tuple of them."""
