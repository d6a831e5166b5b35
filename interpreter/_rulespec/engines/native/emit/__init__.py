"""The parts of a program, as LLVM functions."""
