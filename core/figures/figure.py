"""Lays a plot, or a sheet of panels, out as a matplotlib figure, and renders it."""

import io
import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from string import ascii_lowercase
from threading import RLock
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Scale
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from core.figures.fitting import fitted, stretch_for, with_text_wrapped
from core.figures.fonts import Fonts, fonts_for
from core.figures.key import add_legend, entries_at, height_below
from core.figures.options import Size
from core.figures.palette import LIGHT, Ink, tinted
from core.figures.panels import columns_of, sharing_axes
from core.figures.plot import Axis, Plot
from core.figures.printing import for_print
from core.figures.renderer import MarkRenderer
from core.figures.sheets import Sheet

_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "shift-lab",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": tinted(LIGHT, Ink.MUTED, 0.6),
    "lines.solid_capstyle": "butt",
    "hatch.linewidth": 0.6,
}
_DESCRIPTION = {"png": "Description", "svg": "Description", "pdf": "Subject"}
_TEXT = LIGHT[Ink.TEXT]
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
    figure: Plot | Sheet, kind: str, size: Size, *, titles: bool = True, description: str = ""
) -> bytes:
    """The bytes of the figure as "png", "svg" or "pdf". SVG and PDF keep text selectable."""
    panels = figure.panels if isinstance(figure, Sheet) else [figure]
    title = "; ".join(dict.fromkeys(panel.title for panel in panels))
    metadata: dict[str, str | None] = {"Title": title, _DESCRIPTION[kind]: description or None}
    metadata |= {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind, {})
    content = io.BytesIO()
    with house_style(fonts_for(*panels)):
        lay_out(figure, size, titles).savefig(content, format=kind, dpi=size.dpi, metadata=metadata)
    return content.getvalue()


def lay_out(figure: Plot | Sheet, size: Size, titles: bool) -> Figure:
    sheet = figure if isinstance(figure, Sheet) else Sheet(figure.name, [figure], ())
    plots, columns = for_print(sheet.panels), columns_of(sheet, size)
    alone, rows = len(plots) == 1, math.ceil(len(plots) / columns)
    cell = replace(size, width=size.width / columns, height=size.height * _share(rows, columns))
    lines = _title_lines(plots[0], size) if titles and alone else []
    heading = (
        sum(_LEADING * points for _, points, *_ in lines) / 72 + bool(lines) * size.points / 120
    )
    names = ["" if alone else _panel_name(n, plot, cell, titles) for n, plot in enumerate(plots)]
    bodies = _by_row([_body_height(plot, cell) for plot in plots], columns)
    if size.grows:
        above = _by_row([len(name.splitlines()) for name in names], columns)
        legend = height_below(entries_at("below", plots), size)
        named = sum(above) * _LEADING * size.points / 72
        size = replace(size, height=heading + named + sum(bodies) + legend)
    else:
        cell = replace(cell, height=size.height / rows)
    drawing, top = Figure((size.width, size.height)), 1 - heading / size.height
    _write_titles(drawing, lines, size)
    margin = size.points / 72 / (8 if alone and plots[0].diagram else 2)
    engine = ConstrainedLayoutEngine(rect=(0, 0, 1, top), w_pad=margin, h_pad=margin / 1.5)
    drawing.set_layout_engine(engine)
    grid = drawing.add_gridspec(rows, columns, height_ratios=bodies)
    shared = sharing_axes(plots, columns) if sheet.shared else [(p, True, True) for p in plots]
    for index, (plot, *labelled) in enumerate(shared):
        axes = drawing.add_subplot(grid[index])
        axes.set_title(names[index], loc="left", size=size.points, weight=600, color=_TEXT)
        letters = cell.letters_across(size.points)
        renderer = MarkRenderer(
            axes, with_text_wrapped(plot, letters), size.pixel, size.points / 12
        )
        if plot.diagram:
            axes.set_axis_off()
        else:
            _draw_chart(renderer, cell, *labelled)
    for place in ("below", "right"):
        add_legend(drawing, place, entries_at(place, plots), renderer, size)
    if any(plot.diagram for plot in plots):
        # A diagram's text depends on the room that it gets, so the layout is fixed first.
        engine.execute(drawing)
        drawing.set_layout_engine("none")
        for axes, plot in zip(drawing.axes, plots, strict=True):
            if plot.diagram:
                _draw_diagram(axes, plot, size)
    return drawing


