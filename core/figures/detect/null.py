"""A detector's null distribution, with its threshold and this batch."""

import numpy as np

from core.detect.catalog import CATALOG, DPDDM
from core.detect.verdict import Verdict, threshold
from core.figures.palette import Ink
from core.figures.plot import Axis, Bars, Mark, Plot, Rule

_BINS = 30


def null_plot(name: str, verdict: Verdict, alpha: float) -> Plot:
    entry, null = CATALOG[name], verdict.null
    if name == DPDDM:
        title, x = "This batch against calibration Φ", rate_axis(entry.statistic)
        bars = rate_bars(null, verdict.batch_rows)
    else:
        low, span = null.min(), np.ptp(null) or 1.0
        title = f"{entry.label}: this batch against shuffles"
        x = Axis(entry.statistic, (low - 0.1 * span, low + 2 * span))
        counts, edges = np.histogram(null, _BINS // 2, (low, low + span))
        bars = _bars(edges, counts)
    # A batch far out would squeeze the null into one bar, so it stops at the edge and says so.
    edge = x.range[1] - 0.01 * np.ptp(x.range)
    far = name != DPDDM and verdict.statistic > edge
    note = f"this batch: {verdict.statistic:.3g} →" if far else "this batch"
    at = edge if far else max(verdict.statistic, x.range[0])
    marks = [bars, *threshold_rule(null, alpha), Rule(at, ink=Ink.DEPLOYED, width=3, note=note)]
    return Plot("null", title, x, count_axis(bars), marks, caption=entry.question)


def rate_axis(label: str) -> Axis:
    return Axis(label, (-0.03, 1.03), percent=True)


def count_axis(bars: Bars, least: float = 1.0) -> Axis:
    return Axis("", (0, 1.25 * max(least, bars.length.max(initial=0))), ticks=())


def rate_bars(rates: np.ndarray, m: int, ink: Ink = Ink.TRAINING, label: str = "No shift") -> Bars:
    """A histogram of multiples of 1/m, with equally many of them in each bar."""
    step = -(-m // (2 * _BINS))
    edges = (np.arange(0, m + step + 1, step) - 0.5) / m
    return _bars(edges, np.histogram(rates, edges)[0], ink, label)


def threshold_rule(null: np.ndarray, alpha: float) -> list[Mark]:
    """Nothing while there are too few values for any batch to alarm."""
    at = threshold(null, alpha)
    rule = Rule(at, ink=Ink.MUTED, dash="dotted", label="Alarm threshold")
    return [rule] if np.isfinite(at) else []


def _bars(
    edges: np.ndarray, counts: np.ndarray, ink: Ink = Ink.TRAINING, label: str = "No shift"
) -> Bars:
    centres, filled = (edges[1:] + edges[:-1]) / 2, counts > 0
    width = 0.88 * (edges[1] - edges[0])
    return Bars(centres[filled], counts[filled], width, ink=ink, opacity=0.65, label=label)
