"""What the Detect page is handed to show. Light, so that the window can import it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.detect.settings import DetectSettings
from core.figures.palette import Ink
from core.figures.plot import Mark, Plot, Points, Rule

CLOUD = "deployed"
"""The key of the points that can be dragged."""
PANEL_PLOTS = {
    "alarms": ("alarms-over-zeta", "alarms-over-gap"),
    "columns": ("column-1", "column-2"),
    "rounds": ("round", "phi-so-far"),
    "tally": ("tally-p-values", "tally"),
    "theory": ("theory-rivals", "theory-proposition", "theory-batch-size"),
    "sweep": ("sweep",),
    "map": ("map",),
    "quality": ("figure-7", "figure-8a", "figure-8b"),
    "remedy": ("remedy-boundary", "remedy-errors"),
}
"""The names of the plots in each lower row."""


@dataclass(frozen=True)
class TrueError:
    before: float
    after: float
    remark: str = ""


@dataclass(frozen=True, eq=False)
class Tests:
    p_values: Mapping[str, float]
    alpha: float
    null: Plot | None
    """The chosen detector's null distribution, if it is one of these."""


@dataclass(frozen=True, eq=False)
class Panel:
    """The lower row: plots under a sentence."""

    note: str
    plots: Sequence[Plot]


@dataclass(frozen=True, eq=False)
class Live:
    """Everything that follows a slider."""

    scene: Plot
    tests: Tests
    truth: TrueError | None
    kind: str
    panel: Panel | None
    """The lower row, where that follows the sliders too."""


def position(plot: Plot, settings: DetectSettings) -> tuple[float, ...]:
    """Where the sliders stand on a plot over them."""
    paths = {
        "alarms-over-zeta": ["shift.zeta"],
        "alarms-over-gap": ["shift.gap"],
        "sweep": [settings.sweep.path],
        "map": ["shift.zeta", "shift.gap"],
    }
    return tuple(settings.get(path) for path in paths.get(plot.name, ()))


def marked(plot: Plot, at: tuple[float, ...]) -> Plot:
    """The plot with the sliders' `position` on top. Moving them recomputes nothing under it."""
    if not at:
        return plot
    x, *y = np.array(at)[:, None]
    marker: Mark = (
        Points(x, y[0], ink=Ink.DEPLOYED, shape="diamond", size=14, label="Now")
        if y
        else Rule(float(np.log10(x[0]) if plot.x.log else x[0]), ink=Ink.DEPLOYED)
    )
    return replace(plot, marks=[*plot.marks, marker])


def zeta_after_drag(zeta: float, dims: int, distance: float) -> float:
    """The ζ that carries the cloud `distance` along the main plot's x axis, or nearest to that."""
    if dims == 2:
        return zeta + distance
    # The cloud's centre, E Σ sin(xᵢ), is −(d − 1)·sin(ζ)/√e. Stay on the current half-wave.
    turns = round(zeta / np.pi)
    sine = np.clip(np.sin(zeta) - distance * np.sqrt(np.e) / (dims - 1), -1, 1)
    return float(turns * np.pi + (-1) ** turns * np.arcsin(sine))
