"""What will happen to a world: the curves that its shift sliders follow, batch by batch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.settings import Settings
from core.worlds.world import Shift

MOST_BATCHES = 1_000_000
DRAWN_POINTS = 100
SHAPES = {
    "none": "No shift",
    "sudden": "Sudden",
    "gradual": "Gradual",
    "seasonal": "Seasonal",
    "blip": "A blip",
    "drawn": "Draw your own",
}
_CHUNK = 2000

_Batch = Annotated[int, Field(ge=0, le=MOST_BATCHES, strict=True)]


class ShiftCurve(Settings):
    slider: str
    """Its path in the world's shift."""
    shape: Literal["sudden", "gradual", "seasonal", "blip", "drawn"] = "sudden"
    size: Annotated[float, Field(strict=True)] = 0.0
    """The slider's value at the height of the shift."""
    start: _Batch = 0
    """The first shifted batch, counted from 0."""
    length: Annotated[int, Field(ge=1, le=MOST_BATCHES, strict=True)] = 40
    """The number of batches that a gradual or seasonal shift takes to rise, or a blip lasts."""
    drawn: Annotated[tuple[float, ...], Field(max_length=DRAWN_POINTS)] = ()
    """A drawn curve's values, in equal steps over the run. It ignores the three above."""

    def values(self, t: np.ndarray, batches: int, otherwise: np.ndarray) -> np.ndarray:
        """The slider at batches t of a run, where it would `otherwise` have those values."""
        if self.shape == "drawn":
            return np.array(self.drawn)[t * len(self.drawn) // batches] if self.drawn else otherwise
        progress = np.maximum(t - self.start + 1, 0) / self.length
        share = {
            "sudden": progress > 0,
            "gradual": np.minimum(progress, 1),
            "seasonal": np.round((1 - np.cos(np.pi * progress)) / 2, 9),
            "blip": (progress > 0) & (progress <= 1),
        }[self.shape]
        return np.where(share == 1, self.size, otherwise + share * (self.size - otherwise))


@dataclass(frozen=True)
class Future:
    rest: Shift
    """The world with no shift."""
    curves: tuple[ShiftCurve, ...]
    """A later curve for the same slider takes over from an earlier one."""
    batches: int
    delay: int = 0
    """How many batches later a label arrives."""

    def values(self, slider: str, t: np.ndarray) -> np.ndarray:
        found = np.full(len(t), float(self.rest.get(slider)))
        for curve in self.curves:
            if curve.slider == slider:
                found = curve.values(t, self.batches, found)
        return found

    @property
    def sliders(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(curve.slider for curve in self.curves))

    def shift_at(self, t: int) -> Shift:
        return next(self.stretches(t, t + 1))[0]

    def stretches(self, start: int, stop: int) -> Iterator[tuple[Shift, int, int]]:
        """Each shift between these batches, with the start and stop of its unbroken stretch."""
        t = np.arange(start, stop)
        table = np.array([self.values(slider, t) for slider in self.sliders]).reshape(-1, len(t))
        edges = [0, *(np.flatnonzero(np.diff(table).any(0)) + 1).tolist(), len(t)]
        for first, last in pairwise(edges):
            values = tuple(zip(self.sliders, table[:, first].tolist(), strict=True))
            yield _shifted(self.rest, values), start + first, start + last

    def shifted(self, t: np.ndarray) -> np.ndarray:
        """Whether any slider is away from rest, at each of these batches."""
        away = [self.values(slider, t) != self.rest.get(slider) for slider in self.sliders]
        return np.any([np.zeros(len(t), bool), *away], axis=0)

    def first_change(self) -> int:
        """The first shifted batch, or `batches` if there is none."""
        for start in range(0, self.batches, _CHUNK):
            if (away := self.shifted(np.arange(start, min(start + _CHUNK, self.batches)))).any():
                return start + int(away.argmax())
        return self.batches


@lru_cache(1024)
def _shifted(rest: Shift, values: tuple[tuple[str, float], ...]) -> Shift:
    # Rounding can carry a value just past the end of its slider.
    return rest.changed({slider: round(value, 9) for slider, value in values})
