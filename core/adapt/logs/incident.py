"""An entry of the incident log, and how its fault distorts a sensor."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

import numpy as np


class FaultKind(StrEnum):
    SPIKE = auto()
    STUCK = auto()
    OFFSET = auto()
    GAIN = auto()
    DRIFT = auto()
    NOISE = auto()
    MISSING = auto()
    TABLE = auto()


MOVING = (FaultKind.OFFSET, FaultKind.GAIN, FaultKind.DRIFT)
"""The kinds that can be subtracted from the readings."""


@dataclass(frozen=True, eq=False)
class Incident:
    """Events count from 0."""

    node: str
    kind: FaultKind
    start: int
    found: int
    """The event at which it became sure."""
    size: float
    """By kind: the spike's height, the stuck value, the offset, the factor of a gain or of the
    noise, the drift reached by event `start + span`, the code, or the share of a table moved."""
    end: int | None = None
    """Its last event, or None while it lasts."""
    error: float = 0.0
    """The standard error of `size`."""
    probability: float = 1.0
    also: tuple[str, ...] = ()
    """Other nodes that would explain it about as well."""
    direction: int = -1
    """Its index among the directions. That of a sensor is the sensor's own."""
    span: int = 1
    growing: bool = False
    """Whether a drift goes on after `span` events."""
    pinned: bool = False
    """Whether the size was read off a jump or a flat line, so that later events cannot move it."""
    table: np.ndarray = field(default_factory=lambda: np.empty(0))
    """A shifted table's cells."""

    def covers(self, t: np.ndarray) -> np.ndarray:
        return (t >= self.start) & (t <= (np.inf if self.end is None else self.end))

    def excess(self, t: np.ndarray, readings: np.ndarray) -> np.ndarray:
        """What a `MOVING` fault has added to these readings, at events t."""
        if self.kind is FaultKind.GAIN:
            return self.covers(t) * np.nan_to_num(readings) * (1 - 1 / self.size)
        reached = (t - self.start + 1) / self.span
        return self.covers(t) * self.size * (reached if self.growing else np.minimum(reached, 1))
