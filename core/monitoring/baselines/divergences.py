"""KL and JS divergences between Gaussians fitted to the batch and to the reference."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.monitoring.baselines.kernels import standardised
from core.monitoring.monitor import MonitorKind, Reference, Uses
from core.monitoring.two_sample import TwoSampleTest
from core.monitoring.verdict import Statistic

MOST_DIRECTIONS = 32
RIDGE = 0.05
"""Added to each standardised variance, so that nearly constant directions do not dominate."""


class Normals(NamedTuple):
    mean: np.ndarray
    """(T, d)"""
    covariance: np.ndarray
    """(T, d, d)"""


def kl(rows: np.ndarray) -> Statistic:
    """KL(Q ‖ P). This direction inverts only the reference's covariance, the better estimated."""
    fit = _fitter(rows)
    return lambda splits: divergence(fit(splits), fit(1 - splits))


def js(rows: np.ndarray) -> Statistic:
    """(KL(P ‖ M) + KL(Q ‖ M)) / 2, where M is the Gaussian fitted to their equal mixture."""
    fit = _fitter(rows)

    def statistic(splits: np.ndarray) -> np.ndarray:
        q, p = fit(splits), fit(1 - splits)
        spread = (q.covariance + p.covariance) / 2 + _outer((q.mean - p.mean) / 2)
        mixture = Normals((q.mean + p.mean) / 2, spread)
        return (divergence(q, mixture) + divergence(p, mixture)) / 2

    return statistic


def divergence(a: Normals, b: Normals) -> np.ndarray:
    """(T,): KL(a ‖ b)."""
    moments = a.covariance + _outer(a.mean - b.mean)
    trace = np.linalg.trace(np.linalg.solve(b.covariance, moments))
    volume = np.linalg.slogdet(b.covariance)[1] - np.linalg.slogdet(a.covariance)[1]
    return (trace + volume - a.mean.shape[1]) / 2


def _fitter(rows: np.ndarray) -> Callable[[np.ndarray], Normals]:
    """A function from (T, rows) masks to Gaussians fitted in the leading principal directions."""
    z = standardised(rows).astype(float)
    variances, directions = np.linalg.eigh(z.T @ z / len(z))
    kept = np.flatnonzero(variances > 1e-6)[-MOST_DIRECTIONS:]
    white = z @ (directions[:, kept] / np.sqrt(variances[kept]))
    ridge = np.diag(RIDGE / variances[kept])
    squares = _outer(white).reshape(len(z), len(kept) ** 2)

    def fit(marked: np.ndarray) -> Normals:
        count = float(marked[0].sum())
        mean = marked @ white / count
        scatter = (marked @ squares).reshape(*mean.shape, len(kept)) - count * _outer(mean)
        # One row's worth of the pooled covariance keeps small batches from being singular.
        return Normals(mean, (scatter + np.eye(len(kept))) / (count + 1) + ridge)

    return fit


def _outer(vectors: np.ndarray) -> np.ndarray:
    return vectors[:, :, None] * vectors[:, None, :]


def _test(make: Callable[[np.ndarray], Statistic], reference: Reference) -> TwoSampleTest:
    return TwoSampleTest(reference.pool, make, lambda n, d: 4 * n * min(d, MOST_DIRECTIONS) ** 2)


KL = MonitorKind(
    "KL divergence",
    "KL divergence (nats)",
    "Does a Gaussian fitted to this batch differ from one fitted to the reference?",
    Uses.ROWS,
    lambda reference: _test(kl, reference),
)

JS = MonitorKind(
    "JS divergence",
    "JS divergence (nats)",
    "Do Gaussians fitted to batch and reference differ from one fitted to their mixture?",
    Uses.ROWS,
    lambda reference: _test(js, reference),
)
