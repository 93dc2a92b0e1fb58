"""Move the model to the class shares that EM finds in the deployed rows (Saerens et al.)."""

from dataclasses import dataclass

import numpy as np

from core.classifiers.model import Model, class_logits, softmax
from core.progress import Job, Progress
from core.remedies.remedy import Remedied, Remedy, Situation

_STEPS = 200
_RAREST = 1e-3


@dataclass(frozen=True, eq=False)
class Rebalanced(Model):
    model: Model
    change: np.ndarray
    """(classes,): log q(y) − log p(y)."""

    def logits(self, x: np.ndarray) -> np.ndarray:
        return self.model.logits(x) + (
            np.diff(self.change) if len(self.change) == 2 else self.change
        )


def rebalanced(model: Model, shares: np.ndarray, new: np.ndarray) -> Rebalanced:
    """The model adjusted to the class prior q(y) that EM estimates on `new`.

    Iterates q(y) ← mean q(y | x), with q(y | x) ∝ p(y | x) · q(y) / p(y) and p(y) = `shares`.
    """
    scores, change = class_logits(model.logits(new)).astype(float), np.zeros(len(shares))
    for _ in range(_STEPS):
        found = softmax(scores + change).mean(0)
        change = np.log(found.clip(_RAREST, 1 - _RAREST) / shares.clip(_RAREST, 1 - _RAREST))
    return Rebalanced(model, change)


def _corrected(situation: Situation) -> Job[Remedied]:
    yield Progress("Estimating the class shares", 0)
    old = situation.deployment.known
    shares = np.bincount(old.y, minlength=old.classes) / len(old.y)
    return Remedied(rebalanced(old.model, shares, situation.x))


PRIOR = Remedy("Prior correction", _corrected)
