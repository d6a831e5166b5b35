"""Proves what holds in every game: by visiting every state, or by induction."""
