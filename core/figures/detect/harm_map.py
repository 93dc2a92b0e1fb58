"""The true error over the harmful and harmless sliders, and where each detector alarms."""

import numpy as np

from core.contours import contour
from core.detect.settings import Experiment
from core.detect.study import study
from core.detect.sweeps import Survey, survey
from core.figures.detect.curves import STYLES
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Image, Mark, Plot, PlotData, Points, Shape
from core.monitoring import LABELS
from core.monitoring.harm import HARMFUL_RISE
from core.progress import Job, Progress, stage
from core.worlds.world import Course

_FINE = (25, 9)
"""The columns and rows of the picture of the true error."""
_TRIALS = 40
_SHAPES: tuple[Shape, ...] = ("circle", "square", "triangle", "diamond", "cross")
_NOTE = "A mark means that the detector alarms on most batches there. Click to move the sliders."


def map_panel(experiment: Experiment, names: tuple[str, ...], reveal: bool) -> Job[Panel]:
    courses, names = (experiment.data.harmful, experiment.data.harmless), experiment.able(names)
    xs, ys = (np.array(course.grid, float) for course in courses)
    x, y = (_axis(course, count) for course, count in zip(courses, _FINE, strict=True))
    ground = (yield from stage(_true_error(experiment, x, y), 0, 0.1)) if reveal else []

    def panel(found: Survey) -> Panel:
        marks, rows = list(ground), []
        places = [grid.ravel() for grid in np.meshgrid(xs, ys)]
        for index, name in enumerate(names):
            rates = found.rates(name).rate
            marks += _region(name, xs, ys, rates.reshape(len(ys), -1), index, len(names))
            columns = np.column_stack([*places, rates, *([found.errors] if reveal else [])])
            rows += [(LABELS[name], *row) for row in columns.tolist()]
        plot = Plot(
            "map",
            "Where the error rises, and where each detector alarms"
            if reveal
            else "Where each detector alarms",
            x,
            y,
            marks,
            caption=f"Lines enclose the shifts with alarms on under half of {_TRIALS} batches.",
            data=PlotData(
                ("detector", x.label, y.label, "alarm rate", *["true error"] * reveal), rows
            ),
        )
        return Panel(_NOTE, [plot])

    cells = _cells(experiment, xs, ys)
    return panel((yield from stage(survey(cells, names, _TRIALS), 0.1, 1, show=panel)))


def _axis(course: Course, count: int) -> Axis:
    """The slider's axis, padded by half a cell of the true-error image at each end."""
    low, high = course.grid[0], course.grid[-1]
    room = (high - low) / (count - 1) / 2
    return Axis(course.label, (low - room, high + room))


def _cells(experiment: Experiment, xs: np.ndarray, ys: np.ndarray) -> list[Experiment]:
    across, up = experiment.data.harmful.path, experiment.data.harmless.path
    return [experiment.changed({across: x, up: y}) for y in ys.tolist() for x in xs.tolist()]


def _true_error(experiment: Experiment, x: Axis, y: Axis) -> Job[list[Mark]]:
    fitted, world = (yield from study(experiment)), experiment.data
    xs, ys = (
        np.linspace(course.grid[0], course.grid[-1], count)
        for course, count in zip((world.harmful, world.harmless), _FINE, strict=True)
    )
    cells, found = _cells(experiment, xs, ys), []
    for index, cell in enumerate(cells):
        yield Progress("Measuring the true error", index / len(cells))
        found.append(fitted.truth(cell.shift).error)
    errors = np.reshape(found, (len(ys), -1))
    edge = contour(xs, ys, errors, fitted.truth().error + HARMFUL_RISE)
    top = max(0.1, float(errors.max()))
    label = f"True error, 0 to {top:.0%}"
    return [
        Image(errors, x.range, y.range, top=top, ink=Ink.ALARM, opacity=0.5, label=label),
        Curve(edge[0], edge[1], ink=Ink.TRUTH, label="Harm begins"),
    ]


def _region(
    name: str, xs: np.ndarray, ys: np.ndarray, rates: np.ndarray, index: int, count: int
) -> list[Mark]:
    (ink, dash), label = STYLES[name], LABELS[name]
    rows, columns = np.nonzero(rates > 0.5)
    aside = (index - (count - 1) / 2) * min(0.13, 0.42 / count) * (np.ptp(xs) / 12)
    edge, shape = contour(xs, ys, rates, 0.5), _SHAPES[index % len(_SHAPES)]
    return [
        Curve(edge[0], edge[1], ink=ink, dash=dash, label=label),
        Points(xs[columns] + aside, ys[rows], ink=ink, shape=shape, size=6, label=label),
    ]
