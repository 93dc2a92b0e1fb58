"""The geometry of arrows among boxes."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

Point: TypeAlias = tuple[float, float]

CLEARANCE = 6.0
TIP_GAP = 2.0
"""Between an arrow's tip and the box that it points to."""


def straight(start: Point, start_size: Point, end: Point, end_size: Point) -> tuple[Point, Point]:
    """The part of the line between two boxes' centres that lies outside both."""
    step = np.subtract(end, start)
    reach = np.maximum(np.abs(step), 1e-9)
    leaves = min(1.0, *np.divide(start_size, 2) / reach)
    enters = min(1.0, *(np.divide(end_size, 2) + TIP_GAP) / reach)
    (x0, y0), (x1, y1) = (start + leaves * step).tolist(), (end - enters * step).tolist()
    return (x0, y0), (x1, y1)


def tautened(
    path: Sequence[Point], centres: np.ndarray, sizes: np.ndarray, own: tuple[int, int]
) -> list[Point]:
    """Cut each corner that can be cut without nearing a box, or entering the path's `own` two.

    `centres` and `sizes` are (boxes, 2).
    """
    reach = sizes / 2 + CLEARANCE
    reach[own, :] -= CLEARANCE + 1e-6
    points = np.array(path)
    near = ((centres + reach > points.min(axis=0)) & (centres - reach < points.max(axis=0))).all(1)
    low, high, kept = (centres - reach)[near], (centres + reach)[near], [0]
    while (here := kept[-1]) < len(path) - 1:
        free = ~_blocked(points[here], points[here + 1 :], low, high)
        kept.append(here + 1 + int(max(np.flatnonzero(free), default=0)))
    return list(dict.fromkeys(path[i] for i in kept))


def _blocked(start: np.ndarray, ends: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """(ends,): whether the line from `start` to each end enters any of the rectangles."""
    steps = np.where(ends == start, 1e-9, ends - start)[:, None]
    first, second = (low - start) / steps, (high - start) / steps
    enters = np.minimum(first, second).max(axis=2, initial=0)
    leaves = np.maximum(first, second).min(axis=2, initial=1)
    return (enters < leaves).any(axis=1)
