"""How a remedy works: one picture for each kind of working that it can show."""

from dataclasses import replace

import numpy as np

from core.detect.remedies import Outcome, deployed_points, remedy, stages
from core.detect.settings import Experiment, RemedyChoice
from core.detect.study import Study, study, truth
from core.figures.detect.plane import axes, fitted_axes
from core.figures.palette import Ink
from core.figures.plot import Axis, Bars, Curve, Image, Mark, Plot, PlotData, Points, Text
from core.figures.stock import notice, row_axis
from core.progress import Job, stage
from core.remedies.remedy import Alignment, GroupWeights, Shares, Stages, Weights
from core.worlds.world import Sample, Shift

NAME = "remedy-working"
_SHOWN = 250
_BLIND = "Needs Reveal truth."


def working_plot(
    experiment: Experiment, choice: RemedyChoice, outcome: Outcome, reveal: bool
) -> Job[Plot]:
    fitted, shift = (yield from study(experiment)), experiment.shift
    match working := outcome.working:
        case GroupWeights():
            return _groups(fitted, shift, outcome) if reveal else notice(NAME, "Each group", _BLIND)
        case Weights():
            return _weights(fitted, shift, working, reveal)
        case Shares():
            return _shares(fitted, shift, working, reveal)
        case Alignment():
            return _alignment(fitted, shift, working)
        case Stages():
            return (
                _stages(fitted, shift, working) if reveal else notice(NAME, "Step by step", _BLIND)
            )
    if not reveal:
        return notice(NAME, "What labels buy", _BLIND)
    counts, errors = sorted({max(5, choice.labels // part) for part in (4, 2, 1)}), []
    for count in counts:
        errors.append(
            (yield from stage(remedy(experiment, choice.changed({"labels": count})))).truth.error
        )
    lines = {"After": [fitted.truth(shift).error, *errors]}
    return _error_lines(fitted, "What labels buy", "labels bought", [0, *counts], lines)


def _weights(fitted: Study, shift: Shift, working: Weights, reveal: bool) -> Plot:
    world, x = fitted.world, fitted.sampler.training().x
    rows = np.union1d(np.arange(min(_SHOWN, len(x))), np.argsort(working.weights)[-20:])
    at, series = world.across(x[rows]), [("Weight", Ink.TRAINING, working.weights)]
    if reveal and world.has_density:
        series.insert(0, ("True ratio", Ink.TRUTH, np.exp(world.log_ratio(x, shift).clip(-50, 50))))
    marks = [
        Points(
            at,
            np.log10(values[rows]).clip(-3, 3),
            ink=ink,
            size=5 - 2 * place,
            opacity=0.7,
            label=label,
        )
        for place, (label, ink, values) in enumerate(series)
    ]
    return Plot(
        NAME,
        f"{len(x):,} points count as {working.effective_size:,.0f}",
        Axis(axes(world)[0].label, (at.min() - 0.2, at.max() + 0.2)),
        Axis("q / p", (-3.2, 3.2), log=True),
        marks,
        caption="The density ratio at the training points, and their effective sample size. "
        "Weights are scaled to a mean of 1.",
    )


def _shares(fitted: Study, shift: Shift, working: Shares, reveal: bool) -> Plot:
    names, count = fitted.world.class_names, fitted.world.classes
    most = int((working.after - working.before).argmax())
    true = (fitted.sampler.population(shift).y == most).mean()
    marks: list[Mark] = [
        Image(
            working.confusion[::-1],
            (-0.5, count - 0.5),
            (0.5 - count, 0.5),
            ink=Ink.TRAINING,
            opacity=0.55,
            smooth=False,
        )
    ]
    if count <= 3:
        marks += [
            Text(said, -own, f"{share:.0%}")
            for (own, said), share in np.ndenumerate(working.confusion)
        ]
    rows = np.column_stack([working.before, working.after, working.confusion]).tolist()
    header = (
        "class",
        "share in training",
        "estimated share",
        *(f"predicted {name}" for name in names),
    )
    return Plot(
        NAME,
        f"Class {names[most]}: {working.before[most]:.0%} → {working.after[most]:.0%}"
        + f" (truly {true:.0%})" * reveal,
        Axis("predicted class", (-0.5, count - 0.5), ticks=tuple(enumerate(names))),
        replace(row_axis(names), label="true class"),
        marks,
        caption="The confusion matrix on held-out points says how each class shows up in the "
        "predictions, so the new predictions give the new shares.",
        data=PlotData(header, [(name, *row) for name, row in zip(names, rows, strict=True)]),
    )


def _alignment(fitted: Study, shift: Shift, working: Alignment) -> Plot:
    world, new = fitted.world, deployed_points(fitted.sampler, shift).x[:_SHOWN]
    clouds = (
        ("Training", Ink.TRAINING, fitted.sampler.training().x[:_SHOWN]),
        ("Deployed", Ink.DEPLOYED, new),
        ("Aligned", Ink.INFERENCE, working.move(new)),
    )
    seen = (Sample(rows, np.zeros(len(rows))) for *_, rows in clouds)
    (x, y), marks = fitted_axes(world, *seen), []
    for row, (label, ink, rows) in enumerate(clouds):
        up = world.up(rows) if world.classes else np.full(len(rows), -row)
        marks.append(Points(world.across(rows), up, ink=ink, size=3.5, opacity=0.55, label=label))
    return Plot(
        NAME,
        "The points are moved back",
        x,
        y if world.classes else Axis("", (-2.6, 0.6), ticks=()),
        marks,
        caption="The deployed points get the training points' mean and covariance.",
    )


def _stages(fitted: Study, shift: Shift, working: Stages) -> Plot:
    path, start = stages(fitted.world, shift, len(working.models)), fitted.truth().error
    adapted = (
        truth(fitted.sampler, *pair).error for pair in zip(working.models, path, strict=True)
    )
    lines = {"Before": [start, *(fitted.truth(s).error for s in path)], "After": [start, *adapted]}
    return _error_lines(
        fitted, "Step by step", "step of the shift", list(range(len(path) + 1)), lines
    )


def _error_lines(
    fitted: Study, title: str, across: str, x: list[int], lines: dict[str, list[float]]
) -> Plot:
    marks: list[Mark] = []
    for label, errors in lines.items():
        ink = Ink.INFERENCE if label == "After" else Ink.DEPLOYED
        marks.append(
            Curve(np.array(x), np.array(errors), ink=ink, label=label, legend=len(lines) > 1)
        )
        marks.append(
            Points(np.array(x), np.array(errors), ink=ink, size=5, label=label, legend=False)
        )
    top = 1.1 * max(0.05, *map(max, lines.values()))
    return Plot(
        NAME,
        title,
        Axis(across, (-0.04 * x[-1], 1.04 * x[-1]), whole=True),
        Axis("true error", (-0.03 * top, top), percent=bool(fitted.world.classes)),
        marks,
        data=PlotData((across, *lines), list(zip(x, *lines.values(), strict=True))),
    )


def _groups(fitted: Study, shift: Shift, outcome: Outcome) -> Plot:
    names = fitted.world.group_names or fitted.world.class_names
    before, after = (np.array(each.by_group) for each in (fitted.truth(shift), outcome.truth))
    rows = -np.arange(len(names), dtype=float)
    marks = [
        Bars(rows + 0.2, before, 0.36, horizontal=True, ink=Ink.DEPLOYED, label="Before"),
        Bars(rows - 0.2, after, 0.36, horizontal=True, ink=Ink.INFERENCE, label="After"),
    ]
    return Plot(
        NAME,
        f"Worst group: {np.nanmax(before):.0%} → {np.nanmax(after):.0%}",
        Axis("true error", (0, 1.05 * max(0.1, np.nanmax([before, after]))), percent=True),
        row_axis(names),
        marks,
        caption="In a world with no groups of its own, the classes are the groups.",
        data=PlotData(("group", "before", "after"), list(zip(names, before, after, strict=True))),
    )
