"""Where the panels of a figure stand, and which axes they share."""

from collections.abc import Sequence
from dataclasses import replace

from core.figures.comparing import on_axes_of, same_scale
from core.figures.options import Size
from core.figures.plot import Axis, Plot
from core.figures.sheets import Sheet

_NARROWEST = 20
"""The least width of a panel that is placed automatically, in heights of its text."""


def columns_of(sheet: Sheet, size: Size) -> int:
    """The number of panels in a row."""
    count = len(sheet.panels)
    if sheet.columns:
        return min(sheet.columns, count)
    in_pairs = any(panel.state for panel in sheet.panels)
    wanted = 3 if count % 3 == 0 and not in_pairs else 2
    if size.grows and any(panel.diagram for panel in sheet.panels):
        wanted = 1
    # A slide cannot grow taller, so narrow panels suit it better than more rows.
    most = int(72 * size.width / size.points / _NARROWEST) if size.grows else wanted
    return max(1, min(wanted, count, most))


def sharing_axes(panels: Sequence[Plot], columns: int) -> list[tuple[Plot, bool, bool]]:
    """Each panel with the ranges that it shares, and whether it shows its x and its y labels."""
    widened = []
    for panel in panels:
        for other in panels:
            both = on_axes_of(panel, other)
            kin = other.name == panel.name  # Axes without a label are alike only within one plot.
            x = both.x if kin or panel.x.label else panel.x
            panel = replace(panel, x=x, y=both.y if kin or panel.y.label else panel.y)
        widened.append(panel)
    return [
        (
            panel,
            not any(_repeats(panel.x, below.x) for below in widened[index + columns :][:1]),
            not (index % columns and _repeats(panel.y, widened[index - 1].y)),
        )
        for index, panel in enumerate(widened)
    ]


def _repeats(axis: Axis, other: Axis) -> bool:
    return same_scale(axis, other) and axis.range == other.range
