"""What the two engines agree on when they share the steps of a batch of games."""

from rulespec.program.types import NOWHERE

# The stages of one game's step: play its action, start it again if it is done, and fill in its mask and its planes.
PLAY, START, SHOW, FINISHED = range(4)
# In place of the only seat that was told a step.
TO_ALL = NOWHERE
