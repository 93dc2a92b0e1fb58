"""The theory as pictures: the regime, Proposition A.7, and the batch size that is needed."""

from collections.abc import Sequence

import numpy as np

from core.detect.settings import Experiment
from core.detect.theory import POWER, Regime, Theory, ladder, theory
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Arrow, Axis, Curve, Dash, Mark, Plot, PlotData, Points, Rule, Text
from core.figures.stock import row_axis, row_bar
from core.monitoring.settings import MAX_BATCH
from core.phrases import with_minus
from core.progress import Job, stage

_MEANINGS = {
    Regime.QUIET: "rivals disagree no more now, so alarms stay rare (Theorem A.4)",
    Regime.DETECTABLE: "rivals disagree more now, so a large batch alarms (Proposition A.8)",
    Regime.BLIND: "rivals disagree no more now, so no batch will show it (Theorem A.9)",
    Regime.ALARMING: "rivals disagree more now, so a large batch alarms all the same",
}
_PLAIN = {
    "TV": "whole change",
    "2η": "unseen",
    "ξ": "seen",
    "ε_q − ε_p": "tested",
    "ξ − 2ε_f − ε": "bound",
    "ε_q": "most now",
    "ε_p": "most before",
    "ε_f": "own error",
}
_NOISE = 0.01
"""A smaller ε_q − ε_p is mostly sampling error."""
_CAVEAT = "Rivals are a finite sample, so maxima are lower bounds."


def theory_panel(experiment: Experiment, reveal: bool) -> Job[Panel]:
    now, m = (yield from stage(theory(experiment), 0, 0.2)), experiment.test.batch_size

    def panel(rungs: Sequence[Theory]) -> Panel:
        plots = [_rivals(now, reveal), _proposition(now, reveal), _sizes(now, rungs)]
        rate = f"Of batches of {m}, {now.alarm_rates[m - 1]:.0%} alarm."
        regime = (
            f"{now.regime}: {_MEANINGS[now.regime]}." if reveal else "Reveal truth for the regime."
        )
        return Panel(f"{regime} {rate}", plots)

    return panel((yield from stage(ladder(experiment), 0.2, 1, show=panel)))


def _rivals(now: Theory, reveal: bool) -> Plot:
    best = int(np.argmax(now.on_q - now.on_p))
    x, y = float(now.on_p[best]), float(now.on_q[best])
    right = max(0.05, 1.35 * now.eps_p)
    top = max(right, 1.25 * now.eps_q)
    diagonal = np.array([0, right])
    marks: list[Mark] = [
        Curve(diagonal, diagonal, ink=Ink.MUTED, width=1, label="No change", legend=False),
        Points(
            now.on_p,
            now.on_q,
            ink=Ink.INFERENCE,
            size=3.5,
            opacity=0.35,
            label="Rivals",
            legend=False,
        ),
        Rule(now.eps_p, ink=Ink.TRAINING, width=1.5, label="Most before"),
        Rule(now.eps_q, vertical=False, ink=Ink.DEPLOYED, width=1.5, label="Most now"),
    ]
    if y > x:
        marks.append(Arrow((x, x), (x, y), width=1.5, label="Rise, ξ"))
    return Plot(
        "theory-rivals",
        now.regime if reveal else "Each rival's disagreement",
        Axis("each rival's disagreement before", (0, right), percent=True),
        Axis("now", (0, top), percent=True),
        marks,
        caption=f"ξ is the largest rise of any one rival. {_CAVEAT}",
    )


