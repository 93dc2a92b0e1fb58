"""The plane in which data and boundaries are drawn."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from core.classifiers.model import Model
from core.contours import contour, leads
from core.detect.study import Sampler
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Image, Mark, Points, Shape
from core.worlds.world import Sample, Shift, Span, World

CLASS_LOOKS: tuple[tuple[Shape, bool, float], ...] = (
    ("circle", True, 0.9),
    ("triangle", False, 1.2),
    ("cross", False, 1.25),
)
"""Each class's shape, whether it is hollow, and its relative size. Colour says old or new."""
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

    def classes(self, logits: np.ndarray) -> np.ndarray:
        """(k, ys, xs): the class that each of k models predicts, from (probes, k, O) logits."""
        if logits.shape[-1] == 1:
            return self.spread(logits[..., 0]) > 0
        return self.spread(logits.argmax(-1))

    def boundaries(self, logits: np.ndarray) -> np.ndarray:
        """(2, points): the boundaries of k models, from (probes, k, O) logits."""
        fields = logits if logits.shape[-1] == 1 else leads(logits)
        grids = self.spread(fields.reshape(len(fields), -1))
        return np.hstack([contour(self.xs, self.ys, field, 0) for field in grids])

    def image(self, values: np.ndarray, top: float, ink: Ink, opacity: float, label: str) -> Image:
        x, y = ((axis[0], axis[-1]) for axis in (self.xs, self.ys))
        return Image(values, x, y, top=top, ink=ink, opacity=opacity, label=label)


def axis_of(span: Span) -> Axis:
    return Axis(span.label, (span.low, span.high))


def axes(world: World) -> tuple[Axis, Axis]:
    across, up = world.spans()
    return axis_of(across), axis_of(up)


def fitted_axes(world: World, *samples: Sample) -> tuple[Axis, Axis]:
    """The world's axes, cut down to these points, for a small plot."""
    found = []
    for axis, values in zip(
        axes(world), np.hstack([coordinates(world, s) for s in samples]), strict=True
    ):
        room = 0.06 * np.ptp(values) + 0.05
        low, high = max(axis.range[0], values.min() - room), min(axis.range[1], values.max() + room)
        found.append(Axis(axis.label, (float(low), float(high))) if low < high else axis)
    return found[0], found[1]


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


@lru_cache(2)
def _flat(across: Span, up: Span, equal_scales: bool) -> Plane:
    # At equal scales, a wide or a tall window shows more than the spans.
    wider = equal_scales * 0.5 * (across.high - across.low)
    taller = equal_scales * 0.25 * (up.high - up.low)
    xs = np.linspace(across.low - wider, across.high + wider, 112)
    ys = np.linspace(up.low - taller, up.high + taller, 80)
    return Plane(xs, ys, np.column_stack([grid.ravel() for grid in np.meshgrid(xs, ys)]))


def coordinates(world: World, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    return world.across(sample.x), world.up(sample.x) if world.classes else sample.y


def true_boundary(world: World, shift: Shift) -> Curve:
    x, y = world.boundary(shift)
    return Curve(x, y, ink=Ink.TRUTH, label="True boundary" if world.classes else "True curve")


def model_line(sampler: Sampler, shift: Shift, model: Model) -> np.ndarray:
    """(2, points): a classifier's boundary, or a regression's curve."""
    if sampler.world.classes:
        grid = plane(sampler, shift)
        return grid.boundaries(model.logits(grid.probes)[:, None])
    x = np.linspace(*axes(sampler.world)[0].range, 200)
    return np.array([x, model.logits(x[:, None])[:, 0]])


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
    """Scatter marks in `CLASS_LOOKS`, or diamonds if unlabelled. A key gets each one's class."""
    x, y = coordinates(world, sample)
    style: dict[str, Any] = {"ink": ink, "opacity": opacity, "label": label}
    if not labelled:  # A regression's points then have no height, and lie on the floor.
        y = y if world.classes else np.full(len(x), world.spans()[1].low + 0.25)
        return [Points(x, y, shape="diamond", size=size, key=key, **style)]
    if not 0 < world.classes <= len(CLASS_LOOKS):
        return [Points(x, y, size=0.8 * size, key=key, **style)]
    return [
        Points(
            x[sample.y == own],
            y[sample.y == own],
            shape=shape,
            hollow=hollow,
            size=size * growth,
            key=key and f"{key}:{own}",
            **style,
        )
        for own, (shape, hollow, growth) in enumerate(CLASS_LOOKS[: world.classes])
    ]


def sized(
    x: np.ndarray, y: np.ndarray, strength: np.ndarray, ink: Ink, label: str, look: int = -1
) -> list[Mark]:
    """Points whose area follows `strength`, from 0 to 1. `look` is their class, if shown."""
    sizes = 2 + 1.5 * np.round(9 * np.sqrt(strength))
    shape, hollow, _ = CLASS_LOOKS[max(0, look)]
    hollow &= look >= 0
    return [
        Points(
            x[at],
            y[at],
            shape=shape,
            hollow=hollow and size > 4,
            size=size,
            ink=ink,
            opacity=0.6,
            label=label,
        )
        for size in np.unique(sizes).tolist()
        if (at := sizes == size).any()
    ]
