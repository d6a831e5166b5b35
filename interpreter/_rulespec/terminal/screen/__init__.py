"""The full-screen board. Only `application`, `chooser` and `sheet` import prompt-toolkit."""
