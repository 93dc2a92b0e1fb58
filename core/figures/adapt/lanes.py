"""A log's raw readings over time, a lane for each sensor."""

from dataclasses import dataclass

import numpy as np

from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve

MOST_LANES = 8
_COLUMNS = 500
_FILLED = 0.74
"""The share of a lane that its readings take up. Words go above them."""


@dataclass(frozen=True)
class SensorLane:
    row: int
    low: float
    high: float

    @classmethod
    def around(cls, row: int, *series: np.ndarray) -> "SensorLane":
        known = np.concatenate([each[~np.isnan(each)] for each in series])
        low, high = np.quantile(known, (0.001, 0.999)) if len(known) else (0.0, 1.0)
        return cls(row, float(low), float(high if high > low else low + 1))

    @property
    def floor(self) -> float:
        return -1.0 - self.row

    def curve(self, values: np.ndarray, ink: Ink, label: str) -> Curve:
        """The readings, thinned to their extremes. One that is out of range touches the edge."""
        size = -(-len(values) // _COLUMNS) or 1
        t = np.arange(len(values), dtype=float)
        if size > 1:
            starts = np.arange(0, len(values), size)
            values = np.column_stack(
                [f.reduceat(values, starts) for f in (np.fmin, np.fmax)]
            ).ravel()
            t = (starts + (size - 1) / 2).repeat(2)
        share = ((values - self.low) / (self.high - self.low)).clip(-0.06, 1.25)
        return Curve(t, self.floor + 0.05 + _FILLED * share, ink=ink, width=1, label=label)

    def band(self, first: float, last: float, ink: Ink, opacity: float, label: str) -> Band:
        floor = np.full(2, self.floor)
        return Band(
            np.array([first, last]), floor, floor + 0.97, ink=ink, opacity=opacity, label=label
        )


def lane_axis(names: list[str]) -> Axis:
    ticks = tuple((-0.55 - row, name) for row, name in enumerate(names))
    return Axis("", (-max(len(names), 1), 0), ticks=ticks)


def span_band(span: tuple[int, int], lanes: int) -> Band:
    """The healthy stretch, across all lanes."""
    x = np.array(span, float)
    return Band(
        x, np.full(2, -lanes), np.zeros(2), ink=Ink.TRUTH, opacity=0.13, label="Healthy stretch"
    )
