"""Contour lines as one array, fit for a `Curve`."""

import numpy as np


def contour(xs: np.ndarray, ys: np.ndarray, field: np.ndarray, level: float) -> np.ndarray:
    """The contour of `field` at `level` as (2, points), with NaN after each piece.

    It leaves out cells where `field` is NaN.
    """
    from contourpy import contour_generator

    pieces = contour_generator(xs, ys, field.astype(float), line_type="Separate").lines(level)
    gap = np.full((1, 2), np.nan)
    return np.vstack([np.asarray(part) for piece in pieces for part in (piece, gap)] or [gap]).T


def leads(scores: np.ndarray) -> np.ndarray:
    """(..., K) class scores -> (..., K − 1) fields whose zeros are all the classes' boundaries."""
    others = [np.delete(scores, own, -1).max(-1) for own in range(scores.shape[-1] - 1)]
    return scores[..., :-1] - np.stack(others, -1)
