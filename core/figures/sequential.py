"""Sequential monitors on one timeline, under the error. Detect and Your data both draw it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Box, Curve, Mark, Plot, PlotData, Rule, Text
from core.monitoring.sequential import SEQUENTIAL, promise

MEASURED_ROWS = 250
"""An error from labels is the mean over about this many of the latest rows."""
_LANES_SHARE = 1.55
"""The height of all the lanes, as a multiple of the error's."""
_ROUND_TOPS = np.array([1, 2, 4, 6, 8, 10])


@dataclass(frozen=True, eq=False)
class Timeline:
    evidence: Mapping[str, np.ndarray]
    """By monitor, (batches,). A monitor alarms at 1."""
    errors: Sequence[Curve]
    """Each has a value for every batch."""
    x: Axis
    alpha: float
    rates: bool
    """Whether the errors are shares of mistakes."""
    absent: Mapping[str, str]
    """What to write in the lane of each monitor that has no evidence."""
    shifted: np.ndarray | None = None
    """(batches,): whether the world is shifted, if that is known."""


def timeline_plot(name: str, title: str, shown: Timeline, over: Sequence[Mark] = ()) -> Plot:
    top = _top(shown)
    lane = top * _LANES_SHARE / len(SEQUENTIAL)
    floors = {monitor: -lane * (row + 1.25) for row, monitor in enumerate(SEQUENTIAL)}
    marks: list[Mark] = []
    if shown.shifted is not None:
        marks.append(_spans(shown.shifted, 0, 2 * top, Ink.DEPLOYED, 0.13, "Shifted"))
    for monitor, floor in floors.items():
        marks += _lane(monitor, shown, floor, 0.84 * lane)
    ticks = [(at, f"{at:.0%}" if shown.rates else f"{at:.3g}") for at in (0.0, top / 2, top)]
    ticks += [(floor + 0.42 * lane, lane_name(monitor)) for monitor, floor in floors.items()]
    y = Axis("", (min(floors.values()), 1.04 * top), percent=shown.rates, ticks=tuple(ticks))
    batches = range(len(shown.errors[0].x))
    columns = {"batch": list(batches), **{each.label: each.y.tolist() for each in shown.errors}}
    columns |= {} if shown.shifted is None else {"shifted": shown.shifted.astype(int).tolist()}
    columns |= {f"{SEQUENTIAL[n].label} evidence": e.tolist() for n, e in shown.evidence.items()}
    return Plot(
        name,
        title,
        shown.x,
        y,
        [*marks, Rule(0, vertical=False, ink=Ink.FAINT, width=1), *shown.errors, *over],
        caption="Above, the error. Below, each monitor's evidence fills its lane until it alarms.",
        data=PlotData(tuple(columns), list(zip(*columns.values(), strict=True))),
    )


def lane_name(monitor: str) -> str:
    kind = SEQUENTIAL[monitor]
    return kind.label + ", labels" * kind.needs_labels


def first_alarm(evidence: np.ndarray, start: int = 0) -> int | None:
    alarms = np.flatnonzero(evidence[start:] >= 1)
    return start + int(alarms[0]) if len(alarms) else None


def trailing_means(sums: np.ndarray, counts: np.ndarray, window: int) -> np.ndarray:
    """The ratio of the two over each batch's last `window` batches, or NaN for no count."""
    sums, counts = (np.convolve(each, np.ones(window))[: len(each)] for each in (sums, counts))
    return sums / np.where(counts > 0, counts, np.nan)


def _top(shown: Timeline) -> float:
    """A round number above the errors, which stays the same through small changes."""
    highest = np.nanmax(
        [0.1 if shown.rates else 1e-9, *np.concatenate([e.y for e in shown.errors])]
    )
    tops = _ROUND_TOPS * 10 ** np.floor(np.log10(highest))
    return float(tops[np.searchsorted(tops, highest * (1 - 1e-9))])


def _lane(monitor: str, shown: Timeline, floor: float, height: float) -> list[Mark]:
    tip = f"{SEQUENTIAL[monitor].label}: {promise(monitor, shown.alpha)}"
    across = floor, floor + height
    track = Box(shown.x.range, across, ink=Ink.MUTED, width=0, radius=0, label=tip, legend=False)
    if monitor not in shown.evidence:
        where = sum(shown.x.range) / 2, sum(across) / 2
        return [track, Text(*where, shown.absent[monitor], ink=Ink.MUTED, size=10.5)]
    evidence = np.nan_to_num(shown.evidence[monitor])
    t, alarms = np.arange(len(evidence), dtype=float), evidence >= 1
    filled = floor + height * np.where(alarms, 0, evidence.clip(0, 1)).repeat(2)
    steps = (t[:, None] + (-0.5, 0.5)).ravel()
    least = len(t) / 400  # A lone alarm must stay visible in a long run.
    return [
        track,
        Band(
            steps,
            np.full(len(steps), floor),
            filled,
            ink=Ink.INFERENCE,
            opacity=0.55,
            label="Evidence",
        ),
        _spans(alarms, floor, floor + height, Ink.ALARM, 1.0, "Alarm", max(0.5, least)),
    ]


def _spans(
    on: np.ndarray,
    low: float,
    high: float,
    ink: Ink,
    opacity: float,
    label: str,
    reach: float = 0.5,
) -> Band:
    """A block over each unbroken stretch of the batches that are `on`."""
    edges = np.flatnonzero(np.diff(np.pad(on, 1))).reshape(-1, 2) + np.array([-reach, reach - 1])
    x = np.column_stack([edges, np.full(len(edges), np.nan)]).ravel()
    return Band(
        x,
        np.full(len(x), low),
        np.full(len(x), high),
        ink=ink,
        opacity=opacity,
        label=label,
        legend=bool(on.any()),
    )
