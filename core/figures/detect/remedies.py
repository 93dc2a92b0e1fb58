"""A remedy's new boundary and its errors, beside an oracle's; and all remedies ranked."""

from dataclasses import replace

import numpy as np

from core.detect.remedies import Outcome, cannot, deployed_points, oracle, remedy
from core.detect.settings import Experiment, RemedyChoice
from core.detect.study import Study, Truth, study
from core.figures.detect.images import image_grid
from core.figures.detect.plane import (
    CLASS_LOOKS,
    cloud,
    coordinates,
    fitted_axes,
    model_line,
    sized,
    true_boundary,
)
from core.figures.detect.view import Panel
from core.figures.detect.workings import working_plot
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, PlotData, Rule, Text
from core.figures.stock import notice, row_axis, row_bar
from core.progress import Job, Progress, stage
from core.remedies import REMEDIES
from core.remedies.remedy import Stages, Weights
from core.worlds.world import Shift

_SHOWN, _WEIGHED = 80, 200
_Row = tuple[str, Truth, Ink]


def remedy_panel(experiment: Experiment, choice: RemedyChoice, reveal: bool) -> Job[Panel]:
    label, names = (
        REMEDIES[choice.kind].label,
        ("remedy-boundary", "remedy-working", "remedy-errors"),
    )
    if why := cannot(experiment, choice.kind):
        return Panel(f"{label} does not apply here.", [notice(names[0], label, why)])
    fitted, shift = (yield from study(experiment)), experiment.shift
    chosen = yield from stage(remedy(experiment, choice), 0, 0.6)
    plots = [_picture(fitted, shift, chosen, label, reveal)]
    plots.append((yield from stage(working_plot(experiment, choice, chosen, reveal), 0.6, 0.8)))
    if reveal:
        best = yield from stage(oracle(experiment), 0.8, 1)
        rows = [
            ("Before", fitted.truth(shift), Ink.DEPLOYED),
            ("After", chosen.truth, Ink.INFERENCE),
            ("Oracle", best.truth, Ink.TRUTH),
        ]
        plots.append(_errors(names[2], "True error", rows, fitted.truth()))
    return Panel(_sentence(fitted, shift, chosen, reveal), plots)


def ranking_panel(experiment: Experiment, choice: RemedyChoice, reveal: bool) -> Job[Panel]:
    names, titles = (
        ("remedies-unlabelled", "remedies-labelled"),
        ("Without new labels", "With new labels"),
    )
    if not reveal:
        hidden = [notice(*each, "Needs Reveal truth.") for each in zip(names, titles, strict=True)]
        return Panel("Only the true labels can say which remedy helps.", hidden)
    fitted = yield from study(experiment)
    before: _Row = ("No remedy", fitted.truth(experiment.shift), Ink.DEPLOYED)
    groups: tuple[list[_Row], list[_Row]] = ([before], [before])
    kinds = [kind for kind in REMEDIES if not cannot(experiment, kind)]

    def panel() -> Panel:
        top = max(truth.error for rows in groups for _, truth, _ in rows)
        plots = [
            _errors(*each, fitted.truth(), top) for each in zip(names, titles, groups, strict=True)
        ]
        return Panel(
            f"The true error after each remedy. New labels are {choice.labels} bought ones.", plots
        )

    for done, kind in enumerate(kinds):
        yield Progress("Trying the remedies", share := done / len(kinds), panel())
        found = yield from stage(remedy(experiment, choice.changed({"kind": kind})), share, share)
        groups[REMEDIES[kind].reads == "labels"].append(
            (REMEDIES[kind].label, found.truth, Ink.INFERENCE)
        )
    groups[1].append(("Oracle", (yield from stage(oracle(experiment), 1, 1)).truth, Ink.TRUTH))
    return panel()


