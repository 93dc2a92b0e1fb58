"""Which offset, gain or drift, from which event on, best explains a stretch of a log."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.adapt.logs.incident import FaultKind, Incident
from core.adapt.logs.residuals import Residuals
from core.adapt.logs.series import fine_step
from core.adapt.logs.yardstick import Normality

_PRIORS = {FaultKind.OFFSET: 0.0, FaultKind.GAIN: -3.0, FaultKind.DRIFT: -6.0}
_ENDS_READILY = 4.0
"""A fault that ends has no new size to fit, and so gains this over one that changes."""
_COARSE = np.outer((1, -1), 1.6 ** np.arange(-1, 17)).ravel()
_FINE = np.geomspace(1 / 1.4, 1.4, 15)
_WANDER_EVENTS = 2
_REFUTED = -1e6
_STEPS_TELL = 12.0
_GAINS = (0.05, 20.0)


@dataclass(frozen=True, eq=False)
class Stretch:
    """A sample of events, as one direction would be without its own faults."""

    direction: int
    node: str
    t: np.ndarray
    """(n,): the events, in order."""
    weights: np.ndarray
    """(n,): how many independent events each stands for."""
    residuals: Residuals
    raw: np.ndarray
    """The sensor's readings in the whole log. A hidden cause has zeros."""
    jumps: np.ndarray
    lasting: np.ndarray
    """See `series.jumps`. They are zero where they say nothing."""
    least: float
    yardstick: Normality

    @property
    def now(self) -> int:
        return int(self.t[-1])

    @property
    def is_sensor(self) -> bool:
        return self.direction < len(self.yardstick.habits.step)

    @property
    def is_restless(self) -> bool:
        """Whether its ordinary steps are well beyond its standard deviation given the others."""
        step = self.yardstick.habits.step[self.direction] if self.is_sensor else 0.0
        return bool(step**2 * self.residuals.stiffness[self.direction].mean() > 4)

    def is_clear_jump(self, k: int) -> bool:
        """Whether the readings jump into event k by more than they ever do when well."""
        return (
            bool(self.lasting[k])
            and abs(self.lasting[k]) > self.yardstick.habits.jump[self.direction]
        )

    def excess(self, fault: Incident | None) -> np.ndarray:
        return fault.excess(self.t, self.raw[self.t]) if fault else np.zeros(len(self.t))

    def jump_gain(self, k: int, implied: np.ndarray) -> np.ndarray:
        """The log likelihood ratio of the step into event k, if a fault added `implied` to it."""
        if self.yardstick.independent or not k:
            return np.zeros(np.shape(implied))
        step = self.yardstick.habits.step[self.direction]
        return 2 * (
            np.log1p((self.jumps[k] / step) ** 2)
            - np.log1p(((self.jumps[k] - implied) / step) ** 2)
        )


@dataclass(frozen=True)
class Account:
    evidence: float
    start: int
    fault: Incident | None
    """What holds from `start` on. None is a sensor that is well again."""


def explanations(
    stretch: Stretch, starts: list[int], drifts: list[int], before: Incident | None = None
) -> Iterator[Account]:
    """Sudden faults from each of `starts`, and drifts from each of `drifts`, each at its best size.

    `before` is a fault that each would replace. Evidence is against its going on.
    """
    going_on = stretch.residuals.gain(stretch.direction, stretch.excess(before)) @ stretch.weights
    for k in starts:
        kinds = [FaultKind.OFFSET, FaultKind.GAIN][: 1 + stretch.is_sensor]
        for kind in kinds:
            yield _fitted(stretch, _unit(stretch, kind, k), before, going_on)
        if before:
            gain = stretch.residuals.gain(
                stretch.direction, stretch.excess(before) * (stretch.t < k)
            )
            dropped = stretch.jump_gain(k, -_just_before(stretch, before, k))
            yield Account(gain @ stretch.weights + dropped + _ENDS_READILY - going_on, k, None)
    for k in drifts:
        for share in (1, 0.6, 0.25) if stretch.now - k > 40 else (1,):
            span = max(2, round(share * (stretch.now - k + 1)))
            ramp = replace(_unit(stretch, FaultKind.DRIFT, k), span=span, growing=share == 1)
            yield _fitted(stretch, ramp, before, going_on)


def _unit(stretch: Stretch, kind: FaultKind, k: int) -> Incident:
    """A fault whose excess is proportional to that of any other size."""
    size = np.inf if kind is FaultKind.GAIN else 1.0
    return Incident(stretch.node, kind, k, stretch.now, size, direction=stretch.direction)


