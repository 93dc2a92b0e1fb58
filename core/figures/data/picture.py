"""The main plot: both tables on two principal components, coloured by rivals' disagreement."""

import numpy as np

from core.data.findings import Findings
from core.data.labels import UNLABELLED
from core.data.projection import project
from core.figures.data.wording import caption, headline
from core.figures.palette import Ink
from core.figures.plot import Axis, Mark, Plot, Points
from core.phrases import short

_DISPUTED, _STRONGLY_DISPUTED = 0.1, 0.3
_MOST_RINGS = 80


def projection_plot(found: Findings, reveal: bool) -> Plot:
    scored = found.scored
    view = project(found.about.features, found.deployment.reference, scored)
    shown = len(view.current)
    share, rows = scored.disputed[:shown], scored.sample[:shown]
    size = float(np.interp(shown, (100, 1200), (8, 5)))
    marks: list[Mark] = []

    def cloud(points: np.ndarray, label: str, ink: Ink, opacity: float, **look: object) -> None:
        if len(points):
            style: dict = {"size": size, **look}
            marks.append(Points(*points.T, label=label, ink=ink, opacity=opacity, **style))

    cloud(view.reference, "Reference", Ink.TRAINING, 0.4)
    cloud(view.current[share < _DISPUTED], "Current", Ink.DEPLOYED, 0.65, shape="triangle")
    mild, strong = (share >= _DISPUTED) & (share < _STRONGLY_DISPUTED), share >= _STRONGLY_DISPUTED
    cloud(
        view.current[mild],
        f"{_DISPUTED:.0%}+ of rivals disagree",
        Ink.INFERENCE,
        0.55,
        shape="triangle",
        size=size + 1.5,
    )
    cloud(
        view.current[strong],
        f"{_STRONGLY_DISPUTED:.0%}+ disagree",
        Ink.INFERENCE,
        0.9,
        shape="diamond",
        size=size + 3.5,
    )
    if reveal:
        truth = scored.truth[rows]
        wrong = (truth != UNLABELLED) & (truth != scored.predicted[rows])
        label = "Misclassified" if wrong.sum() <= _MOST_RINGS else f"{_MOST_RINGS} of the mistakes"
        ringed = view.current[wrong][:_MOST_RINGS]
        cloud(ringed, label, Ink.ALARM, 0.75, shape="ring", size=size + 7)
    everything = np.concatenate([view.reference, view.current])
    x, y = (_axis(i, view.top_columns[i], everything[:, i]) for i in (0, 1))
    return Plot("data-projection", headline(found), x, y, marks, caption=caption(found))


def _axis(place: int, top_column: str, values: np.ndarray) -> Axis:
    led = f", led by {short(top_column, 20)}" if top_column else ""
    margin = 0.04 * np.ptp(values) or 1.0
    return Axis(
        f"PC {place + 1}{led}", (float(values.min() - margin), float(values.max() + margin))
    )
