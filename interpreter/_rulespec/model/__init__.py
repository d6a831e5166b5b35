"""A game as everything above the engines knows it."""

from _rulespec.model.observation import Observation
from _rulespec.model.position import Position
from _rulespec.model.rules import Options, Rules
from _rulespec.model.scene import Scene
from _rulespec.model.step import Step

__all__ = ["Observation", "Options", "Position", "Rules", "Scene", "Step"]
