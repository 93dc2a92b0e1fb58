"""Alarm rates against a slider."""

import numpy as np

from core.detect.settings import Experiment, Sweep
from core.detect.sweeps import Survey, along, slider_values, survey
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Dash, Mark, Plot, PlotData, Rule
from core.intervals import Rates
from core.monitoring import DPDDM, LABELS
from core.progress import Job, stage

STYLES: dict[str, tuple[Ink, Dash]] = {
    DPDDM: (Ink.INFERENCE, "solid"),
    "mmd": (Ink.MUTED, "solid"),
    "deep-mmd": (Ink.MUTED, "dashdot"),
    "h-divergence": (Ink.PINK, "solid"),
    "kl": (Ink.SKY, "solid"),
    "js": (Ink.SKY, "dashdot"),
    "bbsd": (Ink.BROWN, "dotted"),
    "mahalanobis": (Ink.OLIVE, "dashdot"),
    "ks": (Ink.PINK, "dotted"),
}
RATE = Axis("alarm rate", (-0.03, 1.05), percent=True)
_SIDE = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.5, 6.0)
ZETAS = (*(-zeta for zeta in reversed(_SIDE)), 0.0, *_SIDE)
GAPS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0)
_TRIALS = 100


def alarms_panel(unshifted: Experiment, reveal: bool) -> Job[Panel]:
    """D-PDDM and MMD over ζ and over Δ, each with no other shift."""
    cells = along(unshifted, "shift.zeta", ZETAS) + along(unshifted, "shift.gap", GAPS)
    parts = (
        ("zeta", "Sliding away: alarms should rise", slice(len(ZETAS))),
        ("gap", "Harmless gap: alarms should not", slice(len(ZETAS), None)),
    )

    def panel(found: Survey) -> Panel:
        plots = [
            rate_plot(f"alarms-over-{name}", title, found[part], f"shift.{name}", reveal)
            for name, title, part in parts
        ]
        return Panel("", plots)

    return panel((yield from stage(survey(cells, (DPDDM, "mmd"), _TRIALS), show=panel)))


def sweep_panel(experiment: Experiment, sweep: Sweep, reveal: bool) -> Job[Panel]:
    cells = along(experiment, sweep.path, slider_values(sweep.path))
    title = f"Alarm rate over “{Experiment.control(sweep.path).label}”"

    def panel(found: Survey) -> Panel:
        plot = rate_plot("sweep", title, found, sweep.path, reveal)
        return Panel(f"{plot.caption} The other sliders stay where they are.", [plot])

    return panel((yield from stage(survey(cells, sweep.compared, sweep.trials), show=panel)))


def rate_plot(name: str, title: str, found: Survey, path: str, reveal: bool) -> Plot:
    values = np.array([cell.get(path) for cell in found.cells])
    axis = slider_axis(path)
    x = np.log10(values) if axis.log else values
    marks = [] if path == "test.alpha" else [level_rule(found.cells[0].test.alpha)]
    rows: list[tuple[object, ...]] = []
    for detector in found.p_values:
        rates = found.rates(detector)
        marks += rate_marks(x, rates, LABELS[detector], *STYLES[detector])
        columns = [values, rates.rate, rates.low, rates.high, *([found.errors] if reveal else [])]
        rows += [(LABELS[detector], *row) for row in np.column_stack(columns).tolist()]
    if reveal:
        marks.append(Curve(x, found.errors, ink=Ink.TRUTH, label="True error"))
    trials = next(iter(found.p_values.values())).shape[1]
    caption = f"Each point counts alarms on {trials:,} fresh batches. Bands are 95% intervals."
    header = ("detector", axis.label, "alarm rate", "low", "high", *["true error"] * reveal)
    return Plot(name, title, axis, RATE, marks, caption=caption, data=PlotData(header, rows))


def slider_axis(path: str) -> Axis:
    control = Experiment.control(path)
    ends = np.array([control.low, control.high], float)
    low, high = np.log10(ends) if control.log else ends
    label = "gap Δ" if path == "shift.gap" else control.symbol or control.label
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