def _just_before(stretch: Stretch, fault: Incident | None, k: int) -> np.ndarray:
    at = np.array(max(k - 1, 0))
    return fault.excess(at, stretch.raw[at]) if fault else np.array(0.0)


def _fitted(stretch: Stretch, unit: Incident, before: Incident | None, going_on: float) -> Account:
    """The unit fault times the factor θ that has the most evidence."""
    k, h, shape = unit.start, stretch.direction, stretch.excess(unit)
    earlier, dropped = stretch.excess(before) * (stretch.t < k), _just_before(stretch, before, k)
    at_onset = float(unit.excess(np.array(k), stretch.raw[k]))
    is_gain, inside = unit.kind is FaultKind.GAIN, stretch.weights @ (stretch.t >= k)
    habits, is_sensor = stretch.yardstick.habits, stretch.is_sensor
    rest, step = (habits.rest[h], habits.step[h]) if is_sensor else (np.nan, 0)

    def evidence(factors: np.ndarray) -> np.ndarray:
        found = stretch.residuals.gain(h, earlier + factors[:, None] * shape) @ stretch.weights
        found += stretch.jump_gain(k, factors * at_onset * (not from_rest) - dropped)
        if is_gain:  # Readings = truth / (1 − θ), which rescales their density.
            allowed = (factors < 1 - 1 / _GAINS[1]) & (factors > 1 - 1 / _GAINS[0])
            found = np.where(
                allowed, found + inside * np.log(np.maximum(1 - factors, 1e-9)), -np.inf
            )
        if np.isfinite(rest):  # No true reading lies below rest.
            below = stretch.raw[stretch.t] - factors[:, None] * shape < rest - step
            found[(below & (shape != 0)) @ stretch.weights > 0.05 * inside] = _REFUTED
        return found

    # A sensor jumps whenever it wakes. An offset at rest shows as a flat line instead.
    from_rest = at_onset == 0 or stretch.raw[max(k - 1, 0)] == rest
    sudden = unit.kind is not FaultKind.DRIFT and not from_rest
    by_jump = [float(stretch.jumps[k] + dropped) / at_onset] if sudden else []
    pinned = sudden and stretch.is_clear_jump(k)
    tried = np.array(by_jump)
    # A restless sensor's jump is a poor measure, and the other sensors a better one.
    if not pinned or stretch.is_restless:
        tried = np.r_[by_jump, _COARSE * stretch.least / (np.abs(shape).max() or 1)]
        for width in (1, 0.07):
            tried = np.r_[by_jump, tried[evidence(tried).argmax()] * _FINE**width]
    scores = evidence(tried)
    factor = float(tried[scores.argmax()])
    stiffness = (stretch.residuals.stiffness[h] * stretch.residuals.weights()).sum(0)
    error = _standard_error(stretch, k, factor * at_onset - dropped, at_onset, stiffness * shape**2)
    size = 1 / max(1 - factor, 1e-9) if is_gain else factor
    fault = replace(unit, size=size, error=error * size ** (2 * is_gain), pinned=pinned)
    hint = _PRIORS[unit.kind] + (_scaled_steps(stretch, k, size) if is_gain else 0)
    return Account(float(scores.max()) + hint - going_on, k, fault)


def _scaled_steps(stretch: Stretch, k: int, gain: float) -> float:
    """Evidence for a gain: it scales a sensor's finest steps too, where an offset leaves them.

    For a sensor that varies little about a large mean, nothing else tells the two apart.
    """
    if stretch.yardstick.independent:
        return 0.0
    latest = stretch.raw[max(k, stretch.now - 2000) : stretch.now + 1]
    seen = np.log(fine_step(latest) / stretch.yardstick.habits.fine[stretch.direction])
    as_gain, as_offset = abs(seen - np.log(gain)), abs(seen)
    return _STEPS_TELL * (float(3 * as_gain < as_offset) - float(3 * as_offset < as_gain))


def _standard_error(
    stretch: Stretch, k: int, implied: np.ndarray, at_onset: float, information: np.ndarray
) -> float:
    """Of θ: that of the jump if the size matches it, or else that of the level."""
    if at_onset and stretch.jump_gain(k, implied) > 3 and not stretch.is_restless:
        step = stretch.yardstick.habits.step[stretch.direction]
        return float(np.hypot(step, stretch.jumps[k] - implied) / abs(at_onset))
    # Wander does not average out, so a long stretch of it is worth only a few events.
    worth = 1 if stretch.yardstick.independent else min(1, _WANDER_EVENTS / stretch.weights.sum())
    return float(max(worth * information @ stretch.weights, 1e-12) ** -0.5)
