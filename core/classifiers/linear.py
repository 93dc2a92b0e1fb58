"""A model that is linear in some features of its standardised columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.classifiers.model import Curvature, Differentiable
from core.progress import Job, as_job

Expansion = Callable[[np.ndarray], np.ndarray]
"""(n, d) rows -> (n, F + 1) features in single precision, of which the last is 1."""

_ABSENT_LOGIT = -30.0
"""The logit of a class that no training row has."""
_MOST_EXACT_WEIGHTS = 700


def fit_linear(
    expand: Expansion,
    x: np.ndarray,
    y: np.ndarray,
    classes: int,
    decay: float,
    weights: np.ndarray | None,
) -> "LinearModel":
    """The model that minimises Σ loss + λ|w|²/2, for the log loss or half the squared error."""
    z = expand(x).astype(float)
    shares = np.ones(len(y)) if weights is None else weights / weights.mean()
    if not classes:
        penalty = np.diag(np.r_[np.full(z.shape[1] - 1, decay), 0])
        fitted = np.linalg.solve((z.T * shares) @ z + penalty, z.T @ (shares * y))
        return LinearModel(expand, fitted[:, None].astype(np.float32))
    from sklearn.linear_model import LogisticRegression

    present, scores = np.unique(y), np.zeros((z.shape[1], classes))
    scores[-1] = np.where(np.isin(np.arange(classes), present), 0, _ABSENT_LOGIT)
    if len(present) > 1:
        model = LogisticRegression(
            C=1 / decay, max_iter=1000, tol=1e-3 if classes > 3 else 1e-4
        ).fit(z[:, :-1], y, shares)
        scores[:, present[-len(model.coef_) :]] = np.vstack([model.coef_.T, model.intercept_])
    return LinearModel(expand, (np.diff(scores) if classes == 2 else scores).astype(np.float32))


@dataclass(frozen=True, eq=False)
class LinearModel(Differentiable):
    expand: Expansion
    weights: np.ndarray
    """(F + 1, O). The last row holds the biases."""

    @property
    def outputs(self) -> int:
        return self.weights.shape[1]

    @property
    def weight_scale(self) -> float:
        """max(1, |w|), since the boundary depends only on the weights' relative sizes."""
        return max(1.0, float(np.linalg.norm(self.weights[:-1])))

    def logits(self, x: np.ndarray) -> np.ndarray:
        return self.expand(x) @ self.weights

    def curvature(self, x: np.ndarray) -> Job[Curvature]:
        return as_job(self._curvature, x)

    def linearised(self, x: np.ndarray, basis: np.ndarray, mix: np.ndarray) -> np.ndarray:
        z = self.expand(x)
        response = (z @ basis.reshape(z.shape[1], -1)).reshape(-1, len(mix))
        change = (response @ mix).reshape(len(z), self.outputs, -1)
        return (change + (z @ self.weights)[..., None]).swapaxes(1, 2)

    def _curvature(self, x: np.ndarray) -> Curvature:
        """The eigendecomposition of G = Σ zzᵀ ⊗ Λ, where Λ = diag(p) − ppᵀ.

        A large G is taken as the Kronecker product of Σ zzᵀ, weighted, and the mean Λ.
        """
        z, p = self.expand(x), self.probabilities(x)[:, -self.outputs :]
        noise = p[:, :, None] * (np.eye(self.outputs) - p[:, None])
        if self.weights.size > _MOST_EXACT_WEIGHTS:
            doubt = np.trace(noise, axis1=1, axis2=2) + 1e-12
            left, right = (
                np.linalg.eigh((z.T * doubt) @ z),
                np.linalg.eigh(noise.sum(0) / doubt.sum()),
            )
            values = np.kron(left.eigenvalues, right.eigenvalues).clip(0).astype(np.float32)
            return Curvature(values, partial(_rotated, left.eigenvectors, right.eigenvectors))
        blocks = np.einsum("ni,nab,nj->iajb", z, noise, z, optimize=True)
        values, vectors = np.linalg.eigh(blocks.reshape(self.weights.size, -1))
        return Curvature(values.clip(0).astype(np.float32), vectors.astype(np.float32).__matmul__)


def _rotated(left: np.ndarray, right: np.ndarray, scaled: np.ndarray) -> np.ndarray:
    """(left ⊗ right) @ scaled"""
    turned = (left @ scaled.reshape(len(left), -1)).reshape(len(left), len(right), -1)
    return (right @ turned).reshape(scaled.shape).astype(np.float32)
