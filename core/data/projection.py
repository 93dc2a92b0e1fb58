"""The rows of both tables on their two principal directions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.data.encoding import Feature
from core.data.scoring import Scored
from core.monitoring.monitor import Reference

MOST_POINTS = 1200
_FARTHEST = 5.0
"""In standard deviations. Otherwise one wild cell would take a direction for itself."""


@dataclass(frozen=True, eq=False)
class Projection:
    reference: np.ndarray
    current: np.ndarray
    """(points, 2): the first of the scored sample."""
    leaders: tuple[str, ...]
    """For each direction, the column that weighs most in it, if one stands out."""


@lru_cache(2)
def project(features: tuple[Feature, ...], known: Reference | None, scored: Scored) -> Projection:
    current = scored.x[:MOST_POINTS]
    reference = known.pool[:MOST_POINTS] if known else current[:0]
    rows = np.concatenate([reference, current], dtype=float)
    rows /= np.maximum(rows.std(0), 1.0)  # Numbers are at 1 already; indicators stay smaller.
    rows = (rows - np.median(rows, axis=0)).clip(-_FARTHEST, _FARTHEST)
    rows -= rows.mean(0)
    directions = _principal(rows)
    starts = np.cumsum([0, *(feature.width for feature in features[:-1])])
    weights = np.add.reduceat(directions[:-1] ** 2, starts)
    leaders = tuple(features[w.argmax()].name if w.max() > 0.1 else "" for w in weights.T)
    points = rows @ directions
    return Projection(points[: len(reference)], points[len(reference) :], leaders)


def _principal(rows: np.ndarray) -> np.ndarray:
    """(columns, 2), by subspace iteration, which stays quick for a thousand columns."""
    basis = np.random.default_rng(0).normal(size=(rows.shape[1], 12))
    for _ in range(10):
        basis = np.linalg.qr(rows.T @ (rows @ basis)).Q
    directions = basis @ np.linalg.svd(rows @ basis, full_matrices=False).Vh[:2].T
    return directions * np.sign(directions[np.abs(directions).argmax(0), [0, 1]])
