"""A pinned state, and its plots drawn with the present ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.adapt.simulation.faults import dials
from core.figures.palette import Ink
from core.figures.plot import (
    PIN_KEY,
    PINNED,
    Arrow,
    Axis,
    Band,
    Bars,
    Curve,
    Mark,
    Plot,
    Points,
    Rule,
)
from core.phrases import first_few, with_minus
from core.scenario import Scenario
from core.settings import Choice

_PALE = 0.4


@dataclass(frozen=True)
class Pin:
    plots: Mapping[str, Plot]
    """By name, as they were when pinned."""
    beside: bool = False
    """Side by side rather than overlaid."""
    then: str = "Pinned"
    now: str = "Now"

    def named(self, then: Scenario, now: Scenario) -> "Pin":
        """A copy whose two states are named by the settings in which they differ."""
        paths = [path for path in _paths(then) if _differs(then, now, path)]
        was, has = (first_few([_said(each, path) for path in paths], 2) for each in (then, now))
        return replace(self, then=f"Pinned: {was}", now=f"Now: {has}") if paths else self


def _paths(scenario: Scenario) -> list[str]:
    settings = scenario.get(scenario.page)
    shifts = dials(settings.network) if scenario.page == "adapt" else ()
    own = [*settings.chosen_kinds(), *shifts, *settings.sliders()]
    return [f"{scenario.page}.{path}" for path in own]


def _differs(then: Scenario, now: Scenario, path: str) -> bool:
    if not (then.has_control(path) and now.has_control(path)):
        return False
    return then.reading(path) != now.reading(path)


def _said(scenario: Scenario, path: str) -> str:
    value = scenario.reading(path)
    if isinstance(value, str):
        choice: Choice = scenario.control(path)
        return choice.options[value]
    numbers = ", ".join(with_minus(f"{each:.4g}") for each in np.ravel(value))
    return f"{scenario.label(path)} = {numbers}"


def same_scale(one: Axis, other: Axis) -> bool:
    """Whether the two measure the same thing in the same way, whatever their ranges."""
    return replace(one, range=other.range) == other


def spanning(axis: Axis, *others: Axis) -> Axis:
    """The axis, widened to take in those of the others that have its scale."""
    ranges = [each.range for each in (axis, *others) if same_scale(each, axis)]
    return replace(axis, range=(min(low for low, _ in ranges), max(high for _, high in ranges)))


def on_axes_of(plot: Plot, other: Plot) -> Plot:
    """The plot, with ranges that take in the other's."""
    if plot.diagram:
        return plot
    return replace(plot, x=spanning(plot.x, other.x), y=spanning(plot.y, other.y))


def overlaid(plot: Plot, pinned: Plot, name: str) -> Plot | None:
    """The plot with what differed in `pinned` drawn pale. None if the two cannot share axes."""
    gone = [old for old in pinned.marks if not any(map(old.looks_like, plot.marks))]
    if not gone:
        return plot
    if plot.diagram or not (same_scale(plot.x, pinned.x) and same_scale(plot.y, pinned.y)):
        return None
    if not (pale := [ghost for old in gone for ghost in _pale(old)]):
        return None
    nowhere = np.full(2, np.nan)
    key = Curve(nowhere, nowhere, ink=Ink.MUTED, opacity=_PALE, label=name + PIN_KEY)
    return replace(on_axes_of(plot, pinned), marks=[*plot.marks, *pale, key])


def _pale(mark: Mark) -> Iterator[Mark]:
    """Nothing for shading and text, which cannot be read through one another."""
    label = (mark.label or "Unnamed") + PINNED
    mark = replace(mark, opacity=_PALE * mark.opacity, label=label, legend=False)
    match mark:
        case Points():
            yield replace(mark, key="")
        case Rule():
            yield replace(mark, note=mark.note and "pinned")
        case Curve() | Arrow() | Band():
            yield mark
        case Bars():
            # An outline, since a pale bar would not show on a longer one of its own colour.
            x, y, width, height = mark.rectangles().T[:, :, None]
            across = x + width * np.array([0, 0, 1, 1, 0, np.nan])
            up = y + height * np.array([0, 1, 1, 0, 0, np.nan])
            yield Curve(
                across.ravel(), up.ravel(), width=1, opacity=_PALE, label=label, legend=False
            )
