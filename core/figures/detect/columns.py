"""What a per-column test sees: each column's own distribution, before and after the shift."""

import numpy as np

from core.detect.study import Sampler
from core.figures.detect.plane import axis_of
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Plot, Points
from core.worlds.world import Sample, Shift

_BINS = 48


def columns_panel(sampler: Sampler, shift: Shift, batch: Sample) -> Panel:
    """Histograms of up to two columns, before and after the shift."""
    world = sampler.world
    before, after = sampler.population(world.no_shift).x, sampler.population(shift).x
    plots = [
        _column(f"column-{number}", axis_of(span), before[:, at], after[:, at], batch.x[:, at])
        for number, (at, span) in enumerate(world.shown_columns().items(), 1)
    ]
    return Panel(
        "A per-column test looks at each column alone, and misses how they go together.", plots
    )


def _column(
    name: str, axis: Axis, before: np.ndarray, after: np.ndarray, batch: np.ndarray
) -> Plot:
    edges = np.linspace(*axis.range, _BINS + 1)
    x = (edges[1:] + edges[:-1]) / 2
    old, new = (np.histogram(values, edges)[0] / len(values) for values in (before, after))
    top = max(1.4 * old.max(), 1.05 * new.max())
    rug = np.full(len(batch), -0.07 * top)
    marks = [
        Band(x, np.zeros(_BINS), old, ink=Ink.TRAINING, opacity=0.4, label="Training"),
        Curve(x, new, ink=Ink.DEPLOYED, label="Deployed"),
        Points(batch, rug, ink=Ink.DEPLOYED, shape="diamond", size=5, opacity=0.6, label="Batch"),
    ]
    share = Axis("", (-0.15 * top, top), percent=True, ticks=())
    caption = "The curves come from large samples. The test sees only the batch."
    return Plot(name, f"Column {axis.label} on its own", axis, share, marks, caption=caption)
