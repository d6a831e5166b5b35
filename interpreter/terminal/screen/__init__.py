"""The full-screen board. `controller`, `marking` and `frame` import no prompt-toolkit."""
