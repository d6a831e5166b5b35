"""The plain engine: states, steps, chance, views, notation and records."""
