"""Your data's Over time tab: the sequential monitors, period by period."""

import numpy as np

from core.data.findings import Findings
from core.data.over_time import History, history
from core.data.settings import DataSettings
from core.figures.data.page import TabContent
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve
from core.figures.sequential import (
    MEASURED_ROWS,
    Timeline,
    first_alarm,
    timeline_plot,
    trailing_means,
)
from core.monitoring.sequential import SEQUENTIAL
from core.phrases import short
from core.progress import Job, stage

_TICKS = 7


def over_time_tab(found: Findings, settings: DataSettings, _: bool) -> Job[TabContent]:
    trials = settings.trials
    job = history(
        found.watched,
        found.scored,
        found.harm.truth,
        trials.order,
        found.alpha,
        trials.delay,
        settings.seed,
    )
    past = yield from stage(job)
    known, t = ~np.isnan(past.errors), np.arange(len(past.errors))
    window = min(-(-MEASURED_ROWS // known.shape[1]), 1 + len(t) // 5)
    measured = trailing_means(np.nansum(past.errors, axis=1), known.sum(1), window)
    curves = [Curve(t, measured, ink=Ink.TRUTH, label="From labels", legend=bool(known.any()))]
    if past.estimates is not None:
        curves.append(Curve(t, past.estimates, ink=Ink.INFERENCE, width=1.6, label="Estimated"))
    few = "needs more reference rows" if found.deployment.reference else "needs the reference rows"
    absent = {n: "needs labels" if kind.needs_labels else few for n, kind in SEQUENTIAL.items()}
    shown = Timeline(
        past.evidence, curves, _axis(past), found.alpha, not found.about.as_number, absent
    )
    return TabContent([timeline_plot("data-over-time", _title(past), shown)])


def _axis(past: History) -> Axis:
    count = len(past.periods)
    starts = [t for t in range(count) if not t or past.periods[t] != past.periods[t - 1]]
    ticks: list[tuple[float, str]] = []
    for t in starts:
        if (not ticks or t - ticks[-1][0] >= count / _TICKS) and t < 0.96 * count:
            ticks.append((float(t), short(past.periods[t], 16)))
    label = f"{short(past.axis)}, in batches of {past.errors.shape[1]} rows"
    return Axis(label, (-0.5, count - 0.5), ticks=tuple(ticks))


def _title(past: History) -> str:
    """Only monitors whose promise covers the whole run get a word: the others' alarms add up."""
    said = []
    for name, evidence in past.evidence.items():
        if SEQUENTIAL[name].anytime_valid:
            at = first_alarm(evidence)
            when = (
                "stays quiet" if at is None else f"first alarms in period {short(past.periods[at])}"
            )
            said.append(f"{SEQUENTIAL[name].label} {when}")
    return "; ".join(said)
