"""The plane in which data and boundaries are drawn: x₁ or Σ sin(xᵢ), against the last column."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from contourpy import contour_generator

from core.classifiers.mlp.network import Perceptron
from core.detect.shifts import Shift
from core.detect.study import Model
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Image, Mark, Points, Shape
from core.worlds.sine import CENTRE, Sample, wave

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ANCHORS, _HEIGHTS = 40, 14


@dataclass(frozen=True, eq=False)
class Plane:
    xs: np.ndarray
    ys: np.ndarray
    probes: np.ndarray
    """The rows at which to evaluate a model."""
    across: np.ndarray | None = None
    """(xs, anchors) and…"""
    up: np.ndarray | None = None
    """(ys, heights): they carry values from the probes to the grid, where those differ."""

    def spread(self, values: np.ndarray) -> np.ndarray:
        """(probes, k) -> (k, ys, xs)"""
        if self.across is None or self.up is None:
            return values.T.reshape(-1, len(self.ys), len(self.xs))
        return self.up @ values.T.reshape(-1, _HEIGHTS, _ANCHORS) @ self.across.T

    def logits(self, network: Perceptron) -> np.ndarray:
        return self.spread(network.logits(self.probes))[0]

    def zero_lines(self, fields: np.ndarray) -> np.ndarray:
        """(2, points): where each of (k, ys, xs) fields crosses zero."""
        return np.hstack([contour(self.xs, self.ys, field, 0) for field in fields])

    def image(self, values: np.ndarray, top: float, ink: Ink, opacity: float, label: str) -> Image:
        x, y = ((axis[0], axis[-1]) for axis in (self.xs, self.ys))
        return Image(values, x, y, top=top, ink=ink, opacity=opacity, label=label)


def contour(xs: np.ndarray, ys: np.ndarray, field: np.ndarray, level: float) -> np.ndarray:
    """(2, points), with NaN after each piece."""
    pieces = contour_generator(xs, ys, field.astype(float), line_type="Separate").lines(level)
    gap = np.full((1, 2), np.nan)
    return np.vstack([np.asarray(part) for piece in pieces for part in (piece, gap)] or [gap]).T


def column_name(number: int) -> str:
    return f"x{number}".translate(_SUBSCRIPTS)


def axes(dims: int) -> tuple[Axis, Axis]:
    """Wide enough for every ζ, so that they stand still during a drag."""
    last = column_name(dims)
    if dims == 2:
        return Axis("x₁", (CENTRE - 8.2, CENTRE + 8.2)), Axis(last, (-5.4, 5.4))
    reach = 0.61 * (dims - 1) + 1.2 * (dims - 1) ** 0.5
    return Axis("Σ sin(xᵢ)", (-reach, reach)), Axis(last, (-reach - 2, reach + 2))


def plane(model: Model, shift: Shift) -> Plane:
    """Above two dimensions a boundary is no curve. Its linear trend over deployed points is."""
    if model.data.dims == 2:
        return _flat()
    anchors = model.sample(shift, _ANCHORS, "anchors").x
    s, y_range = wave(anchors[:, :-1]), axes(model.data.dims)[1].range
    xs = s.mean() + 2.8 * s.std() * np.linspace(-1, 1, 24)
    heights, ys = np.linspace(*y_range, _HEIGHTS), np.linspace(*y_range, 56)
    probes = np.tile(anchors, (_HEIGHTS, 1))
    probes[:, -1] = heights.repeat(_ANCHORS)
    across = np.vander(xs, 2) @ np.linalg.pinv(np.vander(s, 2))
    up = np.maximum(0, 1 - np.abs(ys[:, None] - heights) / (heights[1] - heights[0]))
    return Plane(xs, ys, probes, across, up)


@lru_cache(1)
def _flat() -> Plane:
    x, y = axes(2)
    xs, ys = np.linspace(*x.range, 112), np.linspace(*y.range, 80)
    return Plane(xs, ys, np.column_stack([grid.ravel() for grid in np.meshgrid(xs, ys)]))


def coordinates(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return x[:, 0] if x.shape[1] == 2 else wave(x[:, :-1]), x[:, -1]


def true_boundary(dims: int, rule: float) -> Curve:
    x = np.linspace(*axes(dims)[0].range, 160 if dims == 2 else 2)
    return Curve(x, (np.sin(x) if dims == 2 else x) + rule, ink=Ink.TRUTH, label="True boundary")


def cloud(
    sample: Sample,
    ink: Ink,
    label: str,
    size: float,
    *,
    opacity: float = 1.0,
    labelled: bool = True,
    key: str = "",
) -> list[Mark]:
    """Triangles for class + and circles for class −, or diamonds while labels are unknown."""
    x, y = coordinates(sample.x)
    groups: dict[Shape, np.ndarray | slice] = (
        {"triangle": sample.y == 1, "circle": sample.y == 0}
        if labelled
        else {"diamond": slice(None)}
    )
    return [
        Points(x[at], y[at], shape=shape, size=size, ink=ink, opacity=opacity, label=label, key=key)
        for shape, at in groups.items()
    ]
