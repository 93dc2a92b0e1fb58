"""One run as a timeline, with a sentence about what the monitors did."""

from dataclasses import dataclass

import numpy as np

from core.detect.over_time.future import Future
from core.detect.over_time.run import Lifetime, run, true_errors
from core.detect.over_time.service import able
from core.detect.over_time.settings import Policy
from core.detect.settings import Experiment
from core.figures.detect.over_time.drawing import batch_axis
from core.figures.palette import Ink
from core.figures.plot import Curve, Plot, Rule
from core.figures.sequential import (
    MEASURED_ROWS,
    Timeline,
    first_alarm,
    timeline_plot,
    trailing_means,
)
from core.monitoring.sequential import ESTIMATED, SEQUENTIAL
from core.monitoring.sequential.kind import Reading
from core.phrases import listed
from core.progress import Job, Progress, stage

_ROUGH_ROWS, _FINE_ROWS = 8000, 400_000
_QUICK = (Reading.SCORES, Reading.LOSS)


@dataclass(frozen=True, eq=False)
class Played:
    run: Lifetime
    errors: np.ndarray
    """(batches,): the true error."""
    timeline: Plot
    note: str


def played(
    experiment: Experiment, future: Future, policy: Policy, number: int, reveal: bool, hurry: bool
) -> Job[Played]:
    """With `hurry` there is first a rough result: the quick monitors, and no retraining."""
    names = able(experiment)
    if hurry:
        quick = tuple(name for name in names if SEQUENTIAL[name].reads in _QUICK)
        rough = yield from stage(run(experiment, future, Policy(), quick, number), 0, 0)
        errors = yield from stage(true_errors(rough, _ROUGH_ROWS), 0, 0)
        timeline = _timeline(experiment, rough, errors, reveal)
        note = "A first look" + ", before any retraining" * (policy != Policy()) + "…"
        yield Progress("Playing the run", 0, Played(rough, errors, timeline, note))
    found = yield from stage(run(experiment, future, policy, names, number), 0, 0.9)
    errors = yield from stage(true_errors(found, _FINE_ROWS), 0.9, 1)
    return Played(found, errors, _timeline(experiment, found, errors, reveal), _note(found))


def _timeline(experiment: Experiment, found: Lifetime, errors: np.ndarray, reveal: bool) -> Plot:
    future, m = found.future, found.arrivals.batch_size
    t = np.arange(future.batches)
    late = np.r_[np.zeros(future.delay), found.losses][: len(t)]
    measured = trailing_means(late, m * (t >= future.delay), -(-MEASURED_ROWS // m))
    curves = [Curve(t, measured, ink=Ink.MUTED, width=1, label="From late labels")]
    if ESTIMATED in found.evidence:
        curves.append(Curve(t, found.estimates, ink=Ink.INFERENCE, width=1.6, label="Estimated"))
    curves += [Curve(t, errors, ink=Ink.TRUTH, label="True error")] * reveal
    absent = {n: "…" if n in able(experiment) else "does not apply" for n in SEQUENTIAL}
    rates = bool(experiment.data.classes)
    shown = Timeline(
        found.evidence,
        curves,
        batch_axis(len(t)),
        experiment.test.alpha,
        rates,
        absent,
        future.shifted(t),
    )
    arrivals = [
        Rule(since - 0.5, ink=Ink.TRAINING, width=1.5, label="New model")
        for since in found.services
        if since
    ]
    title = "The error" if rates else "The mean squared error"
    return timeline_plot("timeline", f"{title}, and each monitor's evidence", shown, arrivals)


def _note(found: Lifetime) -> str:
    change, batches = found.future.first_change(), found.future.batches
    labels = {name: SEQUENTIAL[name].label for name in found.evidence}
    false = [labels[name] for name, each in found.evidence.items() if (each[:change] >= 1).any()]
    falsely = f"False alarms: {listed(false)}." if false else "No monitor alarms falsely."
    if change == batches:
        return f"Nothing shifts. {falsely}"
    firsts = {
        labels[name]: at
        for name, each in found.evidence.items()
        if labels[name] not in false and (at := first_alarm(each, change)) is not None
    }
    if not firsts:
        return f"{falsely} No {'other ' * bool(false)}monitor notices the shift."
    soonest = min(firsts.values())
    first = listed([label for label, at in firsts.items() if at == soonest], most=3)
    others = " of the others" * bool(false)
    return f"{falsely} First{others} to notice: {first}, at batch {soonest}."
