"""A remedy's new boundary, and the true error after each remedy."""

from dataclasses import replace

import numpy as np

from core.detect.remedies import Outcome, deployed_points, remedy
from core.detect.settings import Experiment, RemedyChoice
from core.detect.study import Study, study
from core.figures.detect.plane import axes, cloud, coordinates, plane, true_boundary
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, PlotData, Rule, Text
from core.figures.stock import row_axis, row_bar
from core.monitoring.harm import HARMFUL_RISE
from core.progress import Job, Progress, stage
from core.remedies import REMEDIES
from core.settings import labels
from core.worlds.world import Shift

_SHOWN = 250


def remedy_panel(experiment: Experiment, choice: RemedyChoice, reveal: bool) -> Job[Panel]:
    """The chosen remedy's boundary and, with `reveal`, the true error after each remedy."""
    fitted, shift = (yield from study(experiment)), experiment.shift
    chosen = yield from stage(remedy(experiment, choice.kind, choice.labels), 0, 0.25)
    picture = _boundaries(fitted, shift, chosen, REMEDIES[choice.kind].label, reveal)
    note = _sentence(fitted, shift, chosen, reveal)
    if not reveal:
        return Panel(note, [picture])
    errors = {choice.kind: chosen.error}
    for kind in REMEDIES:
        if kind not in errors:
            panel = Panel(note, [picture, _errors(fitted, shift, errors, choice.kind)])
            yield Progress("Trying the other remedies", done := len(errors) / len(REMEDIES), panel)
            outcome = yield from stage(remedy(experiment, kind, choice.labels), done, done)
            errors[kind] = outcome.error
    return Panel(note, [picture, _errors(fitted, shift, errors, choice.kind)])


def _sentence(fitted: Study, shift: Shift, outcome: Outcome, reveal: bool) -> str:
    before, after, bought = fitted.truth(shift).error, outcome.error, outcome.labelled
    wrong = np.sum(fitted.model.predict(bought.x) != bought.y) if len(bought.y) else 0
    seen = f"The classifier was wrong on {wrong} of the {len(bought.y)} new labels. "
    seen = seen if len(bought.y) else "No labels were bought. "
    if not reveal:
        return f"{seen}Reveal truth to see whether the remedy helps."
    gain = before - after
    effect = (
        "helps"
        if gain >= HARMFUL_RISE
        else "makes things worse"
        if gain <= -HARMFUL_RISE
        else "changes little"
    )
    return f"{seen}This remedy {effect}: the true error goes from {before:.1%} to {after:.1%}."


def _boundaries(fitted: Study, shift: Shift, outcome: Outcome, title: str, reveal: bool) -> Plot:
    world, sampler = fitted.world, fitted.sampler
    grid, points = plane(sampler, shift), deployed_points(sampler, shift)[:_SHOWN]
    old, new = (grid.zero_lines(grid.logits(f)[None]) for f in (fitted.model, outcome.model))
    faint = cloud(world, points, Ink.DEPLOYED, "Deployed", 4, opacity=0.35, labelled=reveal)
    marks = [
        *(replace(mark, legend=not len(outcome.labelled.y)) for mark in faint),
        Curve(old[0], old[1], ink=Ink.MUTED, dash="dotted", label="Before"),
        Curve(new[0], new[1], width=2.4, label="After"),
        *([true_boundary(world, shift)] if reveal else []),
    ]
    if len(outcome.labelled.y):
        marks += cloud(world, outcome.labelled, Ink.DEPLOYED, "Labelled", 7)
    x, y = (
        Axis(axis.label, (float(values.min()) - 0.5, float(values.max()) + 0.5))
        for axis, values in zip(axes(world), coordinates(world, points.x), strict=True)
    )
    caption = "The classifier's boundary among the deployed points, before and after."
    return Plot(
        "remedy-boundary", title, x, y, marks, caption=caption, equal_scales=world.equal_scales
    )


def _errors(fitted: Study, shift: Shift, errors: dict[str, float], chosen: str) -> Plot:
    names = {"": "No remedy", **labels(REMEDIES)}
    errors = {"": fitted.truth(shift).error, **errors}
    top = max(0.1, *errors.values())
    marks: list[Mark] = []
    for row, kind in enumerate(names):
        if kind in errors:
            ink = Ink.INFERENCE if kind == chosen else Ink.MUTED if kind else Ink.DEPLOYED
            error = errors[kind]
            marks.append(row_bar(row, error, ink))
            marks.append(
                Text(error + 0.03 * top, -row, f"{error:.1%}", bold=kind == chosen, align="left")
            )
    usual = fitted.truth().error
    return Plot(
        "remedy-errors",
        "True error after each remedy",
        Axis("", (0, 1.7 * max(top, usual)), percent=True),
        row_axis(names.values()),
        [Rule(usual, ink=Ink.TRAINING, width=1, dash="dotted", label="Before the shift"), *marks],
        data=PlotData(
            ("remedy", "true error"), [(names[k], errors[k]) for k in names if k in errors]
        ),
    )
