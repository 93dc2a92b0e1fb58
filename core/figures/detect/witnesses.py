"""Why a test fired: MMD's witness function and the domain classifier, drawn over the data."""

from collections.abc import Callable

import numpy as np

from core.detect.settings import Experiment
from core.detect.study import Study, study
from core.figures.detect.plane import axes, fitted_axes, plane, sized
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, Points, Rule
from core.monitoring.baselines.kernels import witness
from core.monitoring.domain import log_density_ratio
from core.progress import Job, stage
from core.worlds.world import Sample

_OLD_ROWS, _OLD_SHOWN = 500, 150
_SIDES = (("More old", Ink.TRAINING, -1), ("More new", Ink.DEPLOYED, 1))
Field = Callable[[np.ndarray], np.ndarray]


def witness_panel(experiment: Experiment, sample: int) -> Job[Panel]:
    fitted = yield from study(experiment)
    old = fitted.deployment.known.pool[:_OLD_ROWS]
    new = fitted.sampler.batch(experiment.shift, experiment.test.batch_size, sample).x
    log_ratio = yield from stage(log_density_ratio(old, new, experiment.seed))
    # Judged on fresh points, since it could learn this batch by heart.
    unseen = (fitted.sampler.population(s).x for s in (fitted.world.no_shift, experiment.shift))
    right = np.mean(
        [(sign * log_ratio(x) > 0).mean() for x, sign in zip(unseen, (-1, 1), strict=True)]
    )
    plots = [
        _field_plot(
            "witness",
            "MMD's witness",
            "Where the batch is denser than the reference, and where thinner. MMD is its size.",
            fitted,
            witness(old, new),
            0.25,
            (old, new),
        ),
        _field_plot(
            "domain-classifier",
            f"A domain classifier tells {right:.0%} of fresh points apart",
            "It learned to tell this batch from the reference. A guess gets 50%.",
            fitted,
            lambda x: np.tanh(log_ratio(x) / 2),
            1.0,
            (old, new),
        ),
    ]
    return Panel(
        "A two-sample test fires where one set of points outnumbers the other, harm or no harm.",
        plots,
    )


def _field_plot(
    name: str,
    title: str,
    caption: str,
    fitted: Study,
    field: Field,
    least: float,
    rows: tuple[np.ndarray, np.ndarray],
) -> Plot:
    """`least` is the smallest full scale, so that mere noise stays pale."""
    world, (x, y), shown = fitted.world, axes(fitted.world), (rows[0][:_OLD_SHOWN], rows[1])
    if world.classes:
        x, y = fitted_axes(world, *(Sample(points, np.zeros(len(points))) for points in shown))
    marks: list[Mark] = []
    if world.columns == 1:
        grid = np.linspace(*x.range, 120)
        values = field(grid[:, None])
        top = 1.25 * max(least, np.abs(values).max())
        y = Axis("more old ↔ new", (-top, top))
        marks = [
            Rule(0, vertical=False, ink=Ink.MUTED, width=1),
            Curve(grid, values, ink=Ink.INFERENCE, label="New against old", legend=False),
        ]
        for points, (label, ink, sign) in zip(shown, _SIDES, strict=True):
            rug = np.full(len(points), 0.9 * sign * top)
            marks.append(
                Points(points[:, 0], rug, ink=ink, size=4, opacity=0.6, label=label[5:].title())
            )
    elif world.columns == 2:
        flat = plane(fitted.sampler, world.no_shift)
        values = flat.spread(field(flat.probes)[:, None])[0]
        top = max(least, np.abs(values).max())
        marks = [flat.image(sign * values, top, ink, 0.5, label) for label, ink, sign in _SIDES]
        for points, (_, ink, sign) in zip(shown, _SIDES, strict=True):
            marks.append(Points(*points.T, ink=ink, size=3.5 + (sign > 0), opacity=0.9))
    else:
        caption += " A point's size is its value."
        for points, (label, ink, sign) in zip(shown, _SIDES, strict=True):
            strength = np.maximum(sign * field(points), 0) / least
            marks += sized(world.across(points), world.up(points), strength.clip(max=1), ink, label)
    return Plot(name, title, x, y, marks, caption=caption)
