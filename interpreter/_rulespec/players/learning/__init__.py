"""Learning a game by self-play: what is looked at, what is kept, and how it is trained."""
