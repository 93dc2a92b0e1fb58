"""Alarms counted over fresh batches, with the sliders held still."""

import numpy as np

from core.detect.settings import Experiment
from core.detect.sweeps import Survey, survey
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Mark, Plot, PlotData, Points, Rule, Text
from core.figures.stock import row_axis, row_bar
from core.intervals import alarm_rates
from core.monitoring import DPDDM, LABELS, MONITORS
from core.progress import Job, stage


def tally_panel(
    experiment: Experiment, running: tuple[str, ...], chosen: str, draws: int
) -> Job[Panel]:
    names = [name for name in MONITORS if name in experiment.able([DPDDM, *running, chosen])]
    alpha = experiment.test.alpha

    def panel(found: Survey) -> Panel:
        p_values = {name: found.p_values[name][0] for name in names}
        note = f"The latest batch is on show. With no shift, about α = {alpha:.0%} should alarm."
        return Panel(note, [_p_values(chosen, p_values[chosen], alpha), _shares(p_values, alpha)])

    return panel((yield from stage(survey([experiment], names, draws), show=panel)))


def _p_values(name: str, p: np.ndarray, alpha: float) -> Plot:
    number, size = np.arange(1, len(p) + 1), 7 if len(p) <= 250 else 4
    alarm, quiet = p <= alpha, p > alpha
    marks = [
        Rule(alpha, vertical=False, ink=Ink.MUTED, dash="dotted", label="α"),
        Points(number[quiet], p[quiet], ink=Ink.MUTED, size=size, opacity=0.6, label="Quiet"),
        Points(
            number[alarm], p[alarm], ink=Ink.ALARM, size=size + 2, shape="triangle", label="Alarm"
        ),
    ]
    title = f"{LABELS[name]} alarmed on {alarm.sum():,} of {(alarm | quiet).sum():,} batches"
    x = Axis("batch", (0, 1.02 * max(20, len(p)) + 0.5), whole=True)
    caption = "With no shift, p-values scatter evenly between 0 and 1."
    return Plot("tally-p-values", title, x, Axis("p-value", (-0.05, 1.05)), marks, caption=caption)


def _shares(p_values: dict[str, np.ndarray], alpha: float) -> Plot:
    labels = [LABELS[name] for name in p_values]
    inks = [Ink.INFERENCE if name == DPDDM else Ink.MUTED for name in p_values]
    p = np.array(list(p_values.values()))
    title = "Share of batches with an alarm"
    if len(p) > 1:
        labels = [*labels, f"Any of the {len(p)}"]
        inks = [*inks, Ink.ALARM]
        p = np.vstack([p, p.min(0)])
    rates = alarm_rates(p, alpha)
    marks: list[Mark] = [
        Rule(alpha, ink=Ink.MUTED, width=1, dash="dotted", label="α", legend=False)
    ]
    for row, (rate, ink) in enumerate(zip(rates.rate, inks, strict=True)):
        if np.isfinite(rate):
            marks.append(row_bar(row, rate, ink))
            marks.append(Text(max(rate, alpha) + 0.015, -row, f"{rate:.0%}", size=11, align="left"))
    rows = list(zip(labels, rates.rate, rates.low, rates.high, strict=True))
    return Plot(
        "tally",
        title,
        Axis("", (0, 1.25), percent=True),
        row_axis(labels),
        marks,
        caption="The dotted line is α. Running many tests at once multiplies false alarms.",
        data=PlotData(("detector", "alarm rate", "low", "high"), rows),
    )
