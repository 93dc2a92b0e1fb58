"""Move the model to new class shares, which corrects a label shift.

They are found by EM (Saerens et al.), or from the confusion matrix (BBSE; Lipton, Wang and Smola).
"""

from dataclasses import dataclass

import numpy as np

from core.classifiers.model import Model, class_logits, softmax
from core.progress import Job, Progress
from core.remedies.remedy import Remedied, Remedy, Shares, Situation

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


def _by_em(situation: Situation) -> Job[Remedied]:
    yield Progress("Estimating the class shares", 0)
    before, confusion = _known(situation)
    model = rebalanced(situation.deployment.model, before, situation.x)
    after = before * np.exp(model.change)
    return Remedied(model, Shares(before, after / after.sum(), confusion))


def _by_confusion(situation: Situation) -> Job[Remedied]:
    """Solves confusionᵀ q = the predictions' shares, for q ≥ 0."""
    yield Progress("Estimating the class shares", 0)
    from scipy.optimize import nnls

    (before, confusion), old = _known(situation), situation.deployment.model
    predicted = np.bincount(old.predict(situation.x), minlength=len(before)) / len(situation.x)
    after = nnls(confusion.T, predicted)[0].clip(_RAREST)
    after /= after.sum()
    change = np.log(after / before.clip(_RAREST))
    return Remedied(Rebalanced(old, change), Shares(before, after, confusion))


def _known(situation: Situation) -> tuple[np.ndarray, np.ndarray]:
    """`Shares.before` and `Shares.confusion`."""
    old, (x, y) = situation.deployment.known, situation.held
    counts = np.zeros((old.classes, old.classes))
    np.add.at(counts, (y, old.model.predict(x)), 1)
    shares = np.bincount(old.y, minlength=old.classes) / len(old.y)
    return shares, counts / counts.sum(1, keepdims=True).clip(1)


EM = Remedy("Prior correction", _by_em, needs_classes=True)
BBSE = Remedy("Prior by confusion matrix", _by_confusion, needs_classes=True)
