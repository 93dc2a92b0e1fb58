"""Many runs at once: each monitor's delay against its false alarms, and when it first alarms."""

import numpy as np

from core.detect.over_time.future import Future
from core.detect.over_time.futures import OWN, THRESHOLDS, Futures, futures
from core.detect.over_time.service import able
from core.detect.settings import Experiment
from core.figures.detect.over_time.drawing import batch_axis
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Dash, Mark, Plot, PlotData, Points, Rule, Shape
from core.figures.stock import notice
from core.monitoring.sequential import SEQUENTIAL
from core.progress import Job, stage

_LOOKS: tuple[tuple[Ink, Dash, Shape], ...] = (
    (Ink.MUTED, "solid", "cross"),
    (Ink.SKY, "solid", "square"),
    (Ink.INFERENCE, "solid", "circle"),
    (Ink.PINK, "dashdot", "diamond"),
    (Ink.TRAINING, "dashdot", "triangle"),
    (Ink.OLIVE, "dashed", "ring"),
    (Ink.BROWN, "dotted", "square"),
    (Ink.SHIFT, "dotted", "diamond"),
    (Ink.TEXT, "dotted", "triangle"),
)
_STYLES = dict(zip(SEQUENTIAL, _LOOKS, strict=True))
_PEER = "columns"
_TRADE_OFF = "delay-against-false-alarms", "Delay against false alarms"
_NONE = -3.3
"""Where a rate of zero stands on the logarithmic axis: left of one run in a thousand."""


def futures_panel(experiment: Experiment, future: Future, runs: int) -> Job[Panel]:
    def panel(found: Futures) -> Panel:
        alpha = experiment.test.alpha
        count = f"{found.runs} of {runs}" if found.runs < runs else str(runs)
        note = f"{count} futures, never retrained. {_finding(found, alpha)}"
        return Panel(note, [_trade_off(found, alpha), _first_alarms(found, alpha)])

    return panel(
        (yield from stage(futures(experiment, future, able(experiment), runs), show=panel))
    )


def _finding(found: Futures, alpha: float) -> str:
    performances = {name: found.performance(name) for name in found.first_alarms}
    if found.change == found.batches:
        rates = {name: each.false_alarms[OWN] for name, each in performances.items()}
        valid = max(rate for name, rate in rates.items() if SEQUENTIAL[name].anytime_valid)
        return (
            f"With no shift, the repeated test alarms in {rates['naive']:.0%} of them, "
            f"and the anytime-valid monitors in {f'at most {valid:.0%}' if valid else 'none'}."
        )
    if not found.change:
        return "The shift is there from the start, so false alarms cannot be counted."
    delays = {
        name: each.delays[each.false_alarms <= alpha].min(initial=np.inf)
        for name, each in performances.items()
    }
    best = min(delays, key=delays.__getitem__)
    if np.isinf(delays[best]):
        return f"At {alpha:.0%} false alarms, no monitor finds this shift in half of them."
    peer = "misses it" if np.isinf(delays[_PEER]) else f"needs {delays[_PEER]:g}"
    return (
        f"At {alpha:.0%} false alarms, {SEQUENTIAL[best].label} is quickest, in "
        f"{delays[best]:g} batch{'es' * bool(delays[best] != 1)}"
        + ("." if best == _PEER else f"; river's test on the column means {peer}.")
    )


def _trade_off(found: Futures, alpha: float) -> Plot:
    if not 0 < found.change < found.batches:
        return notice(*_TRADE_OFF, "It needs a shift, and some batches before it.")
    marks: list[Mark] = [Rule(np.log10(alpha), ink=Ink.MUTED, width=1, dash="dotted", note="α")]
    rows = []
    for name in found.first_alarms:
        (ink, dash, shape), label = _STYLES[name], SEQUENTIAL[name].label
        each = found.performance(name)
        x = np.log10(np.maximum(each.false_alarms, 10**_NONE))
        y = np.log10(np.where(np.isfinite(each.delays), each.delays, np.nan))
        # Past its last false alarm a stricter threshold only adds delay.
        kept = slice(max(OWN, int(np.count_nonzero(each.false_alarms))) + 1)
        marks.append(Curve(x[kept], y[kept], ink=ink, dash=dash, width=1.5, label=label))
        own = [OWN] if np.isfinite(y[OWN]) else []
        marks.append(Points(x[own], y[own], ink=ink, shape=shape, size=9, label=label))
        columns = THRESHOLDS, each.false_alarms, each.detections, 10**y
        rows += [[label, *row] for row in np.column_stack(columns).tolist()]
    longest = found.batches - found.change
    rates = ((_NONE, "none"), (-2.0, "1%"), (-1.0, "10%"), (0.0, "100%"))
    delays = tuple((float(np.log10(n)), str(n)) for n in (1, 3, 10, 30, 100, 300))
    return Plot(
        *_TRADE_OFF,
        Axis("runs with a false alarm", (_NONE - 0.1, 0.1), percent=True, log=True, ticks=rates),
        Axis("median delay", (-0.08, np.log10(longest) + 0.08), log=True, ticks=delays),
        marks,
        caption="A line tries each threshold; its mark is the monitor's own. Lower is better.",
        data=PlotData(("monitor", "threshold", "false alarms", "detections", "median delay"), rows),
    )


def _first_alarms(found: Futures, alpha: float) -> Plot:
    t = np.arange(found.batches)
    marks: list[Mark] = [
        Rule(alpha, vertical=False, ink=Ink.MUTED, width=1, dash="dotted", note="α")
    ]
    for name, firsts in found.first_alarms.items():
        (ink, dash, _), label = _STYLES[name], SEQUENTIAL[name].label
        shares = np.searchsorted(np.sort(firsts[:, OWN]), t, side="right") / found.runs
        marks.append(Curve(t, shares, ink=ink, dash=dash, width=1.6, label=label))
    if found.change < found.batches:
        marks.append(Rule(found.change - 0.5, ink=Ink.DEPLOYED, width=1.2, note="shift"))
    return Plot(
        "first-alarms",
        "Runs that have alarmed so far",
        batch_axis(found.batches),
        Axis("share of runs", (-0.02, 1.03), percent=True),
        marks,
        caption="Each monitor at its own threshold.",
    )
