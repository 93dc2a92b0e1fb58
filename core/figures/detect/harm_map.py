"""The true error over ζ and Δ, with the region in which each detector alarms."""

import numpy as np

from core.detect.settings import Experiment
from core.detect.study import study, truth
from core.detect.sweeps import Survey, survey
from core.figures.detect.curves import STYLES
from core.figures.detect.plane import contour
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Image, Mark, Plot, PlotData, Points, Shape
from core.monitoring import LABELS
from core.monitoring.harm import HARMFUL_RISE
from core.progress import Job, Progress, stage
from core.worlds.sine import NO_SHIFT

_ZETAS = np.array([-6, -4.5, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4.5, 6])
_GAPS = np.array([0, 0.5, 1, 2, 3, 4])
_FINE_ZETAS, _FINE_GAPS = np.linspace(-6, 6, 25), np.linspace(0, 4, 9)
_TRIALS = 40
_SHAPES: tuple[Shape, ...] = ("circle", "square", "triangle", "diamond", "cross")
_NOTE = "A mark means that the detector alarms on most batches there. Click to move the sliders."


def map_panel(experiment: Experiment, names: tuple[str, ...], reveal: bool) -> Job[Panel]:
    ground = (yield from stage(_true_error(experiment), 0, 0.1)) if reveal else []

    def panel(found: Survey) -> Panel:
        marks, rows = list(ground), []
        zetas, gaps = (grid.ravel() for grid in np.meshgrid(_ZETAS, _GAPS))
        for index, name in enumerate(names):
            rates = found.rates(name).rate
            marks += _region(name, rates.reshape(len(_GAPS), -1), index, len(names))
            columns = np.column_stack([zetas, gaps, rates, *([found.errors] if reveal else [])])
            rows += [(LABELS[name], *row) for row in columns.tolist()]
        plot = Plot(
            "map",
            "Where the error rises, and where each detector alarms"
            if reveal
            else "Where each detector alarms",
            Axis("ζ", (-6.25, 6.25)),
            Axis("gap Δ", (-0.25, 4.25)),
            marks,
            caption=f"Lines enclose the shifts with alarms on under half of {_TRIALS} batches.",
            data=PlotData(("detector", "ζ", "gap Δ", "alarm rate", *["true error"] * reveal), rows),
        )
        return Panel(_NOTE, [plot])

    cells = _cells(experiment, _ZETAS, _GAPS)
    return panel((yield from stage(survey(cells, names, _TRIALS), 0.1, 1, show=panel)))


def _cells(experiment: Experiment, zetas: np.ndarray, gaps: np.ndarray) -> list[Experiment]:
    return [
        experiment.changed({"shift.zeta": float(zeta), "shift.gap": float(gap)})
        for gap in gaps
        for zeta in zetas
    ]


def _true_error(experiment: Experiment) -> Job[list[Mark]]:
    model = (yield from study(experiment)).model
    cells, found = _cells(experiment, _FINE_ZETAS, _FINE_GAPS), []
    for index, cell in enumerate(cells):
        yield Progress("Measuring the true error", index / len(cells))
        found.append(truth(model, cell.shift).error)
    errors = np.reshape(found, (len(_FINE_GAPS), -1))
    edge = contour(_FINE_ZETAS, _FINE_GAPS, errors, truth(model, NO_SHIFT).error + HARMFUL_RISE)
    top = max(0.1, float(errors.max()))
    label = f"True error, 0 to {top:.0%}"
    return [
        Image(
            errors, (-6.25, 6.25), (-0.25, 4.25), top=top, ink=Ink.ALARM, opacity=0.5, label=label
        ),
        Curve(edge[0], edge[1], ink=Ink.TRUTH, label="Harm begins"),
    ]


def _region(name: str, rates: np.ndarray, index: int, count: int) -> list[Mark]:
    (ink, dash), label = STYLES[name], LABELS[name]
    rows, columns = np.nonzero(rates > 0.5)
    aside = (index - (count - 1) / 2) * min(0.13, 0.42 / count)
    edge, shape = contour(_ZETAS, _GAPS, rates, 0.5), _SHAPES[index % len(_SHAPES)]
    return [
        Curve(edge[0], edge[1], ink=ink, dash=dash, label=label),
        Points(_ZETAS[columns] + aside, _GAPS[rows], ink=ink, shape=shape, size=6, label=label),
    ]
