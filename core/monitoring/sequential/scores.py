"""A few numbers for each row, whose distribution changes when the rows move, turn or spread."""

import warnings
from dataclasses import dataclass

import numpy as np

from core.classifiers.model import Model, class_logits
from core.monitoring.monitor import Reference
from core.streams import stream, subsample

_MOST_ROWS, _MOST_AXES = 2000, 8
_MOST_COMPONENTS, _ROWS_PER_COMPONENT = 12, 25
"""A component gets at least this many rows for each axis."""
_LEAST_VARIANCE = 1e-3


@dataclass(frozen=True, eq=False)
class ShiftScores:
    """Fisher scores of a Gaussian mixture p, fitted to the training rows' principal components z.

    The best test for a small transformation of the rows sums the derivative of log p along it. So
    the scores are ∇log p for a move along each axis, z·∇log p for a change of scale, and z × ∇log p
    for a turn. The others are log p, the first two components, the model's odds of a mistake,
    and the distance from the components if they do not span the rows.
    """

    model: Model
    centre: np.ndarray
    axes: np.ndarray
    """(d, c), orthonormal."""
    unit: float
    means: np.ndarray
    """(components, c)"""
    precisions: np.ndarray
    """(components, c, c)"""
    log_heights: np.ndarray
    """(components,)"""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """(n, d) -> (n, K)"""
        centred = (x - self.centre) / self.unit
        z = centred @ self.axes
        apart = self.means[..., None] - z.T
        pulls = self.precisions @ apart
        logs = self.log_heights[:, None] - np.einsum("kcn,kcn->kn", pulls, apart) / 2
        top = logs.max(0)
        shares = np.exp(np.maximum(logs - top, -50))
        total = shares.sum(0)
        slope = np.einsum("kn,kcn->cn", shares, pulls) / total
        logits = self.model.logits(x)
        scores = [*slope, (slope * z.T).sum(0), top + np.log(total), *z.T[:2]]
        scores.append(np.exp(-confidence(logits)))
        if z.shape[1] > 1:
            scores.append(z[:, 0] * slope[1] - z[:, 1] * slope[0])
        if z.shape[1] < x.shape[1]:
            scores.append(np.square(centred).sum(1) - np.square(z).sum(1))
        return np.column_stack(scores)


def confidence(logits: np.ndarray) -> np.ndarray:
    """(n, O) -> (n,): how far the largest logit leads the next."""
    if logits.shape[1] == 1:
        return np.abs(logits[:, 0])
    return np.diff(np.sort(class_logits(logits))[:, -2:])[:, 0]


def shift_scores(reference: Reference) -> ShiftScores:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture
    from sklearn.utils.extmath import randomized_svd

    x = subsample(reference.x, _MOST_ROWS, stream(reference.seed, "scores")).astype(float)
    centred = x - x.mean(0)
    axes = randomized_svd(centred, min(_MOST_AXES, *x.shape), random_state=0)[2].T
    unit = float((centred @ axes).std()) or 1.0
    count = np.clip(len(x) // (_ROWS_PER_COMPONENT * axes.shape[1]), 1, _MOST_COMPONENTS)
    # A rough fit costs a little power and no validity, which comes from the ranks.
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    mixture = GaussianMixture(int(count), reg_covar=_LEAST_VARIANCE, random_state=0)
    mixture.fit(centred @ axes / unit)
    heights = np.log(mixture.weights_) + np.linalg.slogdet(mixture.precisions_)[1] / 2
    return ShiftScores(
        reference.model, x.mean(0), axes, unit, mixture.means_, mixture.precisions_, heights
    )


def with_confidence(model: Model, x: np.ndarray) -> np.ndarray:
    return np.column_stack([x, confidence(model.logits(x))])
