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
    rough: bool = False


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
        yield Progress("Playing the run", 0, Played(rough, errors, timeline, rough=True))
    found = yield from stage(run(experiment, future, policy, names, number), 0, 0.9)
    errors = yield from stage(true_errors(found, _FINE_ROWS), 0.9, 1)
    return Played(found, errors, _timeline(experiment, found, errors, reveal))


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
        future.shifted(t) if reveal else None,
    )
    arrivals = [
        Rule(since - 0.5, ink=Ink.TRAINING, width=1.5, label="New model")
        for since in found.services
        if since
    ]
    title = "The error" if rates else "The mean squared error"
    return timeline_plot("timeline", f"{title}, and each monitor's evidence", shown, arrivals)


def story(played: Played, now: int, reveal: bool) -> str:
    """What the monitors have done up to batch `now`. Only `reveal` says which alarms are false."""
    found = played.run
    if played.rough:
        return "A first look, with the quick monitors and no retraining…"
    change = found.future.first_change() if reveal else 0
    firsts = {
        SEQUENTIAL[name].label: at
        for name, evidence in found.evidence.items()
        if (at := first_alarm(evidence[: now + 1])) is not None
    }
    false = [label for label, at in firsts.items() if at < change]
    soonest = min((at for at in firsts.values() if at >= change), default=None)
    first = listed([label for label, at in firsts.items() if at == soonest], most=3)
    if not reveal:
        return f"First to alarm: {first}, at batch {soonest}." if first else "No alarm so far."
    falsely = f"False alarms: {listed(false)}." if false else "No false alarm."
    if now < change:
        return f"Nothing has shifted. {falsely}"
    if not first:
        return f"{falsely} No {'other ' * bool(false)}monitor has noticed the shift."
    return (
        f"{falsely} First{' of the others' * bool(false)} to notice: {first}, at batch {soonest}."
    )
