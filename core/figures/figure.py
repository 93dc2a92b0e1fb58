"""Lays a plot out as a matplotlib figure, and renders it."""

import io
import math
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import RLock
from typing import Any

import matplotlib
from matplotlib.axis import Axis as Scale
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend_handler import HandlerTuple

from core.figures.fonts import Fonts, fonts_for
from core.figures.options import Size
from core.figures.palette import LIGHT, Ink, tinted
from core.figures.plot import Axis, Plot, Points
from core.figures.renderer import MarkRenderer

_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "shift-lab",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": tinted(LIGHT, Ink.MUTED, 0.6),
    "lines.solid_capstyle": "butt",
}
_DESCRIPTION = {"png": "Description", "svg": "Description", "pdf": "Subject"}
_LETTER_WIDTH = 0.56
"""The average letter's width, as a fraction of the font size."""
_LEADING = 1.35
_Line = tuple[str, float, int, Ink]
"""Text, size in points, weight and ink."""
_lock = RLock()


@contextmanager
def house_style(fonts: Fonts) -> Iterator[None]:
    """Apply our matplotlib style in place of the user's, under a lock since rcParams are global."""
    with _lock, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        matplotlib.rcParams["font.family"] = list(fonts.families)
        # Type 42 embedding of a font with PostScript outlines makes a malformed PDF.
        matplotlib.rcParams["pdf.fonttype"] = 42 if fonts.true_type else 3
        yield


def render(
    plot: Plot, kind: str, size: Size, *, titles: bool = True, description: str = ""
) -> bytes:
    """The bytes of the plot as "png", "svg" or "pdf". SVG and PDF keep text selectable."""
    metadata: dict[str, str | None] = {"Title": plot.title, _DESCRIPTION[kind]: description or None}
    metadata |= {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind, {})
    content = io.BytesIO()
    with house_style(fonts_for(plot)):
        lay_out(plot, size, titles).savefig(content, format=kind, dpi=size.dpi, metadata=metadata)
    return content.getvalue()


def lay_out(plot: Plot, size: Size, titles: bool) -> Figure:
    lines = _title_lines(plot, size) if titles else []
    heading = (
        sum(_LEADING * points for _, points, *_ in lines) / 72 + bool(lines) * size.points / 120
    )
    if size.grows:
        size = replace(size, height=heading + _body_height(plot, size))
    figure, top = Figure((size.width, size.height)), 1 - heading / size.height
    _write_titles(figure, lines, size)
    if plot.diagram:
        width, height = (high - low for low, high in (plot.x.range, plot.y.range))
        inches = 0.98 * min(size.width / width, top * size.height / height)
        across, up = inches * width / size.width, inches * height / size.height
        axes = figure.add_axes(((1 - across) / 2, (top - up) / 2, across, up))
        axes.set_axis_off()
        MarkRenderer(axes, plot, 72 * inches, 72 * inches).draw()
    else:
        margin = size.points / 72 / 2
        layout = ConstrainedLayoutEngine(rect=(0, 0, 1, top), w_pad=margin, h_pad=margin / 1.5)
        figure.set_layout_engine(layout)
        axes = figure.add_subplot()
        axes.set_aspect("equal" if plot.equal_scales else "auto")
        axes.spines[:].set_linewidth(size.points / 14)
        renderer = MarkRenderer(axes, plot, size.pixel, size.points / 12)
        renderer.draw()
        _mark_scale(axes.xaxis, plot.x, size, int(72 * size.width / size.points / 4.5))
        _mark_scale(axes.yaxis, plot.y, size, int(72 * size.height / size.points / 3.5))
        _add_legend(figure, renderer, size)
    axes.set(xlim=plot.x.range, ylim=plot.y.range)
    return figure


def _body_height(plot: Plot, size: Size) -> float:
    if plot.diagram:
        width, height = (high - low for low, high in (plot.x.range, plot.y.range))
        return size.width * min(height / width, 1.3)
    legend_rows = math.ceil(len(plot.legend()) / _legend_columns(plot, size))
    return size.height + legend_rows * 1.5 * size.points / 72


def _title_lines(plot: Plot, size: Size) -> list[_Line]:
    styles = [
        (plot.title, 1.2 * size.points, 600, Ink.TEXT),
        (plot.caption, 0.95 * size.points, 400, Ink.MUTED),
    ]
    return [
        (line, points, weight, ink)
        for text, points, weight, ink in styles
        for paragraph in text.splitlines()[:3]
        for line in textwrap.wrap(
            paragraph, _letters_across(size, points), max_lines=5, placeholder="…"
        )
    ]


def _write_titles(figure: Figure, lines: list[_Line], size: Size) -> None:
    margin = used = 0.6 * size.points
    for text, points, weight, ink in lines:
        used += _LEADING * points
        at = margin / (72 * size.width), 1 - (used - 0.35 * points) / (72 * size.height)
        figure.text(*at, text, size=points, weight=weight, color=LIGHT[ink])


def _legend_columns(plot: Plot, size: Size) -> int:
    room = _letters_across(size, 0.9 * size.points)
    lengths = [len(text) + 6 for text in plot.legend()]
    return max(1, len(lengths) if sum(lengths) <= room else room // max(lengths))


def _letters_across(size: Size, points: float) -> int:
    return int((72 * size.width - 1.2 * size.points) / (_LETTER_WIDTH * points))


def _mark_scale(scale: Scale, axis: Axis, size: Size, most: int) -> None:
    ticks = axis.marked(axis.range, min(most, 10))
    scale.set_ticks([at for at, _ in ticks], [text for _, text in ticks])
    scale.set_tick_params(
        labelsize=0.95 * size.points,
        labelcolor=LIGHT[Ink.TEXT],
        color=_STYLE["axes.edgecolor"],
        width=size.points / 14,
        length=size.points / 3,
    )
    scale.set_label_text(axis.label, size=size.points, color=LIGHT[Ink.TEXT])


def _add_legend(figure: Figure, renderer: MarkRenderer, size: Size) -> None:
    entries = renderer.plot.legend()
    if not entries:
        return
    swatches: list[Any] = []
    for marks in entries.values():
        kinds = {mark.shape if isinstance(mark, Points) else type(mark): mark for mark in marks}
        swatches.append(tuple(map(renderer.swatch, kinds.values())))
    legend = figure.legend(
        swatches,
        ["" for _ in entries],
        loc="outside lower center",
        ncols=_legend_columns(renderer.plot, size),
        fontsize=0.95 * size.points,
        frameon=False,
        handlelength=1.7,
        handletextpad=0.5,
        columnspacing=1.1,
        borderpad=0.1,
        handler_map={tuple: HandlerTuple(ndivide=None, pad=0)},
    )
    # Set afterwards, because matplotlib treats a label that starts with "_" as private.
    for text, label in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, color=LIGHT[Ink.TEXT])
