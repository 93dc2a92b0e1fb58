"""Estimates a regression's mean absolute error on new rows."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.classifiers.predictors import Predictor
from core.estimation.estimator import DRAWS, Estimator, Opinion
from core.estimation.metrics import Loss, Metric, Terms
from core.estimation.outputs import Outputs
from core.estimation.referees import PLAIN_WEIGHTS, WEIGHTS, Referees, boosted_regression

_MOST_UNSEEN = 2.0
"""The most that a label's mean is taken to move, per unit that the referees see it move."""


@dataclass(frozen=True, eq=False)
class NumberEstimator(Estimator):
    """It works in standard units: (label − centre) / unit."""

    reference: np.ndarray
    """The model's `Loss` on the reference, as an array; then the label's centre and unit."""
    referees: Referees
    scatter: Predictor
    """Predicts how far a row's label lies from the referees' mean."""
    calibration: np.ndarray
    """(R, 3): each referee's lean towards the model, the factor on `scatter`, and its gain."""
    means: np.ndarray
    """(R,): the referees' mean predictions on the held-out rows."""
    expected: np.ndarray
    """(2, R): the error that each vote expects on the held-out rows."""
    squared: bool = False
    """Whether its estimate without labels is of the mean squared error instead."""
    most: ClassVar = np.inf

    def before(self, metric: Metric) -> Loss:
        value, noise, rows = self.reference[:3].tolist()
        return Loss(value, noise, int(rows))

    def usual(self, metric: Metric, expected: bool) -> np.ndarray:
        return np.array([(WEIGHTS * self.expected).sum() if expected else self.reference[0]])

    def measure(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Loss:
        return Loss.of_losses(np.abs(truth - predicted))

    def terms(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Terms:
        return _terms(np.abs(truth - predicted))

    def opinion(self, x: np.ndarray, outputs: Outputs) -> "NumberOpinion":
        """Each vote takes the label to be a Laplace variable around a referee's prediction.

        Under label shift a referee sees only the part of the move that the columns explain, so its
        second vote adds the rest, in the proportion that the held-out rows show.
        """
        centre, unit = self.reference[3:]
        lean, factor, gain = self.calibration.T[..., None]
        said = (outputs.predicted - centre) / unit
        guesses = (1 - lean) * _guesses(self.referees, x) + lean * said
        unseen = gain * (guesses.mean(1, keepdims=True) - self.means[:, None])
        gaps = np.abs(np.stack([guesses, guesses + unseen]) - said)
        scale = factor * _scatter(self.scatter, x)
        if self.squared:
            return NumberOpinion(self, outputs.predicted, unit**2 * (gaps**2 + 2 * scale**2))
        return NumberOpinion(self, outputs.predicted, unit * (gaps + scale * np.exp(-gaps / scale)))

    def doubt(self, x: np.ndarray, outputs: Outputs) -> np.ndarray:
        return PLAIN_WEIGHTS @ self.opinion(x, outputs).errors[0]


@dataclass(frozen=True, eq=False)
class NumberOpinion(Opinion):
    estimator: NumberEstimator
    errors: np.ndarray
    """(2, R, n): the absolute error that each vote expects."""

    @property
    def doubt(self) -> np.ndarray:
        return np.tensordot(WEIGHTS, self.errors, 2)

    def groups(self) -> np.ndarray:
        return np.zeros(len(self.predicted), int)

    def attention(self, metric: Metric) -> np.ndarray:
        return np.ones(len(self.predicted))

    def votes(self, metric: Metric) -> np.ndarray:
        return self.errors.mean(-1) - self.estimator.expected

    def terms(self, metric: Metric) -> Terms:
        return _terms(self.doubt)

    def losses(self, metric: Metric, truth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The ratio of error to doubt on the labelled rows, carried over to the others."""
        known, doubt = ~np.isnan(truth), self.doubt
        errors = np.abs(truth - self.predicted)[known]
        ratio = max(errors.sum() / doubt[known].sum(), 1e-9)
        misses = (errors - ratio * doubt[known]) / (ratio * doubt[known].mean())
        # The ratio's posterior is inverse gamma. Two pseudo-rows keep it wide for few labels.
        shape = len(errors) * (len(errors) + 1) / ((misses**2).sum() + 2)
        rest = ratio * shape / rng.gamma(shape, size=DRAWS) * doubt[~known].sum()
        return (errors.sum() + rest) / len(truth)


def calibrated(
    referees: Referees,
    x: np.ndarray,
    predicted: np.ndarray,
    y: np.ndarray,
    before: Loss,
    standard: tuple[float, float],
    squared: bool = False,
) -> NumberEstimator:
    """The estimator, calibrated on held-out rows. `standard` is the referees' centre and unit."""
    said, z = ((each - standard[0]) / standard[1] for each in (predicted, y))
    guesses = _guesses(referees, x)
    apart = said - guesses
    lean = np.clip(((z - guesses) * apart).sum(1) / ((apart**2).sum(1) + 1), 0, 0.9)
    guesses = guesses + lean[:, None] * apart
    scatter = boosted_regression(x, np.abs(z - guesses.mean(0)), 15, 0)
    factor = np.maximum(np.abs(z - guesses).mean(1) / _scatter(scatter, x).mean(), 1e-6)
    gain = np.minimum((z - guesses).var(1) / (guesses.var(1) + 1e-9), _MOST_UNSEEN)
    estimator = NumberEstimator(
        np.array([before.value, before.noise, before.rows, *standard]),
        referees,
        scatter,
        np.column_stack([lean, factor, gain]),
        guesses.mean(1),
        np.empty(0),
        squared,
    )
    return replace(estimator, expected=estimator.opinion(x, Outputs(predicted)).errors.mean(-1))


def _guesses(referees: Referees, x: np.ndarray) -> np.ndarray:
    return np.array([each(x)[:, 0] for each in referees])


def _scatter(scatter: Predictor, x: np.ndarray) -> np.ndarray:
    return np.maximum(scatter(x)[:, 0], 1e-3)


def _terms(errors: np.ndarray) -> Terms:
    return Terms(errors[:, None], np.ones((len(errors), 1)))
