"""The results that the Detect page displays. Imports no heavy library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.detect.settings import DetectSettings
from core.figures.palette import Ink
from core.figures.plot import Mark, Plot, Points, Rule
from core.figures.stock import notice
from core.progress import Job, as_job

CLOUD = "deployed"
"""The key of the points that can be dragged. Where classes show, ":" and the class follow."""


@dataclass(frozen=True)
class TrueError:
    noun: str
    before: str
    after: str
    judgement: str
    harmful: bool
    remark: str


@dataclass(frozen=True, eq=False)
class Tests:
    p_values: Mapping[str, float]
    alpha: float
    null: Plot | None
    """The chosen detector's null distribution, or None if it is not in `p_values`."""


@dataclass(frozen=True, eq=False)
class Panel:
    """The lower row: plots under a sentence."""

    note: str
    plots: Sequence[Plot]


@dataclass(frozen=True, eq=False)
class Live:
    """The results that are recomputed on every change of settings."""

    scene: Plot
    tests: Tests | None
    """None while there is no model."""
    truth: TrueError | None = None
    kind: str = ""
    panel: Panel | None = None
    """The lower row, for the tabs that `live` draws."""
    estimate: tuple[str, str] | None = None
    """The error as estimated from the batch, and the peers' estimates. None until they can be."""
    beside: Plot | None = None
    """A second main picture."""


def notice_panel(title: str, why: str) -> Job[Panel]:
    return as_job(Panel, "", [notice("unavailable", title, why)])


def position(plot: Plot, settings: DetectSettings) -> tuple[float, ...]:
    """The current values of the sliders on the plot's axes; empty if it has none."""
    return tuple(map(settings.get, settings.panel.plots(settings).get(plot.name, ())))


def marked(plot: Plot, at: tuple[float, ...]) -> Plot:
    """The plot with a marker added at the sliders' `position`."""
    if not at:
        return plot
    x, *y = np.array(at)[:, None]
    marker: Mark = (
        Points(x, y[0], ink=Ink.DEPLOYED, shape="diamond", size=14, label="Now")
        if y
        else Rule(
            float(np.log10(x[0]) if plot.x.log else x[0]),
            ink=Ink.DEPLOYED,
            label="Now",
            legend=False,
        )
    )
    return replace(plot, marks=[*plot.marks, marker])
