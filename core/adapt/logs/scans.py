"""Running evidence that something has begun: for each hypothesis, Page's CUSUM."""

from typing import NamedTuple

import numpy as np

from core.adapt.logs.residuals import DEGREES, Residuals, Sensors
from core.adapt.logs.yardstick import Normality

ONSET = -np.log(1e-6)
"""Minus the log prior odds that a given fault begins at a given event."""
SURE = ONSET + np.log(9)
"""The evidence at which it is 90% certain."""
_FROM_THE_START = 6.0
"""A log may well begin with a fault, so such a hypothesis has this head start."""
_SIZES = np.outer((1, -1), 1.35 ** np.arange(26)).ravel()
_WANDER = np.array([-0.7, -0.35, 0.35, 0.7])
_MOST_FROM_ONE_EVENT = SURE / 3
_NOISIER = 3.0


class Lead(NamedTuple):
    at: int
    """The event at which the evidence became `SURE`."""
    start: int
    which: int
    """The hypothesis's first index."""


class Scan:
    def __init__(self, head_start: float = _FROM_THE_START) -> None:
        self.evidence, self._starts = np.array(head_start), np.array(0)
        self.peak = 0.0

    def feed(self, gains: np.ndarray, first: int, sure: float = SURE) -> Lead | None:
        """Add log likelihood ratios (..., n) from event `first` on, until one sum is `sure`."""
        if not gains.size:
            return None
        total = self.evidence[..., None] + gains.cumsum(-1)
        lowest = np.minimum(np.minimum.accumulate(total, axis=-1), 0)
        evidence = total - lowest
        best = evidence.reshape(-1, evidence.shape[-1]).max(0)
        last = int((best >= sure).argmax()) if best.max() >= sure else len(best) - 1
        restarted = total[..., : last + 1].argmin(-1) + first + 1
        self._starts = np.where(lowest[..., last] < 0, restarted, self._starts)
        self.evidence, self.peak = evidence[..., last], max(self.peak, float(best.max()))
        if best[last] < sure:
            return None
        leader = np.unravel_index(self.evidence.argmax(), self.evidence.shape)
        return Lead(first + last, int(self._starts[leader]), int(leader[0]))


def least_sizes(sensors: Sensors, yardstick: Normality) -> np.ndarray:
    """(H,): along each direction that is watched, the least offset that its level alone can show.

    A real sensor wanders by more than its own standard deviation. Only independent events can tell
    less from nothing, or speak for a hidden cause, which could otherwise swap the classes.
    """
    if yardstick.independent:
        return 0.7 * sensors.sd
    return np.maximum(1.5 * yardstick.habits.spread, 2.5 * sensors.sd[: len(sensors.names)])


def level_gains(
    residuals: Residuals, readings: np.ndarray, least: np.ndarray, yardstick: Normality
) -> np.ndarray:
    """(H, sizes, n): the evidence for offsets of many sizes; if correlated, against wander."""
    gains = np.array([residuals.gain(h, unit * _SIZES[:, None]) for h, unit in enumerate(least)])
    if yardstick.independent or not gains.size:
        return np.minimum(gains, _MOST_FROM_ONE_EVENT)
    wander = np.array([residuals.gain(h, unit * _WANDER[:, None]) for h, unit in enumerate(least)])
    awake = ~np.isclose(
        readings, yardstick.habits.rest
    ).T  # At rest, it is the others that are odd.
    return (gains - wander.max(1, keepdims=True, initial=0)) * awake[:, None]


def restlessness(readings: np.ndarray, scores: np.ndarray, independent: bool) -> np.ndarray:
    """(n, d): each sensor's step into each event, which noise changes and an offset does not."""
    moving = scores[:, : readings.shape[1]] if independent else readings
    return np.diff(moving, axis=0, prepend=np.nan)


def noise_gains(steps: np.ndarray) -> np.ndarray:
    """(d, n): the evidence that standardised steps (n, d) are `_NOISIER` than usual."""
    usual, noisier = (np.log1p((steps.T / s) ** 2 / DEGREES) for s in (1, _NOISIER))
    return np.nan_to_num((DEGREES + 1) / 2 * (usual - noisier) - np.log(_NOISIER))
