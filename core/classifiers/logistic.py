"""Logistic regression on standardised columns: a straight boundary."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from core.classifiers.classifier import Classifier, standardising, with_bias
from core.classifiers.model import Curvature, Differentiable, Model
from core.progress import Job, Progress, as_job
from core.settings import Number

_ABSENT_LOGIT = -30.0
"""The logit of a class that no training row has."""


class Logistic(Classifier):
    label: ClassVar = "Logistic regression"

    kind: Literal["logistic"] = "logistic"
    decay: Annotated[
        float,
        Number(
            "Weight decay",
            0.1,
            200,
            symbol="λ",
            step=0.1,
            log=True,
            help="Larger values give smaller weights, and so less confident predictions.",
        ),
    ] = 1.0

    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        """The model that minimises Σ log loss + λ|w|²/2."""
        yield Progress("Training the classifier", 0)
        from sklearn.linear_model import LogisticRegression

        (mean, scale), present = standardising(x), np.unique(y)
        scores = np.zeros((x.shape[1] + 1, classes))
        scores[-1] = np.where(np.isin(np.arange(classes), present), 0, _ABSENT_LOGIT)
        if len(present) > 1:
            shares = None if weights is None else weights / weights.mean()
            fitted = LogisticRegression(C=1 / self.decay, max_iter=1000)
            fitted.fit(with_bias(x, mean, scale)[:, :-1].astype(float), y, shares)
            scores[:, present[-len(fitted.coef_) :]] = np.vstack(
                [fitted.coef_.T, fitted.intercept_]
            )
        logits = np.diff(scores) if classes == 2 else scores
        return LinearModel(mean, scale, logits.astype(np.float32))


@dataclass(frozen=True, eq=False)
class LinearModel(Differentiable):
    mean: np.ndarray
    scale: np.ndarray
    weights: np.ndarray
    """(d + 1, O). The last row holds the biases."""

    @property
    def outputs(self) -> int:
        return self.weights.shape[1]

    @property
    def weight_scale(self) -> float:
        """max(1, |w|), since the boundary depends only on the weights' relative sizes."""
        return max(1.0, float(np.linalg.norm(self.weights[:-1])))

    def logits(self, x: np.ndarray) -> np.ndarray:
        return with_bias(x, self.mean, self.scale) @ self.weights

    def curvature(self, x: np.ndarray) -> Job[Curvature]:
        return as_job(self._curvature, x)

    def linearised(self, x: np.ndarray, basis: np.ndarray, mix: np.ndarray) -> np.ndarray:
        rivals = self.weights[..., None] + (basis @ mix).reshape(*self.weights.shape, -1)
        return np.tensordot(with_bias(x, self.mean, self.scale), rivals, 1).swapaxes(1, 2)

    def _curvature(self, x: np.ndarray) -> Curvature:
        """The eigendecomposition of G = Σ zzᵀ ⊗ Λ, where Λ = diag(p) − ppᵀ."""
        z, p = with_bias(x, self.mean, self.scale), self.probabilities(x)[:, -self.outputs :]
        noise = p[:, :, None] * (np.eye(self.outputs) - p[:, None])
        blocks = np.einsum("ni,nab,nj->iajb", z, noise, z, optimize=True)
        values, vectors = np.linalg.eigh(blocks.reshape(self.weights.size, -1))
        return Curvature(values.clip(0).astype(np.float32), vectors.astype(np.float32).__matmul__)
