"""The searches. Each runs as it stands on the plain engine, and through `native.translation` as machine code."""
