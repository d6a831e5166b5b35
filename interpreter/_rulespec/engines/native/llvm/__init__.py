"""Writing LLVM's text form, and turning it into callable code. Knows nothing of games."""
