"""The Estimates tab: three estimates beside the true error, and where D-PDDM misleads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.detect.estimates import on_population
from core.detect.settings import Experiment
from core.detect.study import study
from core.detect.sweeps import Survey, along, slider_values, survey
from core.figures.detect.curves import slider_axis
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Mark, Plot, PlotData, Text
from core.figures.stock import notice, row_axis, row_bar
from core.monitoring import DPDDM
from core.monitoring.harm import is_harmful
from core.progress import Job, stage

_TRIALS = 200
_NOTE = "All three read the points alone, so none can see a shift that only changes the labels."


def estimates_panel(unshifted: Experiment, reveal: bool) -> Job[Panel]:
    world, plots = unshifted.data, []
    sliders = {
        "estimates": (world.harmful.path, "When the points move"),
        "estimates-concept": (f"shift.{world.concept}", "When only the labels change"),
    }
    for place, (name, (path, title)) in enumerate(sliders.items()):
        job = _error_plot(name, title, unshifted, path, reveal)
        plots.append((yield from stage(job, 0.3 * place, 0.3 * (place + 1))))
    if why := unshifted.cannot(DPDDM) or "Needs Reveal truth." * (not reveal):
        return Panel(_NOTE, [*plots, notice("dpddm-limits", "D-PDDM's limits", why)])
    cases = [{f"shift.{path}": value} for path, value in world.cases]
    found = yield from stage(survey(list(map(unshifted.changed, cases)), (DPDDM,), _TRIALS), 0.6, 1)
    before = (yield from stage(study(unshifted), 1, 1)).truth().error
    return Panel(_NOTE, [*plots, _limits_plot(found, world.cases, before)])


def _error_plot(name: str, title: str, unshifted: Experiment, path: str, reveal: bool) -> Job[Plot]:
    x, fitted = np.array(slider_values(unshifted, path)), (yield from study(unshifted))
    rows: list[tuple[float, ...]] = []
    for cell in along(unshifted, path, x.tolist()):
        found = yield from stage(on_population(cell), len(rows) / len(x), (len(rows) + 1) / len(x))
        if found is None:
            return notice(name, title, "A class is missing from training.")
        ours = found.referees
        interval = ours.after, ours.before + ours.low, ours.before + ours.high
        rows.append((*interval, found.atc, found.cbpe, fitted.truth(cell.shift).error))
    table = np.array(rows)[:, : 5 + reveal]
    estimate, low, high, atc, cbpe, *true = table.T
    peers = (
        Curve(x, atc, ink=Ink.PINK, width=1.6, dash="dashdot", label="ATC"),
        Curve(x, cbpe, ink=Ink.SKY, width=1.6, dash="dotted", label="CBPE"),
    )
    marks: list[Mark] = [
        Band(x, low, high, ink=Ink.INFERENCE, opacity=0.14, label="Estimate"),
        *(peers if fitted.world.classes else ()),
        Curve(x, estimate, ink=Ink.INFERENCE, label="Estimate"),
        *(Curve(x, error, ink=Ink.TRUTH, label="True") for error in true),
    ]
    axis, top = slider_axis(unshifted, path), max(0.1, np.nanmax(table))
    header = (axis.label, "estimate", "low", "high", "ATC", "CBPE", *["true error"] * reveal)
    return Plot(
        name,
        title,
        axis,
        Axis("error", (-0.02 * top, 1.05 * top), percent=bool(fitted.world.classes)),
        marks,
        caption="From a large sample without its labels. The band is the estimate's 90% interval.",
        data=PlotData(header, np.column_stack([x, table]).tolist()),
    )


def _limits_plot(found: Survey, cases: Sequence[tuple[str, float]], before: float) -> Plot:
    """D-PDDM's alarm rate in each case. Red marks the cases in which it mostly misleads."""
    marks: list[Mark] = []
    rows = []
    for row, (path, value) in enumerate(cases):
        rate, error = float(found.rates(DPDDM).rate[row]), float(found.errors[row])
        harmful, control = is_harmful(before, error), found.cells[row].control(f"shift.{path}")
        ink = Ink.INFERENCE if harmful == (rate > 0.5) else Ink.ALARM
        words = f"{rate:.0%}; error {error:.0%}: {'harmful' if harmful else 'harmless'}"
        marks.append(replace(row_bar(row, rate, ink), opacity=0.25))
        marks.append(Text(0.02, -row, words, ink=ink, size=11, align="left"))
        rows.append((f"{control.symbol or path.rpartition('.')[2]} = {value:g}", rate, error))
    return Plot(
        "dpddm-limits",
        "D-PDDM's alarms are not harm",
        Axis("alarm rate", (0, 1.04), percent=True),
        row_axis(row[0] for row in rows),
        marks,
        caption=f"On {_TRIALS} batches each. With no shift the error is {before:.1%}.",
        data=PlotData(("shift", "alarm rate", "true error"), rows),
    )
