"""Projects both tables onto their first two principal components."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.data.encoding import Feature
from core.data.scoring import Scored
from core.monitoring.monitor import Reference

MOST_POINTS = 1200
_CLIP_SD = 5.0
"""Where standardised values are clipped, so that one outlier cannot claim a component."""


@dataclass(frozen=True, eq=False)
class Projection:
    reference: np.ndarray
    current: np.ndarray
    """(points, 2), for the first rows of `Scored.sample`."""
    top_columns: tuple[str, ...]
    """For each component, the column with the largest squared loading, or "" if that is small."""


@lru_cache(2)
def project(features: tuple[Feature, ...], known: Reference | None, scored: Scored) -> Projection:
    current = scored.x[:MOST_POINTS]
    reference = known.pool[:MOST_POINTS] if known else current[:0]
    rows = np.concatenate([reference, current], dtype=float)
    rows /= np.maximum(rows.std(0), 1.0)  # Numbers are at 1 already; indicators stay smaller.
    rows = (rows - np.median(rows, axis=0)).clip(-_CLIP_SD, _CLIP_SD)
    rows -= rows.mean(0)
    directions = _principal(rows)
    starts = np.cumsum([0, *(feature.width for feature in features[:-1])])
    weights = np.add.reduceat(directions[:-1] ** 2, starts)
    top_columns = tuple(features[w.argmax()].name if w.max() > 0.1 else "" for w in weights.T)
    points = rows @ directions
    return Projection(points[: len(reference)], points[len(reference) :], top_columns)


def _principal(rows: np.ndarray) -> np.ndarray:
    """The (columns, 2) leading principal axes of centred rows, by randomised subspace iteration.

    scikit-learn's `randomized_svd` is no faster, and is slow to import.
    """
    basis = np.random.default_rng(0).normal(size=(rows.shape[1], 12))
    for _ in range(10):
        basis = np.linalg.qr(rows.T @ (rows @ basis)).Q
    directions = basis @ np.linalg.svd(rows @ basis, full_matrices=False).Vh[:2].T
    return directions * np.sign(directions[np.abs(directions).argmax(0), [0, 1]])
