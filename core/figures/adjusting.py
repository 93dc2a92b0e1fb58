"""Applies the user's choices to a plot."""

import math
from dataclasses import replace

from core.errors import InputError
from core.figure_choices import AxisChoices, PlotChoices
from core.figures.plot import Axis, Plot, Range

_NARROWEST = 1e-6
"""The least span of an axis, as a share of its ends, at which its ticks still differ."""


def adjusted(plot: Plot, choices: PlotChoices) -> Plot:
    """The plot as chosen. Choices for series that it does not have are ignored."""
    hidden = {series.name for series in choices.series if not series.shown}
    parts = tuple(f"{name}, " for name in hidden)  # Such as "MMD, 95% interval".
    names = {series.name: series.label for series in choices.series if series.label}
    marks = [
        replace(mark, label=names[mark.label]) if mark.label in names else mark
        for mark in plot.marks
        if mark.label not in hidden and (mark.legend or not mark.label.startswith(parts))
    ]
    x, y = plot.x, plot.y
    if not plot.diagram:
        x = _axis(x, choices.x, f'The x axis of "{plot.name}"')
        y = _axis(y, choices.y, f'The y axis of "{plot.name}"')
    return replace(
        plot,
        title=plot.title if choices.title is None else choices.title,
        caption=plot.caption if choices.caption is None else choices.caption,
        x=x,
        y=y,
        marks=marks,
        legend_at=choices.legend,
    )


def has_scale(axis: Axis) -> bool:
    """Whether the axis measures a number, so that its range can be chosen."""
    return axis.ticks is None or axis.log or axis.percent


def shown_range(axis: Axis) -> Range:
    """The axis' ends in the units of its ticks."""
    low, high = (10**end if axis.log else end for end in axis.range)
    return (100 * low, 100 * high) if axis.percent else (low, high)


def _axis(axis: Axis, choices: AxisChoices, called: str) -> Axis:
    if choices.label is not None:
        axis = replace(axis, label=choices.label)
    if not has_scale(axis) or (choices.low is None and choices.high is None):
        return axis
    low, high = shown_range(axis)
    low = low if choices.low is None else choices.low
    high = high if choices.high is None else choices.high
    if low >= high:
        raise InputError(f"{called} should go from low to high, not {low:g} to {high:g}.")
    if high - low < _NARROWEST * max(abs(low), abs(high), _NARROWEST):
        raise InputError(f"{called} has ends too close together to draw.")
    if axis.log and low <= 0:
        raise InputError(f"{called} is logarithmic, so it should start above 0, not at {low:g}.")
    ends = [end / 100 if axis.percent else end for end in (low, high)]
    low, high = map(math.log10, ends) if axis.log else ends
    axis = replace(axis, range=(low, high), chosen=True)
    if len(axis.marked(axis.range, 5)) < 2:
        axis = replace(axis, ticks=None)
        axis = replace(axis, ticks=tuple((end, axis.describe(end)) for end in axis.range))
    return axis
