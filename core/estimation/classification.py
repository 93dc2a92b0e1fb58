"""Estimates a classifier's confusion matrix on new rows, and from it any metric.

Shapes: n rows, K classes, R referees. A confusion matrix is as in `Metric.of`.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from core.classifiers.model import class_logits, softmax
from core.estimation.estimator import DRAWS, Estimator, Opinion
from core.estimation.labelling import doubt_ranks
from core.estimation.metrics import ERROR, PRECISION, Loss, Metric, Terms
from core.estimation.outputs import Outputs
from core.estimation.referees import PLAIN_WEIGHTS, WEIGHTS, Referees

_EMPTY = partial(np.empty, 0)
_LEAST_CHANCE = 1e-3
_EM_STEPS, _EM_SETTLED, _PSEUDO_ROWS = 50, 1e-3, 10
_LABELS_PER_CELL, _MOST_CELLS = 16, 4


@dataclass(frozen=True, eq=False)
class ClassEstimator(Estimator):
    confusion: np.ndarray
    """The model's counts on the reference."""
    referees: Referees | None = None
    """Without them, only labels can tell anything."""
    calibration: np.ndarray = field(default_factory=_EMPTY)
    """(R, 3 + K): the weights of the three `_evidence` terms, and a bias for each class."""
    shares: np.ndarray = field(default_factory=_EMPTY)
    """(R, K): each referee's mean probabilities on the held-out rows."""
    expected: np.ndarray = field(default_factory=_EMPTY)
    """(2, R, K + 1, K): the confusion that each vote expects on the held-out rows, as shares."""
    most: ClassVar = 1.0

    @property
    def classes(self) -> int:
        return self.confusion.shape[1]

    def before(self, metric: Metric) -> Loss:
        return Loss.of_rates(metric.of(self.confusion), int(self.confusion.sum()))

    def usual(self, metric: Metric, expected: bool) -> np.ndarray:
        sums = metric.of(np.tensordot(WEIGHTS, self.expected, 2) if expected else self.confusion)
        return sums.loss / np.maximum(sums.weight, 1e-12)

    def measure(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Loss:
        return Loss.of_rates(metric.of(confusion(predicted, truth, self.classes)), len(truth))

    def terms(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Terms:
        return metric.by_row(np.eye(self.classes + 1)[truth.astype(int)], predicted)

    def opinion(self, x: np.ndarray, outputs: Outputs) -> "ClassOpinion":
        said = np.eye(self.classes)[outputs.predicted]
        if self.referees is None:
            return ClassOpinion(self, outputs.predicted, _padded(said, -1), None)
        plain = self._plain(x, outputs)
        votes = np.stack([plain, under_label_shift(plain, self.shares)])
        chances = _padded(np.tensordot(WEIGHTS, votes, 2), -1)
        expected = _padded(votes.swapaxes(-1, -2) @ said / len(x), -2)
        return ClassOpinion(self, outputs.predicted, chances, expected)

    def doubt(self, x: np.ndarray, outputs: Outputs) -> np.ndarray:
        return 1 - PLAIN_WEIGHTS @ self._plain(x, outputs)[:, np.arange(len(x)), outputs.predicted]

    def _plain(self, x: np.ndarray, outputs: Outputs) -> np.ndarray:
        assert self.referees is not None
        return _chances(self.calibration, _evidence(self.referees, x, outputs, self.classes))


@dataclass(frozen=True, eq=False)
class ClassOpinion(Opinion):
    estimator: ClassEstimator
    chances: np.ndarray
    """(n, K + 1): the probability of each true class, over all votes."""
    expected: np.ndarray | None
    """As `ClassEstimator.expected`, on these rows."""

    @cached_property
    def doubt(self) -> np.ndarray:
        return 1 - self.chances[np.arange(len(self.chances)), self.predicted]

    def groups(self) -> np.ndarray:
        return self.predicted

    def attention(self, metric: Metric) -> np.ndarray:
        if metric.kind == ERROR:
            return np.ones(len(self.predicted))
        if metric.kind == PRECISION and (self.predicted == metric.target).any():
            return 1.0 * (self.predicted == metric.target)
        return np.bincount(self.predicted)[self.predicted] ** -0.5  # Rare classes count for more.

    def votes(self, metric: Metric) -> np.ndarray:
        if self.expected is None:
            return np.full(WEIGHTS.shape, np.nan)
        return metric.of(self.expected).mean() - metric.of(self.estimator.expected).mean()

    def terms(self, metric: Metric) -> Terms:
        return metric.by_row(self.chances, self.predicted)

    def losses(self, metric: Metric, truth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Post-stratifies by predicted class and doubt, with a Dirichlet draw for each cell."""
        classes, known, ranks = self.estimator.classes, ~np.isnan(truth), doubt_ranks(self)
        counts = np.bincount(self.predicted[known], minlength=classes)
        bands = np.clip(counts // _LABELS_PER_CELL, 1, _MOST_CELLS)[self.predicted]
        cells = self.predicted * _MOST_CELLS + (ranks * bands).astype(int)
        drawn = np.zeros((DRAWS, classes + 1, classes))
        for cell in np.unique(cells):
            inside, said = cells == cell, cell // _MOST_CELLS
            seen = np.bincount(truth[inside & known].astype(int), minlength=classes + 1)
            # Jeffreys' prior for right against wrong, shared out among the cells.
            even = np.r_[np.full(classes, 0.5 / (classes - 1)), 0]
            even[said] = 0.5
            prior = (even + self.chances[inside].mean(0)) / 2 * inside.mean() ** 0.5
            shares = rng.dirichlet(seen + prior, DRAWS)
            drawn[..., said] += seen + rng.multinomial((inside & ~known).sum(), shares)
        return metric.of(drawn).mean()


def confusion(predicted: np.ndarray, truth: np.ndarray, classes: int) -> np.ndarray:
    cells = truth.astype(int) * classes + predicted
    return np.bincount(cells, minlength=(classes + 1) * classes).reshape(-1, classes).astype(float)


def calibrated(
    referees: Referees, x: np.ndarray, outputs: Outputs, y: np.ndarray, counts: np.ndarray
) -> ClassEstimator:
    """The estimator, calibrated on held-out rows. `counts` is the model's confusion matrix."""
    evidence = _evidence(referees, x, outputs, counts.shape[1])
    calibration = np.array([_calibration(each, y) for each in evidence])
    shares = _chances(calibration, evidence).mean(1)
    estimator = ClassEstimator(counts, referees, calibration, shares)
    expected = estimator.opinion(x, outputs).expected
    assert expected is not None
    return replace(estimator, expected=expected)


def under_label_shift(chances: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(R, n, K) probabilities, adjusted to the class shares that Saerens' EM finds in them.

    `shares` (R, K) are those of the reference. A few pseudo-rows from it steady a small batch.
    """
    shares, rows = shares[..., None], chances.shape[1]
    ratio = np.ones_like(shares)
    for _ in range(_EM_STEPS):
        counts = ratio * (chances.swapaxes(1, 2) @ (1 / (chances @ ratio)))
        last, ratio = ratio, (counts / shares + _PSEUDO_ROWS) / (rows + _PSEUDO_ROWS)
        if np.abs(ratio - last).max() < _EM_SETTLED:
            break
    return chances * ratio.swapaxes(1, 2) / (chances @ ratio)


def _evidence(referees: Referees, x: np.ndarray, outputs: Outputs, classes: int) -> np.ndarray:
    """(R, 3, n, K): a referee's log probabilities, the model's prediction, and its own.

    The model's outputs count only as far as they add to the referee on held-out rows, as they do
    if the model sees more than the table holds.
    """
    own = [referees.forest(x), *(softmax(class_logits(each(x))) for each in referees[1:])]
    evidence = np.zeros((len(own), 3, len(x), classes))
    evidence[:, 0] = np.log(np.maximum(own, _LEAST_CHANCE))
    evidence[:, 1, np.arange(len(x)), outputs.predicted] = 1
    if outputs.probabilities is not None:
        evidence[:, 2] = np.log(np.maximum(outputs.probabilities, _LEAST_CHANCE))
    return evidence


def _chances(calibration: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """(R, n, K) calibrated probabilities."""
    scores = np.einsum("re,renk->rnk", calibration[:, :3], evidence) + calibration[:, None, 3:]
    return softmax(scores.reshape(-1, scores.shape[-1])).reshape(scores.shape)


def _calibration(evidence: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One referee's calibration with the least log loss, pulled towards leaving it as it is."""
    from scipy.optimize import minimize

    classes = evidence.shape[-1]
    start, truth = np.eye(3 + classes)[0], np.eye(classes)[y]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, pull = _chances(weights[None], evidence[None])[0], weights - start
        slope = np.r_[np.tensordot(evidence, chances - truth, 2), (chances - truth).sum(0)]
        return pull @ pull - np.log(chances[np.arange(len(y)), y]).sum(), 2 * pull + slope

    bounds = [(0.0, 10.0)] * 3 + [(-10.0, 10.0)] * classes
    return minimize(loss, start, jac=True, bounds=bounds).x


def _padded(array: np.ndarray, axis: int) -> np.ndarray:
    """With zeros for one more true class, which the model does not know."""
    return np.concatenate([array, np.zeros_like(array.take([0], axis))], axis)
