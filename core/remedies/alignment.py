"""CORAL: give the deployed rows the training rows' mean and covariance, and keep the model.

From Sun, Feng and Saenko, "Return of Frustratingly Easy Domain Adaptation".
"""

from dataclasses import dataclass

import numpy as np

from core.classifiers.model import Model
from core.progress import Job, Progress
from core.remedies.remedy import Alignment, Remedied, Remedy, Situation

_RIDGE = 1e-3
"""Added to each variance, as a share of their mean."""


@dataclass(frozen=True, eq=False)
class Aligned(Model):
    model: Model
    alignment: Alignment

    def logits(self, x: np.ndarray) -> np.ndarray:
        return self.model.logits(self.alignment.move(x))


def alignment(old: np.ndarray, new: np.ndarray) -> Alignment:
    """x -> (x − μ_new) Σ_new^(−1/2) Σ_old^(1/2) + μ_old"""
    matrix, start, end = _power(new, -0.5) @ _power(old, 0.5), new.mean(0), old.mean(0)
    return Alignment(lambda x: (x - start) @ matrix + end)


def _power(x: np.ndarray, power: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(np.atleast_2d(np.cov(x.T)))
    return (vectors * (values.clip(0) + _RIDGE * values.mean()) ** power) @ vectors.T


def _aligned(situation: Situation) -> Job[Remedied]:
    yield Progress("Aligning the features", 0)
    found = alignment(situation.deployment.known.x, situation.x)
    return Remedied(Aligned(situation.deployment.model, found), found)


CORAL = Remedy("Aligning features", _aligned)
