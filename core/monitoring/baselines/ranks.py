"""Kolmogorov-Smirnov statistics: on the columns, on f's predictions, and on distance scores."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.classifiers.model import Model
from core.monitoring.monitor import MonitorKind, Reference, Uses
from core.monitoring.two_sample import TwoSampleTest
from core.monitoring.verdict import Statistic
from core.streams import stream, subsample


def largest_ks(rows: np.ndarray) -> Statistic:
    """The largest KS distance of any column.

    Shuffling whole rows under a maximum corrects exactly for the number of columns, however they
    depend on each other and however many values are tied (Westfall and Young).
    """
    columns = np.ascontiguousarray(rows.T)
    orders = np.argsort(columns, axis=1)
    # Distribution functions are compared only where a run of equal values ends.
    rises = np.diff(np.take_along_axis(columns, orders, axis=1)) > 0

    def statistic(splits: np.ndarray) -> np.ndarray:
        m = int(splits[0].sum())
        n = len(rows) - m
        steps = np.where(splits.T > 0, n, -m).astype(np.int32, order="C")
        largest = np.zeros(len(splits), np.int32)
        for order, ends in zip(orders, rises, strict=True):
            gaps = steps[order[:-1]].cumsum(0, dtype=np.int32)[ends]
            largest = np.maximum(largest, np.abs(gaps).max(0, initial=0))
        return largest / (n * m)

    return statistic


def log_odds(model: Model, x: np.ndarray) -> np.ndarray:
    """(n, O): log(p / (1 − p)) for each class. Unlike p, it does not saturate at 0 or 1."""
    logits = model.logits(x).astype(float)
    if (outputs := logits.shape[1]) == 1:
        return logits
    rest = [np.logaddexp.reduce(np.delete(logits, c, 1), axis=1) for c in range(outputs)]
    return logits - np.column_stack(rest)


def relative_mahalanobis(features: np.ndarray, y: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Ren et al.'s score: the squared distance to the nearest class, less that to all the data."""
    features = features.astype(float)
    present, classes = np.unique(y, return_inverse=True)
    means = np.array([features[y == label].mean(0) for label in present])
    centre = features.mean(0)
    ridge = (1e-4 * features.var(0).mean() + 1e-12) * np.eye(features.shape[1])

    def whitener(residuals: np.ndarray) -> np.ndarray:
        return np.linalg.inv(np.linalg.cholesky(residuals.T @ residuals / len(y) + ridge)).T

    within, overall = whitener(features - means[classes]), whitener(features - centre)

    def score(new: np.ndarray) -> np.ndarray:
        white = new @ within
        nearest = np.min([np.square(white - mean).sum(1) for mean in means @ within], axis=0)
        return nearest - np.square((new - centre) @ overall).sum(1)

    return score


def _test(
    reference: Reference, view: Callable[[np.ndarray], np.ndarray] = np.asarray
) -> TwoSampleTest:
    return TwoSampleTest(reference.pool, largest_ks, lambda n, d: 40 * n * d, view=view)


def _mahalanobis_test(reference: Reference) -> TwoSampleTest:
    features = reference.model.features
    rows = subsample(np.arange(len(reference.y)), 5000, stream(0, "mahalanobis"))
    score = relative_mahalanobis(features(reference.x[rows]), reference.y[rows])
    return _test(reference, lambda x: score(features(x))[:, None])


BBSD = MonitorKind(
    "BBSD",
    "KS distance of predictions",
    "Has the distribution of the classifier's predicted probabilities changed?",
    Uses.MODEL,
    lambda reference: _test(reference, partial(log_odds, reference.model)),
)

MAHALANOBIS = MonitorKind(
    "Rel. Mahalanobis",
    "KS distance of scores",
    "Do these rows lie at unusual distances from the classes that the classifier knows?",
    Uses.MODEL | Uses.CLASSES,
    _mahalanobis_test,
)

KS = MonitorKind(
    "Per-column KS",
    "largest KS distance of any column",
    "Has any one column changed, allowing for the number of columns?",
    Uses.ROWS,
    _test,
)
