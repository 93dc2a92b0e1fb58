"""Follows the error that the referees expect, and alarms when it has risen enough to harm."""

import numpy as np

from core.monitoring.harm import HARMFUL_GROWTH, HARMFUL_RISE
from core.monitoring.sequential.kind import Brief, Reading, SequentialKind

_MEMORY_ROWS = 250


class RunningEstimate:
    """An exponentially weighted mean. It alarms two standard errors above what counts as harm."""

    def __init__(self, reference: np.ndarray, brief: Brief) -> None:
        self._usual, self._rise = float(reference.mean()), 0.0
        self._weight = weight = min(1.0, brief.batch_size / _MEMORY_ROWS)
        variance = weight / (2 - weight) / brief.batch_size + 1 / len(reference)
        harm = HARMFUL_GROWTH * self._usual if brief.regression else HARMFUL_RISE
        self._margin = harm + 2 * float(reference.std()) * variance**0.5

    def __call__(self, doubt: np.ndarray) -> np.ndarray:
        rises = doubt.mean(1) - self._usual
        for t, latest in enumerate(rises):
            rises[t] = self._rise = self._rise + self._weight * (latest - self._rise)
        return rises / self._margin

    def error(self, evidence: np.ndarray) -> np.ndarray:
        """The estimates that gave this evidence."""
        return self._usual + self._margin * evidence


ESTIMATE = SequentialKind(
    "Estimated error",
    Reading.DOUBT,
    RunningEstimate,
    "No promise. It alarms when the estimate has clearly risen by what counts as harm.",
)
