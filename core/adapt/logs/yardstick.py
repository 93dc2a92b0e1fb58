"""How much misfit is normal, as measured on a healthy stretch or else guessed from the log."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from core.adapt.logs.residuals import Residuals, Sensors
from core.adapt.logs.series import fine_step, jumps, run_lengths

_RESTING = 0.05
"""A sensor rests at its lowest value if it spends this share of its time there."""
_FAULTS_ALLOWED_FOR = 4
"""Without a healthy stretch, this many of the largest jumps and runs may be faults."""


@dataclass(frozen=True, eq=False)
class Habits:
    """What each sensor does when it is well. All are (d,)."""

    fine: np.ndarray
    """A small step between two readings that differ. It is the resolution, or the noise."""
    step: np.ndarray
    """A large ordinary step, between two readings or the medians of a few."""
    jump: np.ndarray
    """The largest lasting jump."""
    leap: np.ndarray
    """The largest step of any kind."""
    run: np.ndarray
    """The longest run of equal readings, other than at rest."""
    rest: np.ndarray
    """The value at which it rests, as a light meter does at night, or NaN."""
    spread: np.ndarray
    """Its standard deviation."""

    @property
    def decisive(self) -> np.ndarray:
        """The size from which a lasting jump is a fault, whatever the network says."""
        large = np.maximum(4 * self.jump, 1.5 * self.spread)
        return np.minimum(large, np.maximum(8 * self.jump, self.spread / 2))

    @classmethod
    def of(cls, readings: np.ndarray, sensors: Sensors, healthy: bool) -> "Habits":
        own = [_habits(*pair, healthy) for pair in zip(readings.T, sensors.spread, strict=True)]
        return cls(*np.reshape(own, (-1, 7)).T)


def _habits(values: np.ndarray, spread: float, healthy: bool) -> tuple[float, ...]:
    def largest(sizes: np.ndarray) -> float:
        ordered = np.sort(np.r_[np.zeros(_FAULTS_ALLOWED_FOR + 1), sizes])
        return float(ordered[-1] if healthy else 1.5 * ordered[-1 - _FAULTS_ALLOWED_FOR])

    known = values[~np.isnan(values)]
    if len(known) < 20:
        return spread, spread, 3 * spread, 3 * spread, 2, np.nan, spread
    steps, runs = np.abs(np.diff(known)), run_lengths(known)
    size, lasting = np.abs(jumps(known))
    step = max(
        np.quantile(steps, 0.9), np.quantile(size, 0.9), steps[steps > 0].min(initial=spread)
    )
    rest = known.min() if np.mean(known == known.min()) >= _RESTING and runs.max() > 5 else np.nan
    levels, level = np.unique(known, return_inverse=True)
    longest = np.zeros(len(levels))
    np.maximum.at(longest, level, runs * (known != rest))
    jump = max(largest(lasting), 2 * step)
    spread = (float(known.std()) or spread) if healthy else spread
    return (
        fine_step(known),
        step,
        jump,
        max(largest(steps), jump),
        max(largest(longest), 1),
        rest,
        spread,
    )


def memory(scores: np.ndarray) -> float:
    """How many successive events are worth one independent event: 1 + 2 Σ autocorrelations.

    They come from the median squared difference at each lag, which a sudden fault hardly moves.
    `scores` (n, d) have variance 1 if the network is right. It is the largest of the sensors'.
    """
    found = [1.0]
    for column in scores.T:
        if len(z := column[~np.isnan(column)]) < 20:
            continue
        lags = np.unique(np.geomspace(1, max(2, len(z) // 10), 16).astype(int))
        apart = np.array([np.quantile(np.square(z[lag:] - z[:-lag]), 0.75) for lag in lags])
        apart /= 2 * chdtri(1, 0.25)
        luck = np.exp(-7 / np.sqrt(len(z)))
        if apart[0] < luck * max(0.85 * apart[len(lags) // 2 :].mean(), 0.25):
            alike = np.clip(1 - apart / max(1, apart.max()), 0, 1)
            # What is still alike at the longest lag is taken to fade over as long again.
            found.append(1 + 2 * (alike @ np.diff(lags, prepend=0) + alike[-1] * lags[-1]))
    return float(max(found))


def usual_misfit(residuals: Residuals | None, sensors: int) -> float:
    """The `Residuals.misfit` that one healthy event in a hundred exceeds."""
    modelled = chdtri(max(sensors, 1), 0.01) / max(sensors, 1)
    return float(max(modelled, np.quantile(residuals.misfit(), 0.99) if residuals else 0))


@dataclass(frozen=True, eq=False)
class Normality:
    habits: Habits
    measured: bool
    """Whether it comes from a healthy stretch."""
    memory: float
    misfit: float
    """See `usual_misfit`."""
    wildest: np.ndarray
    """(d,): the largest standard score of a healthy reading."""
    unrest: np.ndarray
    """(d,): the root mean square of `restlessness`."""
    trust: float = 1.0
    """The factor on the evidence of a fault's level. At 1, every event counts in full."""
    noise_trust: float = 1.0
    table_trust: float = 1.0

    @property
    def independent(self) -> bool:
        return self.memory < 1.5
