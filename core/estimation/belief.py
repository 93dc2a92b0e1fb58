"""Beliefs about the change in a model's loss, and the verdict that follows from one."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.special import stdtr, stdtrit

from core.estimation.metrics import Loss

LEVEL = 0.9
_TAIL_DEGREES, _NORMAL_DEGREES = 4, 1e6
_BELOW, _ABOVE, _UNSEEN = 0.9, 0.6, 0.07
"""How the votes' spread and the columns' move widen the interval. Set on natural shifts."""
_TRUSTED = 2 / 3
"""The prior probability that the estimate without labels is of any use, once labels arrive."""
_WORSE, _NO_SIGN, _SUSPECT = 0.78, 0.28, 0.85
"""Limits on the probability that the loss rose by more than what counts as harm."""


class Harm(StrEnum):
    WORSE = "worse"
    NO_SIGN = "no sign"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class Belief:
    """Student's t distribution of the change, with one scale below its median and one above."""

    before: float
    """The loss on the reference."""
    change: float
    below: float
    above: float
    degrees: float
    noise: float
    """The standard error that the tables' sizes alone would cause."""
    most: float
    """The largest possible loss."""

    @property
    def after(self) -> float:
        return self.before + self.change

    @property
    def low(self) -> float:
        return max(-self.before, self.change - self.below * _reach(self.degrees))

    @property
    def high(self) -> float:
        return min(self.most - self.before, self.change + self.above * _reach(self.degrees))

    def chance_above(self, rise: float) -> float:
        if rise >= self.most - self.before:
            return 0.0
        scale = self.below if rise < self.change else self.above
        return float(stdtr(self.degrees, (self.change - rise) / scale))

    def verdict(self, harm: float, steady: bool = False) -> Harm:
        """Whether the loss rose by `harm` or more. `steady` says that the data did not change.

        A rise within the noise is never called harm. On steady data a wide interval is only a
        small sample, so it takes some evidence to withhold "no sign".
        """
        chance = self.chance_above(harm)
        if self.low >= harm or (chance >= _WORSE and self.change >= 2 * self.noise):
            return Harm.WORSE
        if chance <= _NO_SIGN or (steady and chance < _SUSPECT and self.change < 2 * self.noise):
            return Harm.NO_SIGN
        return Harm.CANNOT_TELL


def _reach(degrees: float) -> float:
    return float(stdtrit(degrees, (1 + LEVEL) / 2))


def _span(loss: float, most: float) -> float:
    """The range in which a loss could lie. On natural shifts an unbounded one can grow tenfold."""
    return most if np.isfinite(most) else 12 * loss


def _noise(before: Loss, rows: int) -> float:
    return max(before.noise * (1 + before.rows / rows) ** 0.5, 1e-12)


def from_votes(
    votes: np.ndarray, weights: np.ndarray, before: Loss, rows: int, most: float, moved: float
) -> Belief:
    """The belief without labels: the votes' weighted mean, widened by how far they differ.

    On real shifts the truth lies far above the votes more often than far below them, and does so
    even when they almost agree. So the upper scale follows the square root of their spread. Far
    from their training rows all referees can be wrong alike, so it also has a floor in `moved`.
    """
    change, noise = float((votes * weights).sum()), _noise(before, rows)
    spread = max(0.0, ((votes - change) ** 2 * weights).sum() - noise**2 / 4) ** 0.5
    below = float(np.hypot(noise, _BELOW * spread))
    span = _span(before.value + max(change, 0), most)
    above = float(np.hypot(noise, max(_ABOVE * (spread * span) ** 0.5, _UNSEEN * moved * span)))
    change = float(np.clip(change, -before.value, most - before.value))
    return Belief(before.value, change, below, above, _TAIL_DEGREES, noise, most)


def measured(before: Loss, after: Loss, most: float) -> Belief:
    """The belief when all rows have labels: the difference, with its normal interval."""
    noise = max(float(np.hypot(before.noise, after.noise)), 1e-12)
    change = after.value - before.value
    return Belief(before.value, change, noise, noise, _NORMAL_DEGREES, noise, most)


def from_sample(
    losses: np.ndarray, blind: Belief | None, before: Loss, rows: int, most: float
) -> Belief:
    """The belief from some labels. `losses` are draws of the current loss, given those alone.

    The prior is a mixture: `blind`, the belief without labels, with heavier tails; and a flat
    part, through which the labels can overrule it. The interval closes onto `measured`'s.
    """
    changes = np.sort(losses[np.isfinite(losses)]) - before.value
    weights = np.ones(len(changes))
    if blind:
        scale = np.where(changes < blind.change, blind.below, blind.above)
        density = (2 + ((changes - blind.change) / scale) ** 2) ** -1.5 / scale  # t with 2 degrees
        weights = _TRUSTED * density * _span(before.value, most) + 1 - _TRUSTED
    levels = (1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2
    low, change, high = np.interp(levels, weights.cumsum() / weights.sum(), changes).tolist()
    noise = _noise(before, rows)
    below, above = (max(noise, d / _reach(_NORMAL_DEGREES)) for d in (change - low, high - change))
    return Belief(before.value, change, below, above, _NORMAL_DEGREES, noise, most)
