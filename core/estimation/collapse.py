"""Finds a class that the model no longer gets right, which the overall error can hide."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from core.estimation.belief import Belief
from core.estimation.classification import ClassEstimator
from core.estimation.metrics import RECALL, Metric

_FALL, _SHARE_LOST = 0.25, 0.5
"""A collapse takes 25 points off a class's recall, or half of it."""
_LEAST_FALL, _SURE = 0.1, 2.6
_FEWEST_ROWS = 5
_RARE, _VANISHED, _UNLIKELY = 0.25, 0.25, 1e-3


@dataclass(frozen=True)
class Collapse:
    target: int
    before: float
    after: float
    of_recall: bool = True
    """Whether those are the class's recall. Otherwise they are its share of the predictions."""


def collapses(
    estimator: ClassEstimator, believe: Callable[[Metric], Belief | None]
) -> list[Collapse]:
    """The classes whose recall has probably collapsed, by more than noise could explain."""
    found = []
    for target in np.flatnonzero(estimator.confusion.sum(1)[:-1] >= _FEWEST_ROWS).tolist():
        if belief := believe(Metric(RECALL, target)):
            fall = max(_LEAST_FALL, min(_FALL, _SHARE_LOST * (1 - belief.before)))
            if belief.change >= max(fall, _SURE * belief.noise) and belief.chance_above(0) >= 0.95:
                found.append(Collapse(target, 1 - belief.before, 1 - belief.after))
    return sorted(found, key=lambda each: each.after - each.before)


def vanished(estimator: ClassEstimator, predicted: np.ndarray) -> list[Collapse]:
    """The rare classes that are predicted under a quarter as often as they were.

    Without labels that is all a collapse may show, though the class may just have become rare.
    """
    then, now = estimator.confusion.sum(0), np.bincount(predicted, minlength=estimator.classes)
    before, after = then / then.sum(), now / now.sum()
    chance = bdtr(now, (then + now).astype(int), now.sum() / (now.sum() + then.sum()))
    rare = before < _RARE
    gone = np.flatnonzero(rare & (after < _VANISHED * before) & (chance < _UNLIKELY)).tolist()
    return [Collapse(k, float(before[k]), float(after[k]), of_recall=False) for k in gone]
