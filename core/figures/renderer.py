"""Draws marks with matplotlib."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Patch
from matplotlib.path import Path

from core.figures import plot as marks
from core.figures.options import SMALLEST_TEXT
from core.figures.palette import LIGHT, tinted
from core.figures.plot import Mark, Plot

_MARKERS = {
    "circle": "o",
    "ring": "o",
    "triangle": "^",
    "square": "s",
    "diamond": "d",
    "cross": "X",
}
_HATCHED_FROM = 0.2
"""The share of its full ink above which a heat map is hatched."""


@dataclass(frozen=True)
class MarkRenderer:
    axes: Axes
    plot: Plot
    unit: float
    """Points per unit of a mark's size or width."""
    text_unit: float

    def draw(self) -> None:
        for depth, mark in enumerate(self.plot.marks):
            for artist in getattr(self, f"_{type(mark).__name__.lower()}")(mark):
                artist.set_zorder(1 + depth / len(self.plot.marks))

    def swatch(self, mark: Mark) -> Artist:
        if isinstance(mark, marks.Points):
            return Line2D([], [], **self._dots(replace(mark, size=7, opacity=1)))
        if isinstance(mark, marks.Stroke) and not isinstance(mark, marks.Box):
            return Line2D([], [], **self._stroke(replace(mark, opacity=max(mark.opacity, 0.6))))
        return Patch(**_fill(replace(mark, opacity=min(mark.opacity, 0.8))))

    def _stroke(self, stroke: marks.Stroke) -> dict[str, Any]:
        return {
            "color": LIGHT[stroke.ink],
            "alpha": stroke.opacity,
            "linewidth": stroke.width * self.unit,
            "linestyle": (0, stroke.pattern) if stroke.pattern else "-",
        }

    def _dots(self, points: marks.Points) -> dict[str, Any]:
        hollow = points.hollow or points.shape == "ring"
        return {
            "color": LIGHT[points.ink],
            "alpha": points.opacity,
            "linestyle": "",
            "marker": _MARKERS[points.shape],
            "markersize": points.size * self.unit,
            "markeredgewidth": 1.4 * self.unit * hollow,
            "fillstyle": "none" if hollow else "full",
        }

    def _curve(self, curve: marks.Curve) -> list[Any]:
        return self.axes.plot(curve.x, curve.y, **self._stroke(curve))

    def _points(self, points: marks.Points) -> list[Any]:
        return self.axes.plot(points.x, points.y, **self._dots(points))

    def _rule(self, rule: marks.Rule) -> list[Any]:
        size, axes = 11.5 * self.text_unit, self.axes
        if rule.vertical:
            line, where = axes.axvline(rule.at, **self._stroke(rule)), axes.get_xaxis_transform()
            leftwards = rule.at > sum(self.plot.x.range) / 2
            row = self.plot.note_rows().get(rule, 0)
            at, offset = (rule.at, 1.0), (size * (0.4 - 0.8 * leftwards), -size * (0.8 + 1.3 * row))
        else:
            line, where = axes.axhline(rule.at, **self._stroke(rule)), axes.get_yaxis_transform()
            leftwards, at, offset = True, (1.0, rule.at), (-0.3 * size, 0.8 * size)
        note = axes.annotate(
            rule.note,
            at,
            offset,
            xycoords=where,
            textcoords="offset points",
            size=size,
            color=LIGHT[rule.ink],
            ha="right" if leftwards else "left",
            va="center",
            bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.1 * size},
        )
        return [line, note]

    def _arrow(self, arrow: marks.Arrow) -> list[Any]:
        patch = FancyArrowPatch(
            path=Path([arrow.start, *arrow.via, arrow.end]),
            arrowstyle="-|>,head_length=1,head_width=0.4",
            mutation_scale=(arrow.head - 2 * arrow.width) * self.unit,
            joinstyle="miter",
            **self._stroke(arrow),
        )
        return [self.axes.add_patch(patch)]

    def _band(self, band: marks.Band) -> list[Any]:
        return [self.axes.fill_between(band.x, band.low, band.high, **_fill(band))]

    def _bars(self, bars: marks.Bars) -> list[Any]:
        outlines = [
            [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
            for x, y, width, height in np.nan_to_num(bars.rectangles()).tolist()
        ]
        return [self.axes.add_collection(PolyCollection(outlines, **_fill(bars)))]

    def _image(self, image: marks.Image) -> list[Any]:
        pixels = np.empty((*image.values.shape, 4))
        pixels[..., :3], pixels[..., 3] = to_rgb(LIGHT[image.ink]), image.strength()
        drawn = self.axes.imshow(
            pixels,
            extent=(*image.x, *image.y),
            origin="lower",
            aspect="auto",
            interpolation="bilinear" if image.smooth else "nearest",
        )
        strong = np.nan_to_num(image.values) > _HATCHED_FROM * image.top
        if not (image.hatch and strong.any() and min(strong.shape) > 1):
            return [drawn]
        hatched = self.axes.contourf(
            strong, [0.5, 1], colors="none", hatches=[image.hatch], extent=(*image.x, *image.y)
        )
        hatched.set(edgecolor=LIGHT[image.ink], linewidth=0)
        return [drawn, hatched]

    def _box(self, box: marks.Box) -> list[Any]:
        (left, right), (bottom, top), style = box.x, box.y, self._stroke(box)
        radius = min(box.radius, (right - left) / 2, (top - bottom) / 2) if self.plot.diagram else 0
        patch = FancyBboxPatch(
            (left, bottom),
            right - left,
            top - bottom,
            boxstyle=f"round,pad=0,rounding_size={radius}",
            facecolor="none" if box.tint is None else tinted(LIGHT, box.ink, box.tint),
            edgecolor=(style.pop("color"), style.pop("alpha")),
            **style,
        )
        return [self.axes.add_patch(patch)]

    def _text(self, text: marks.Text) -> list[Any]:
        drawn = self.axes.text(
            text.x,
            text.y,
            text.text,
            size=max(text.size * self.text_unit, SMALLEST_TEXT),
            weight=600 if text.bold else 400,
            color=LIGHT[text.ink],
            alpha=text.opacity,
            ha=text.align,
            va="center_baseline",
            clip_on=True,
        )
        return [drawn]


def _fill(mark: Mark) -> dict[str, Any]:
    colour = LIGHT[mark.ink]
    if isinstance(mark, marks.Fill) and mark.hatch:
        face, lines = (colour, mark.opacity), "white" if mark.opacity > 0.6 else colour
        return {"facecolor": face, "edgecolor": lines, "hatch": mark.hatch, "linewidth": 0}
    return {"facecolor": colour, "alpha": mark.opacity, "linewidth": 0}
