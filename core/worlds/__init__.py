"""Where Detect's rows come from. A world knows no model and no monitor."""

from core.settings import registry
from core.worlds.curve import Cubic
from core.worlds.digits import Digits
from core.worlds.gaussians import Gaussians
from core.worlds.moons import Moons
from core.worlds.painted import Painted
from core.worlds.shortcut import Shortcut
from core.worlds.sine import Sine
from core.worlds.world import World

__all__ = ["WORLDS", "World"]

WORLDS: dict[str, type[World]] = registry(Sine, Gaussians, Moons, Shortcut, Cubic, Digits, Painted)
