"""A detector's null distribution, with its threshold and this batch."""

from dataclasses import replace

import numpy as np

from core.figures.palette import Ink
from core.figures.plot import Axis, Bars, Mark, Plot, Rule
from core.monitoring import DPDDM, MONITORS
from core.monitoring.settings import MAX_BATCH
from core.monitoring.verdict import Verdict, threshold

_BINS = 30


def null_plot(name: str, verdict: Verdict, alpha: float) -> Plot:
    entry, null = MONITORS[name], verdict.null
    is_rate = name == DPDDM
    title = "This batch against Φ, with no shift" if is_rate else f"{entry.label} against shuffles"
    if is_rate and verdict.batch_rows <= MAX_BATCH:
        x, bars = rate_axis(entry.statistic), rate_bars(null, verdict.batch_rows)
    else:
        low, span = null.min(), np.ptp(null) or 0.1
        x = Axis(entry.statistic, (low - 0.3 * span, low + 2 * span), percent=is_rate)
        counts, edges = np.histogram(null, _BINS // 2, (low, low + span))
        bars = _bars(edges, counts)
    bars = replace(bars, label="Rows shuffled" if verdict.shuffled else "No shift")
    # A distant statistic would squeeze the null into one bar, so it is clipped and labelled.
    room = 0.01 * np.ptp(x.range)
    at = float(np.clip(verdict.statistic, x.range[0] + room, x.range[1] - room))
    value = x.describe(float(f"{verdict.statistic:.3g}"))
    beyond = "→" if verdict.statistic > at else "←"
    note = "this batch" if at == verdict.statistic else f"this batch: {value} {beyond}"
    marks = [bars, *threshold_rule(null, alpha), Rule(at, ink=Ink.DEPLOYED, width=3, note=note)]
    return Plot("null", title, x, count_axis(bars), marks, caption=entry.question)


def rate_axis(label: str) -> Axis:
    return Axis(label, (-0.03, 1.03), percent=True)


def count_axis(bars: Bars, least: float = 1.0) -> Axis:
    return Axis("", (0, 1.25 * max(least, bars.length.max(initial=0))), ticks=())


def rate_bars(rates: np.ndarray, m: int, ink: Ink = Ink.TRAINING, label: str = "") -> Bars:
    """A histogram of rates k/m. Each bin spans the same number of possible values of k."""
    step = -(-m // (2 * _BINS))
    edges = (np.arange(0, m + step + 1, step) - 0.5) / m
    return _bars(edges, np.histogram(rates, edges)[0], ink, label)


def threshold_rule(null: np.ndarray, alpha: float) -> list[Mark]:
    """The line at the alarm threshold, or no mark if `null` is too small for p ≤ α."""
    at = threshold(null, alpha)
    rule = Rule(at, ink=Ink.MUTED, dash="dotted", label="Alarm threshold")
    return [rule] if np.isfinite(at) else []


def _bars(edges: np.ndarray, counts: np.ndarray, ink: Ink = Ink.TRAINING, label: str = "") -> Bars:
    centres, filled = (edges[1:] + edges[:-1]) / 2, counts > 0
    width = 0.88 * (edges[1] - edges[0])
    return Bars(centres[filled], counts[filled], width, ink=ink, opacity=0.65, label=label)