def _proposition(now: Theory, reveal: bool) -> Plot:
    """Proposition A.7's terms as bars. 2η is stacked on ξ, to show that they sum to TV."""
    whole = reveal and not np.isnan(now.tv)
    rows: list[tuple[str, float, float, Ink, bool]] = [
        ("TV", 0, now.tv, Ink.TRUTH, whole),
        ("2η", now.xi, 2 * now.eta, Ink.MUTED, whole),
        ("ξ", 0, now.xi, Ink.INFERENCE, True),
        ("ε_q − ε_p", 0, now.margin, Ink.INFERENCE, True),
        ("ξ − 2ε_f − ε", 0, now.floor, Ink.MUTED, True),
        ("ε_q", 0, now.eps_q, Ink.DEPLOYED, True),
        ("ε_p", 0, now.eps_p, Ink.TRAINING, True),
        ("ε_f", 0, now.error_before, Ink.TRAINING, True),
    ]
    rows = [row for row in rows if row[-1]]
    marks: list[Mark] = [Rule(0, ink=Ink.MUTED, width=1)]
    for at, (_, base, length, ink, _) in enumerate(rows):
        marks.append(row_bar(at, length, ink, base))
        text = with_minus(f"{length:.3f}")
        marks.append(Text(base + max(0, length) + 0.02, -at, text, size=11, align="left"))
    return Plot(
        "theory-proposition",
        "How much of the change rivals can show",
        Axis("", (min(-0.15, now.floor - 0.02), 1.35)),
        row_axis(f"{_PLAIN[row[0]]}, {row[0]}" for row in rows),
        marks,
        caption="Proposition A.7: TV − 2η = ξ ≥ ε_q − ε_p ≥ ξ − 2ε_f − ε, up to sampling error, "
        f"where ε = {now.tolerance:.2f} covers "
        "the worst rival. TV is the whole change; 2η is the part that no rival shows.",
        data=PlotData(("quantity", "value"), [(row[0], row[2]) for row in rows]),
    )


def _sizes(now: Theory, rungs: Sequence[Theory]) -> Plot:
    rising = [rung for rung in rungs if rung.needed and rung.margin > _NOISE]
    falling = [rung for rung in rungs if rung.needed and rung.margin < -_NOISE]
    marks = [
        *_bound(rising, [rung.margin for rung in rising], "A.8", Ink.INFERENCE, "solid"),
        *_bound(rising, [rung.floor for rung in rising], "A.8, loose", Ink.INFERENCE, "dotted"),
        *_bound(falling, [-rung.margin for rung in falling], "A.4", Ink.SKY, "dashdot"),
        Points(*_measured(rising + falling), size=6, label="Measured"),
        Rule(now.margin, ink=Ink.DEPLOYED, label="Now", legend=False),
    ]
    if now.margin > 0:
        size = f"m = {now.needed}" if now.needed else f"m > {MAX_BATCH}"
        title = f"To alarm {POWER:.0%} of the time takes {size}"
    else:
        title = f"No batch alarms {POWER:.0%} of the time"
    margins = [rung.margin for rung in (now, *rungs)]
    return Plot(
        "theory-batch-size",
        title,
        Axis(
            "rise in the most disagreement, ε_q − ε_p",
            (min(margins) - 0.04, max(0.2, *margins) + 0.04),
        ),
        Axis("batch size m", (-0.1, 3), log=True),
        marks,
        caption="Right of 0, the batch for 80% power as the harmful shift grows; left, for "
        "alarms below α/5 as the harmless one does. "
        "The bounds go as 1/(ε_q − ε_p)², or loosely as 1/(ξ − 2ε_f − ε)². Their "
        "constants are unknown, so each is raised until it just covers the measurements.",
    )


def _measured(rungs: Sequence[Theory]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([rung.margin for rung in rungs]), np.log10([rung.needed or 1 for rung in rungs])


def _bound(
    rungs: Sequence[Theory], denominators: list[float], label: str, ink: Ink, dash: Dash
) -> list[Mark]:
    """The curve m = c / denominator² for positive denominators, with c just covering every m."""
    (x, measured), meaningful = _measured(rungs), np.array(denominators) > 0
    shape = -2 * np.log10(np.array(denominators)[meaningful])
    if not len(shape):
        return []
    y, order = shape + (measured[meaningful] - shape).max(), np.argsort(x[meaningful])
    return [Curve(x[meaningful][order], y[order], ink=ink, dash=dash, label=label)]
