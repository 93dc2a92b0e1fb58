"""The Uncertainty tab: the reliability diagram, and conformal sets along a shift."""

from dataclasses import replace

import numpy as np

from core.detect.settings import Experiment
from core.detect.study import Study, study
from core.detect.sweeps import along
from core.detect.uncertainty import Sets, conformal_sets
from core.estimation.conformal import reliability
from core.figures.detect.curves import slider_axis
from core.figures.detect.plane import model_line
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Dash, Mark, Plot, PlotData, Points, Rule, Shape
from core.figures.stock import notice
from core.progress import Job, stage
from core.worlds.world import Shift

_KINDS: tuple[tuple[str, Ink, Dash], ...] = (
    ("Plain", Ink.DEPLOYED, "solid"),
    ("Weighted", Ink.INFERENCE, "dashdot"),
)
_SIDES: tuple[tuple[str, Ink, Shape], ...] = (
    ("Training", Ink.TRAINING, "circle"),
    ("Deployed", Ink.DEPLOYED, "diamond"),
)
NAMES = "reliability", "coverage", "set-size"


def uncertainty_panel(experiment: Experiment, level: float, reveal: bool) -> Job[Panel]:
    if not reveal:
        hidden = [
            notice(name, name.replace("-", " ").capitalize(), "Needs Reveal truth.")
            for name in NAMES
        ]
        return Panel("Only labels can show whether a model's confidence is deserved.", hidden)
    fitted, course = (yield from study(experiment)), experiment.data.harmful
    plain, weighted = yield from stage(conformal_sets(fitted, experiment.shift, level), 0, 0.1)
    found: list[tuple[Sets, Sets]] = []
    for cell in along(experiment, course.path, course.curve):
        done = len(found) / len(course.curve)
        found.append((yield from stage(conformal_sets(fitted, cell.shift, level), done, done)))
    x, axis = np.array(course.curve, float), slider_axis(experiment, course.path)
    ratio = "the true density ratio" if fitted.world.has_density else "an estimated density ratio"
    note = (
        f"Sets that promise {level:.0%} now hold the true label {plain.coverage:.0%} of the time; "
        f"weighted by {ratio}, {weighted.coverage:.0%}. Weights cannot mend a concept shift."
    )
    coverage, sizes = (
        np.array([[getattr(s, n) for s in f] for f in found]) for n in ("coverage", "size")
    )
    promise = Rule(level, vertical=False, ink=Ink.MUTED, width=1, dash="dotted", label="Promised")
    sizes[np.isinf(sizes)] = np.nan
    unit = "classes in a set" if fitted.world.classes else "median width"
    return Panel(
        note,
        [
            _reliability_plot(fitted, experiment.shift),
            _along(
                "coverage",
                "Conformal coverage",
                x,
                coverage,
                axis,
                Axis("coverage", (0, 1.04), percent=True),
                promise,
            ),
            _along(
                "set-size",
                "The price: larger sets",
                x,
                sizes,
                axis,
                Axis(unit, (0, 1.1 * np.nanmax(sizes))),
            ),
        ],
    )


def with_intervals(scene: Plot, fitted: Study, level: float) -> Job[Plot]:
    """A regression's picture, with its plain conformal intervals behind it."""
    rest = fitted.world.no_shift
    half = (yield from stage(conformal_sets(fitted, rest, level), 1, 1))[0].size / 2
    x, y = model_line(fitted.sampler, rest, fitted.model)
    band = Band(x, y - half, y + half, ink=Ink.MUTED, opacity=0.15, label=f"{level:.0%} interval")
    return replace(scene, marks=[band, *scene.marks])


def _along(
    name: str, title: str, x: np.ndarray, values: np.ndarray, across: Axis, up: Axis, *more: Mark
) -> Plot:
    curves = [
        Curve(x, column, ink=ink, dash=dash, label=label)
        for column, (label, ink, dash) in zip(values.T, _KINDS, strict=True)
    ]
    data = PlotData((across.label, "plain", "weighted"), np.column_stack([x, values]).tolist())
    caption = "The other sliders stay where they are. A line ends where the interval is unbounded."
    return Plot(name, title, across, up, [*curves, *more], caption=caption, data=data)


def _reliability_plot(fitted: Study, shift: Shift) -> Plot:
    world, title = fitted.world, "Is its confidence deserved?"
    if not world.classes:
        return notice("reliability", title, "A regression has none.")
    ends = np.array([1 / world.classes, 1])
    marks: list[Mark] = [
        Curve(ends, ends, ink=Ink.MUTED, width=1, dash="dotted", label="Ideal", legend=False)
    ]
    rows = []
    for moved, (label, ink, shape) in zip((world.no_shift, shift), _SIDES, strict=True):
        points = fitted.sampler.population(moved)
        bins = reliability(fitted.model.probabilities(points.x), points.y)
        marks.append(Curve(bins[0], bins[1], ink=ink, width=1.6, label=label))
        marks.append(Points(bins[0], bins[1], ink=ink, shape=shape, size=6, label=label))
        rows += [(label, *row) for row in bins.T.tolist()]
    return Plot(
        "reliability",
        title,
        Axis("confidence", (ends[0] - 0.02, 1.02), percent=True),
        Axis("share right", (-0.04, 1.04), percent=True),
        marks,
        caption="The reliability diagram. Below the dotted line, the classifier is overconfident.",
        data=PlotData(("data", "confidence", "share right", "share of points"), rows),
    )
