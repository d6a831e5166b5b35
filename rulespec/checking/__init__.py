"""Names, types and what can be known before play. Checking a thing also lowers it, so the two cannot disagree."""