def _share(rows: int, columns: int) -> float:
    """The height of a row of panels, as a share of a lone plot's."""
    return 1 if rows == columns == 1 else 0.72 if columns < 3 else 0.6


def _by_row(values: Sequence[float], columns: int) -> list[float]:
    """The largest value in each row."""
    return [max(values[start : start + columns]) for start in range(0, len(values), columns)]


def _draw_chart(renderer: MarkRenderer, cell: Size, x_labels: bool, y_labels: bool) -> None:
    axes, plot = renderer.axes, renderer.plot
    renderer.draw()
    axes.set_aspect("equal" if plot.equal_scales else "auto")
    axes.spines[:].set_linewidth(cell.points / 14)
    _mark_scale(axes.xaxis, plot.x, cell, 72 * cell.width / cell.points, 4.5, x_labels)
    _mark_scale(axes.yaxis, plot.y, cell, 72 * cell.height / cell.points, 3.5, y_labels)
    axes.set(xlim=plot.x.range, ylim=plot.y.range)
    add_legend(axes, "inside", entries_at("inside", [plot]), renderer, cell)


def _draw_diagram(axes: Axes, plot: Plot, size: Size) -> None:
    room, (width, height) = axes.get_position(), _extent(plot)
    wide, tall = 72 * size.width * room.width / width, 72 * size.height * room.height / height
    across = min(wide, tall)
    up = min(tall, across * stretch_for(plot, across))
    axes.set_position(room.shrunk(across / wide, up / tall).anchored("C", room))
    MarkRenderer(axes, fitted(plot, across, up), across, across).draw()
    axes.set(xlim=plot.x.range, ylim=plot.y.range)


def _extent(plot: Plot) -> tuple[float, float]:
    return plot.x.range[1] - plot.x.range[0], plot.y.range[1] - plot.y.range[0]


def _body_height(plot: Plot, cell: Size) -> float:
    if not plot.diagram:
        return max(cell.height, len(plot.y.ticks or ()) * 1.2 * cell.points / 72)
    width, height = _extent(plot)
    return cell.width * min(height / width * stretch_for(plot, 72 * cell.width / width), 1.3)


def _panel_name(index: int, plot: Plot, cell: Size, titles: bool) -> str:
    """The panel's letter, with its state and title, wrapped to its width."""
    room = max(8, cell.letters_across(cell.points) - 8)
    first, *rest = [text for text in (plot.state, plot.title * titles) if text] or [""]
    texts = f"({ascii_lowercase[index]}) {first}", *rest
    return "\n".join(line for text in texts for line in _wrapped(text, room))


def _wrapped(text: str, letters: int) -> list[str]:
    return textwrap.wrap(text, letters, max_lines=6, placeholder="…")


def _title_lines(plot: Plot, size: Size) -> list[_Line]:
    styles = [
        (plot.title, 1.2 * size.points, 600, Ink.TEXT),
        (plot.caption, 0.95 * size.points, 400, Ink.MUTED),
    ]
    return [
        (line, points, weight, ink)
        for text, points, weight, ink in styles
        for paragraph in text.splitlines()[:3]
        for line in _wrapped(paragraph, size.letters_across(points))
    ]


def _write_titles(figure: Figure, lines: list[_Line], size: Size) -> None:
    margin = used = 0.6 * size.points
    for text, points, weight, ink in lines:
        used += _LEADING * points
        at = margin / (72 * size.width), 1 - (used - 0.35 * points) / (72 * size.height)
        figure.text(*at, text, size=points, weight=weight, color=LIGHT[ink])


def _mark_scale(
    scale: Scale, axis: Axis, size: Size, length: float, spacing: float, labelled: bool
) -> None:
    """`length` is the axis', and `spacing` the ticks' least, in heights of the text."""
    ticks = axis.marked(axis.range, min(int(length / spacing), 10))
    scale.set_ticks([at for at, _ in ticks], [text * labelled for _, text in ticks])
    scale.set_tick_params(
        labelsize=0.95 * size.points,
        labelcolor=_TEXT,
        color=_STYLE["axes.edgecolor"],
        width=size.points / 14,
        length=size.points / 3,
    )
    label = "\n".join(_wrapped(axis.label * labelled, max(8, int(1.6 * length))))
    scale.set_label_text(label, size=size.points, color=_TEXT)
