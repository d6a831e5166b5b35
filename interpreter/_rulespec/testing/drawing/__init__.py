"""What Hypothesis draws: options, steps and positions."""
