"""The same program as machine code.

Machine code never explains anything. Whenever it cannot go on, whether the rules failed or one of its own buffers is
full, it returns FAILED, and the plain engine does that piece of work again: so every error is the plain engine's.
"""
