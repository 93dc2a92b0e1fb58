"""Routes single arrows round boxes: between time slices, and after a box is dragged."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TypeAlias

import networkx as nx
import numpy as np

Point: TypeAlias = tuple[float, float]

CLEARANCE = 6.0
TIP_GAP = 2.0
"""Between an arrow's tip and the box that it points to."""
MOST_DODGED = 12
_CORNERS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


def straight(start: Point, start_size: Point, end: Point, end_size: Point) -> tuple[Point, Point]:
    """The part of the line between two boxes' centres that lies outside both."""
    step = np.subtract(end, start)
    reach = np.maximum(np.abs(step), 1e-9)
    leaves = min(1.0, *np.divide(start_size, 2) / reach)
    enters = min(1.0, *(np.divide(end_size, 2) + TIP_GAP) / reach)
    (x0, y0), (x1, y1) = (start + leaves * step).tolist(), (end - enters * step).tolist()
    return (x0, y0), (x1, y1)


class Obstacles:
    """Boxes at given centres, and routes for arrows between them."""

    def __init__(self, centres: Mapping[str, Point], sizes: Mapping[str, Point]) -> None:
        self._centres, self._sizes = centres, sizes

    def straight(self, start: str, end: str) -> tuple[Point, ...]:
        return self._trimmed([self._centres[start], self._centres[end]], start, end)

    def detour(self, start: str, end: str) -> tuple[Point, ...]:
        """The shortest polyline that avoids the other boxes, or a straight one if none is near."""
        ends, keys = np.array([self._centres[start], self._centres[end]]), list(self._centres)
        under_an_end = np.logical_or(*_entered(ends, ends, *self._bounds(keys)))
        others = list(compress(keys, ~under_an_end))
        path, dodged = ends, list[str]()
        while found := self.in_the_way(path, [key for key in others if key not in dodged]):
            dodged += found[:3]
            if len(dodged) > MOST_DODGED or (way := self._round(ends, dodged, start, end)) is None:
                return self.straight(start, end)
            path = way
        return self._trimmed([(x, y) for x, y in path.tolist()], start, end)

    def attached(self, path: Sequence[Point], start: str, end: str) -> tuple[Point, ...]:
        """The path, with its first point moved onto `start` and its last to just outside `end`."""
        low, high = self._bounds([start, end])
        x0, y0 = np.clip(path[0], low[0], high[0]).tolist()
        x1, y1 = np.clip(path[-1], low[1] - TIP_GAP, high[1] + TIP_GAP).tolist()
        return (x0, y0), *path[1:-1], (x1, y1)

    def in_the_way(self, path: np.ndarray, keys: list[str]) -> list[str]:
        """Which of these boxes a path (points, 2) enters."""
        entered = np.logical_or.reduce(_entered(path[:-1], path[1:], *self._bounds(keys)))
        return list(compress(keys, entered))

    def _bounds(self, keys: list[str]) -> tuple[np.ndarray, np.ndarray]:
        at = np.reshape([self._centres[key] for key in keys], (-1, 2))
        half = np.reshape([self._sizes[key] for key in keys], (-1, 2)) / 2
        return at - half, at + half

    def _round(self, ends: np.ndarray, dodged: list[str], *own: str) -> np.ndarray | None:
        """The shortest path from corner to corner that enters none of the `dodged` boxes."""
        low, high = self._bounds(dodged)
        corners = np.where(_CORNERS[:, None] < 0, low - CLEARANCE, high + CLEARANCE).reshape(-1, 2)
        covered = _entered(corners, corners, *self._bounds(list(own))).any(axis=1)
        points = np.vstack([ends, corners[~covered]])
        blocked = _entered(points[:, None], points, low, high).any(axis=-1)
        lengths = np.linalg.norm(points[:, None] - points, axis=-1)
        try:
            return points[nx.dijkstra_path(nx.from_numpy_array(lengths * ~blocked), 0, 1)]
        except nx.NetworkXNoPath:
            return None

    def _trimmed(self, path: list[Point], start: str, end: str) -> tuple[Point, ...]:
        first = straight(path[0], self._sizes[start], path[1], (0, 0))[0]
        return first, *path[1:-1], straight(path[-2], (0, 0), path[-1], self._sizes[end])[1]


def _entered(starts: np.ndarray, ends: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """(..., rectangles): whether each line (..., 2) enters each rectangle (rectangles, 2)."""
    steps = np.where(ends == starts, 1e-9, ends - starts)[..., None, :]
    first, second = (low - starts[..., None, :]) / steps, (high - starts[..., None, :]) / steps
    enters = np.minimum(first, second).max(axis=-1, initial=0)
    return enters < np.maximum(first, second).min(axis=-1, initial=1)
