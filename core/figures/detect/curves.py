"""Alarm rates against a slider."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from core.detect.settings import Experiment, Sweep
from core.detect.sweeps import Survey, along, slider_values, survey
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Dash, Mark, Plot, PlotData, Rule
from core.intervals import Rates
from core.monitoring import BASELINES, DPDDM, LABELS, MMD
from core.progress import Job, stage

_STYLES: tuple[tuple[Ink, Dash], ...] = (
    (Ink.MUTED, "solid"),
    (Ink.MUTED, "dashdot"),
    (Ink.PINK, "solid"),
    (Ink.SKY, "solid"),
    (Ink.SKY, "dashdot"),
    (Ink.BROWN, "dotted"),
    (Ink.OLIVE, "dashdot"),
    (Ink.PINK, "dotted"),
    (Ink.BROWN, "solid"),
    (Ink.OLIVE, "solid"),
    (Ink.SKY, "dotted"),
    (Ink.PINK, "dashdot"),
)
STYLES: dict[str, tuple[Ink, Dash]] = {DPDDM: (Ink.INFERENCE, "solid")}
STYLES.update(zip(BASELINES, cycle(_STYLES)))
RATE = Axis("alarm rate", (-0.03, 1.05), percent=True)
_TRIALS = 100


def alarms_panel(unshifted: Experiment, reveal: bool) -> Job[Panel]:
    """Alarm rates of D-PDDM and MMD against the harmful and the harmless slider, one at a time."""
    first, second = unshifted.data.harmful, unshifted.data.harmless
    cells = [cell for c in (first, second) for cell in along(unshifted, c.path, c.curve)]
    parts = {first: slice(len(first.curve)), second: slice(len(first.curve), None)}

    names = unshifted.able([DPDDM, MMD])
    why = unshifted.cannot(DPDDM) or "A test alarms if this batch lies far beyond chance."
    note = f"{why} Each curve moves one slider, from no shift."

    def panel(found: Survey) -> Panel:
        plots = [
            rate_plot(f"alarms-over-{course.name}", course.title, found[part], course.path, reveal)
            for course, part in parts.items()
        ]
        alone = "The other shift sliders are at no shift."
        return Panel(note, [replace(plot, caption=f"{plot.caption} {alone}") for plot in plots])

    return panel((yield from stage(survey(cells, names, _TRIALS), show=panel)))


def sweep_panel(experiment: Experiment, sweep: Sweep, reveal: bool) -> Job[Panel]:
    cells = along(experiment, sweep.path, slider_values(experiment, sweep.path))
    title = f"Alarm rate over “{experiment.control(sweep.path).label}”"

    def panel(found: Survey) -> Panel:
        plot = rate_plot("sweep", title, found, sweep.path, reveal)
        return Panel(f"{plot.caption} The other sliders stay where they are.", [plot])

    return panel(
        (yield from stage(survey(cells, cells[-1].able(sweep.compared), sweep.trials), show=panel))
    )


def rate_plot(name: str, title: str, found: Survey, path: str, reveal: bool) -> Plot:
    values = np.array([cell.get(path) for cell in found.cells])
    axis = slider_axis(found.cells[0], path)
    x = np.log10(values) if axis.log else values
    marks = [] if path == "test.alpha" else [level_rule(found.cells[0].test.alpha)]
    rows: list[tuple[object, ...]] = []
    for detector in found.p_values:
        rates = found.rates(detector)
        marks += rate_marks(x, rates, LABELS[detector], *STYLES[detector])
        columns = [values, rates.rate, rates.low, rates.high, *([found.errors] if reveal else [])]
        rows += [(LABELS[detector], *row) for row in np.column_stack(columns).tolist()]
    if reveal and found.cells[0].data.classes:
        marks.append(Curve(x, found.errors, ink=Ink.TRUTH, label="True error"))
    trials = next(iter(found.p_values.values())).shape[1]
    caption = f"Each point counts alarms on {trials:,} fresh batches. Bands are 95% intervals."
    header = ("detector", axis.label, "alarm rate", "low", "high", *["true error"] * reveal)
    y = rate_axis(marks)
    return Plot(name, title, axis, y, marks, caption=caption, data=PlotData(header, rows))


def rate_axis(marks: list[Mark]) -> Axis:
    """The axis of alarm rates, which names the true error too if that is drawn on it."""
    with_error = any(mark.ink is Ink.TRUTH for mark in marks)
    return replace(RATE, label="alarm rate, error") if with_error else RATE


def slider_axis(experiment: Experiment, path: str) -> Axis:
    control, world = experiment.control(path), experiment.data
    ends = np.array([control.low, control.high], float)
    low, high = np.log10(ends) if control.log else ends
    courses = {course.path: course.label for course in (world.harmful, world.harmless)}
    label = courses.get(path, control.symbol or control.label)
    room = 0.015 * (high - low)
    ticks = None
    if control.log:
        nice = [k * 10.0**power for power in range(-2, 5) for k in (1, 2, 5)]
        ticks = tuple((float(np.log10(value)), f"{value:,g}") for value in nice)
    return Axis(
        label, (low - room, high + room), percent=control.percent, log=control.log, ticks=ticks
    )


def level_rule(alpha: float) -> Mark:
    return Rule(
        alpha, vertical=False, ink=Ink.MUTED, width=1, dash="dotted", label="α", legend=False
    )


def rate_marks(x: np.ndarray, rates: Rates, label: str, ink: Ink, dash: Dash) -> list[Mark]:
    known = np.isfinite(rates.rate)
    x, low, high = x[known], rates.low[known], rates.high[known]
    return [
        Band(x, low, high, ink=ink, opacity=0.14, label=f"{label}, 95% interval", legend=False),
        Curve(x, rates.rate[known], ink=ink, dash=dash, label=label),
    ]
