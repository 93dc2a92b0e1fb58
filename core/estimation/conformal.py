"""Split conformal prediction, plain and weighted, and the reliability of a model's confidence.

The weights are from Tibshirani, Foygel Barber, Candès and Ramdas, "Conformal Prediction Under
Covariate Shift".
"""

import numpy as np


def thresholds(scores: np.ndarray, old: np.ndarray, new: np.ndarray, level: float) -> np.ndarray:
    """For each new row, the largest score that its set admits. Infinite if it admits every one.

    `scores` are the calibration rows'. `old` and `new` are their weights and the new rows'.
    """
    order = np.argsort(scores)
    below = old[order].cumsum()
    return np.append(scores[order], np.inf)[np.searchsorted(below, level * (below[-1] + new))]


def reliability(chances: np.ndarray, y: np.ndarray, bins: int = 8) -> np.ndarray:
    """(3, bins with 20 rows or more): the mean confidence, the accuracy and the share of rows."""
    sure, right, least = chances.max(1), chances.argmax(1) == y, 1 / chances.shape[1]
    places = np.clip((bins * (sure - least) / (1 - least)).astype(int), 0, bins - 1)
    counts = np.bincount(places)
    means = [np.bincount(places, each) / counts.clip(1) for each in (sure, right)]
    return np.array([*means, counts / len(y)])[:, counts >= 20]
