"""river's drift detectors, on the model's mistakes or on the columns.

They say only whether they alarm. So each grade of evidence is one more detector, with a stricter
threshold.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.monitoring.sequential.conformal import patience
from core.monitoring.sequential.kind import Brief, Reading, SequentialKind, Update

_GRADES = (0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0)
_SLACK = 0.3
"""The rise in a batch's mean that Page–Hinkley ignores, in standard errors."""
_WARM_ROWS = 500
"""river's 30 would leave DDM, on an accurate model, taking its first mistake for drift."""
_NO_PROMISE = "No promise. It waits for labels, and {what}."


class _Detectors:
    def __init__(self, make: Callable[[float], Any], brief: Brief, rises_only: bool) -> None:
        self._graded, self._rises_only = brief.graded, rises_only
        self._detectors = {grade: make(grade) for grade in (_GRADES if brief.graded else (1.0,))}

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """(T, m) -> (T,): the strictest grade that alarms in each batch. NaN values are skipped."""
        evidence, known = np.zeros(len(values)), ~np.isnan(values)
        batches, stream = np.nonzero(known)[0], values[known].tolist()
        for grade, detector in list(self._detectors.items()):
            for index, value in enumerate(stream):
                before = detector.estimation if self._rises_only else 0
                detector.update(value)
                if detector.drift_detected and not (
                    self._rises_only and detector.estimation < before
                ):
                    evidence[batches[index]] = grade
                    if self._graded:  # Only each grade's first alarm is wanted.
                        del self._detectors[grade]
                        break
        return evidence


def _on_mistakes(
    make: Callable[[float], Any], reference: np.ndarray, brief: Brief, rises_only: bool = False
) -> Update:
    """Detectors that have seen the reference's mistakes first, if it has labels."""
    detectors = _Detectors(make, brief, rises_only)

    def update(loss: np.ndarray) -> np.ndarray:
        # The thresholds suit zeros and ones, so a regression's mistake is a miss by over one unit.
        return detectors(np.where(np.isnan(loss), loss, loss > 1) if brief.regression else loss)

    update(reference[None])
    return update


def _adwin(reference: np.ndarray, brief: Brief) -> Update:
    from river.drift import ADWIN

    return _on_mistakes(lambda grade: ADWIN(delta=0.002**grade), reference, brief, rises_only=True)


def _ddm(reference: np.ndarray, brief: Brief) -> Update:
    from river.drift.binary import DDM

    return _on_mistakes(lambda grade: DDM(_WARM_ROWS, 2 * grade, 3 * grade), reference, brief)


def _page_hinkley(reference: np.ndarray, brief: Brief) -> Update:
    from river.drift import PageHinkley

    return _on_mistakes(
        lambda grade: PageHinkley(threshold=50 * grade, mode="up"), reference, brief
    )


def _on_columns(reference: np.ndarray, brief: Brief) -> Update:
    """One detector for each column's batch means, with the threshold that CUSUM's promise needs."""
    from river.drift import PageHinkley

    varies, m = np.ptp(reference, axis=0) > 0, brief.batch_size
    mean, error = reference.mean(0), np.where(varies, reference.std(0), 1) / np.sqrt(m)
    limit = np.log(2 * len(mean) * patience(brief.alpha)) / (2 * _SLACK)

    def make(grade: float) -> PageHinkley:
        detector = PageHinkley(min_instances=1, delta=_SLACK, threshold=limit * grade)
        for _ in range(len(reference) // m):  # It learns its mean from what it is fed.
            detector.update(0.0)
        return detector

    columns = [_Detectors(make, brief, rises_only=False) for _ in mean]

    def update(rows: np.ndarray) -> np.ndarray:
        means = ((rows.mean(1) - mean) / error).T[..., None]
        return np.max([each(own) for each, own in zip(columns, means, strict=True)], axis=0)

    return update


ON_COLUMNS = SequentialKind(
    "Column means",
    Reading.COLUMNS,
    _on_columns,
    "No promise. It is river's Page–Hinkley test on each column and on the model's confidence.",
)
ADWIN = SequentialKind(
    "ADWIN",
    Reading.LOSS,
    _adwin,
    _NO_PROMISE.format(what="compares recent mistakes with earlier ones, over every window"),
)
DDM = SequentialKind(
    "DDM",
    Reading.LOSS,
    _ddm,
    _NO_PROMISE.format(what="alarms three standard errors above the lowest error so far"),
)
PAGE_HINKLEY = SequentialKind(
    "Page–Hinkley",
    Reading.LOSS,
    _page_hinkley,
    _NO_PROMISE.format(what="adds up the mistakes beyond their running mean"),
)