def _sentence(fitted: Study, shift: Shift, outcome: Outcome, reveal: bool) -> str:
    before, after, bought = fitted.truth(shift), outcome.truth, len(outcome.labelled.y)
    seen = f"{bought} labels were bought." if bought else "No labels were bought."
    if not reveal:
        return f"{seen} Reveal truth to see whether the remedy helps."
    effect = "makes things worse" if after.is_worse_than(before) else "changes little"
    effect = "helps" if before.is_worse_than(after) else effect
    return f"{seen} This remedy {effect}: the true error goes from {before.text} to {after.text}."


def _picture(fitted: Study, shift: Shift, outcome: Outcome, title: str, reveal: bool) -> Plot:
    world, sampler, working = fitted.world, fitted.sampler, outcome.working
    points, caption = deployed_points(sampler, shift)[:_SHOWN], "The model before and after."
    if world.image_side:
        said = outcome.model.predict(points.x)
        return image_grid(
            "remedy-boundary", title, "As read afterwards.", world, points, said, reveal
        )
    marks = _unlisted(
        cloud(world, points, Ink.DEPLOYED, "Deployed", 4.5, opacity=0.45, labelled=reveal)
    )
    framed = [points]
    if isinstance(working, Weights):
        marks, caption = (
            _weighed(fitted, working) + marks,
            f"{caption} A training point's area is its weight.",
        )
        framed.append(sampler.training()[:_WEIGHED])
    if isinstance(working, Stages) and len(working.models) > 1:
        x, y = np.hstack([model_line(sampler, shift, model) for model in working.models[:-1]])
        marks.append(
            Curve(x, y, ink=Ink.INFERENCE, width=1, opacity=0.4, label="Steps", legend=False)
        )
    old, new = (model_line(sampler, shift, model) for model in (fitted.model, outcome.model))
    marks += _unlisted([true_boundary(world, shift)]) * reveal
    marks.append(Curve(old[0], old[1], ink=Ink.MUTED, dash="dotted", label="Before"))
    marks.append(Curve(new[0], new[1], width=2.4, label="After"))
    if len(outcome.labelled.y):
        marks += cloud(world, outcome.labelled, Ink.DEPLOYED, "Bought", 8)
    return Plot("remedy-boundary", title, *fitted_axes(world, *framed), marks, caption=caption)


def _unlisted(marks: list[Mark]) -> list[Mark]:
    """The main picture's legend names them already, and this one has little room."""
    return [replace(mark, legend=False) for mark in marks]


def _weighed(fitted: Study, working: Weights) -> list[Mark]:
    """Some training points, and always the heaviest, with their weights as their areas."""
    world, weights = fitted.world, working.weights
    rows = np.union1d(np.arange(min(_WEIGHED, len(weights))), np.argsort(weights)[-20:])
    points, strength = fitted.sampler.training()[rows], weights[rows] / max(weights.max(), 12)
    (x, y), looks = coordinates(world, points), range(min(world.classes, len(CLASS_LOOKS)))
    sides = [(look, points.y == look) for look in looks] or [(-1, np.ones(len(x), bool))]
    return [
        m
        for look, at in sides
        for m in sized(x[at], y[at], strength[at], Ink.TRAINING, "Weight", look)
    ]


def _errors(name: str, title: str, rows: list[_Row], usual: Truth, top: float = 0.0) -> Plot:
    top = max(0.05, top, usual.error, *(truth.error for _, truth, _ in rows))
    marks: list[Mark] = [
        Rule(usual.error, ink=Ink.TRAINING, width=1, dash="dotted", label="No shift")
    ]
    for row, (_, truth, ink) in enumerate(rows):
        marks.append(row_bar(row, truth.error, ink))
        marks.append(Text(truth.error + 0.04 * top, -row, truth.text, size=11.5, align="left"))
    return Plot(
        name,
        title,
        Axis("", (0, 1.6 * top), ticks=()),
        row_axis(row[0] for row in rows),
        marks,
        caption="The oracle is the same classifier, trained on deployed points with their labels.",
        data=PlotData(("remedy", "true error"), [(label, truth.error) for label, truth, _ in rows]),
    )
