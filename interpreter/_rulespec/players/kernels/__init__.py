"""The searches. Each runs as it stands on the plain engine, and through `kernel_compiler` as machine code."""
