"""Where Detect's rows come from. A world knows no model and no monitor."""

from core.settings import registry
from core.worlds.gaussians import Gaussians
from core.worlds.sine import Sine
from core.worlds.world import World

__all__ = ["WORLDS", "World"]

WORLDS: dict[str, type[World]] = registry(Sine, Gaussians)
