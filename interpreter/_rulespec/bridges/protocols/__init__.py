"""Talks to other game programs: UGI, UAI and PGN."""
