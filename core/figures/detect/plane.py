"""The plane in which data and boundaries are drawn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from contourpy import contour_generator

from core.classifiers.model import Model
from core.detect.study import Sampler
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Image, Mark, Points, Shape
from core.worlds.world import Sample, Shift, Span, World

_ANCHORS, _HEIGHTS = 40, 14


@dataclass(frozen=True, eq=False)
class Plane:
    xs: np.ndarray
    ys: np.ndarray
    probes: np.ndarray
    """The rows at which to evaluate a model."""
    across: np.ndarray | None = None
    """(xs, anchors): the least-squares line through the anchors, evaluated at `xs`."""
    up: np.ndarray | None = None
    """(ys, heights): linear interpolation to `ys`. Both are None if the probes are the grid."""

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Values at the probes, (probes, k), mapped onto the grid as (k, ys, xs)."""
        if self.across is None or self.up is None:
            return values.T.reshape(-1, len(self.ys), len(self.xs))
        return self.up @ values.T.reshape(-1, _HEIGHTS, _ANCHORS) @ self.across.T

    def logits(self, model: Model) -> np.ndarray:
        return self.spread(model.logits(self.probes))[0]

    def zero_lines(self, fields: np.ndarray) -> np.ndarray:
        """(2, points): where each of (k, ys, xs) fields crosses zero."""
        return np.hstack([contour(self.xs, self.ys, field, 0) for field in fields])

    def image(self, values: np.ndarray, top: float, ink: Ink, opacity: float, label: str) -> Image:
        x, y = ((axis[0], axis[-1]) for axis in (self.xs, self.ys))
        return Image(values, x, y, top=top, ink=ink, opacity=opacity, label=label)


def contour(xs: np.ndarray, ys: np.ndarray, field: np.ndarray, level: float) -> np.ndarray:
    """The contour of `field` at `level` as (2, points), with NaN after each piece."""
    pieces = contour_generator(xs, ys, field.astype(float), line_type="Separate").lines(level)
    gap = np.full((1, 2), np.nan)
    return np.vstack([np.asarray(part) for piece in pieces for part in (piece, gap)] or [gap]).T


def axis_of(span: Span) -> Axis:
    return Axis(span.label, (span.low, span.high))


def axes(world: World) -> tuple[Axis, Axis]:
    across, up = world.spans()
    return axis_of(across), axis_of(up)


def plane(sampler: Sampler, shift: Shift) -> Plane:
    """The grid for boundaries. Above two dimensions: their linear trend over deployed points."""
    world = sampler.world
    if world.columns == 2:
        return _flat(*world.spans(), world.equal_scales)
    anchors = sampler.sample(shift, _ANCHORS, "anchors").x
    s, y_range = world.across(anchors), axes(world)[1].range
    xs = s.mean() + 2.8 * s.std() * np.linspace(-1, 1, 24)
    heights, ys = np.linspace(*y_range, _HEIGHTS), np.linspace(*y_range, 56)
    probes = np.tile(anchors, (_HEIGHTS, 1))
    probes[:, -1] = heights.repeat(_ANCHORS)
    across = np.vander(xs, 2) @ np.linalg.pinv(np.vander(s, 2))
    up = np.maximum(0, 1 - np.abs(ys[:, None] - heights) / (heights[1] - heights[0]))
    return Plane(xs, ys, probes, across, up)


@lru_cache(1)
def _flat(across: Span, up: Span, equal_scales: bool) -> Plane:
    # At equal scales, a wide or a tall window shows more than the spans.
    wider = equal_scales * 0.5 * (across.high - across.low)
    taller = equal_scales * 0.25 * (up.high - up.low)
    xs = np.linspace(across.low - wider, across.high + wider, 112)
    ys = np.linspace(up.low - taller, up.high + taller, 80)
    return Plane(xs, ys, np.column_stack([grid.ravel() for grid in np.meshgrid(xs, ys)]))


def coordinates(world: World, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return world.across(x), x[:, -1]


def true_boundary(world: World, shift: Shift) -> Curve:
    x, y = world.boundary(shift)
    return Curve(x, y, ink=Ink.TRUTH, label="True boundary")


def cloud(
    world: World,
    sample: Sample,
    ink: Ink,
    label: str,
    size: float,
    *,
    opacity: float = 1.0,
    labelled: bool = True,
    key: str = "",
) -> list[Mark]:
    """Scatter marks: triangles for class + and circles for class −, or diamonds if unlabelled."""
    x, y = coordinates(world, sample.x)
    groups: dict[Shape, np.ndarray | slice] = (
        {"triangle": sample.y == 1, "circle": sample.y == 0}
        if labelled
        else {"diamond": slice(None)}
    )
    return [
        Points(x[at], y[at], shape=shape, size=size, ink=ink, opacity=opacity, label=label, key=key)
        for shape, at in groups.items()
    ]
