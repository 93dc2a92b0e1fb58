"""Two interleaved half circles, the usual picture of domain adaptation."""

from functools import lru_cache
from typing import Annotated, ClassVar, Literal

import numpy as np

from core.settings import Group, Number, Settings
from core.worlds.mixtures import GaussianMixture
from core.worlds.world import (
    Course,
    Draws,
    LabelNoise,
    Sample,
    Shift,
    ShiftType,
    Span,
    World,
    column_name,
    flipped,
    rotation,
    turning,
)

_RADIUS, _SD = 2.5, 0.28
_NODES = 80
"""Enough points along a half circle for their Gaussians to merge, at the least noise."""


class MoreMoonShift(Settings):
    lift: Annotated[float, Number("Move up", -3, 3, step=0.1, help="Moves both moons up.")] = 0.0
    label_noise: LabelNoise = 0.0


class MoonShift(Shift):
    turn: Annotated[float, turning("the moons")] = 0.0
    move: Annotated[float, Number("Move right", -4, 4, step=0.1, help="Moves both moons.")] = 0.0
    noise: Annotated[
        float,
        Number(
            "Noise", 0.4, 3, step=0.05, help="The moons' thickness, as a factor; 1 in training."
        ),
    ] = 1.0
    more: Annotated[MoreMoonShift, Group("More ways to shift", moves_world=True)] = MoreMoonShift()

    def types(self) -> dict[ShiftType, object]:
        moved = self.turn or self.move or self.more.lift or self.noise != 1
        return {ShiftType.COVARIATE: moved, ShiftType.CONCEPT: moved or self.more.label_noise}


class Moons(World):
    label: ClassVar = "Moons"
    teaches: ClassVar = "Adapting without labels"
    equal_scales: ClassVar = True
    shift_kind: ClassVar = MoonShift
    harmful: ClassVar = Course(
        "turn",
        "turn, degrees",
        "Turning: alarms should rise",
        curve=(-180, -135, -90, -60, -45, -30, -20, -10, 0, 10, 20, 30, 45, 60, 90, 135, 180),
        grid=tuple(range(-90, 91, 15)),
        ladder=(6, 9, 12, 15, 20, 30, 45),
    )
    harmless: ClassVar = Course(
        "noise",
        "noise",
        "Less noise is harmless",
        curve=(0.4, 0.7, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0),
        grid=(0.4, 0.7, 1.0, 1.5, 2.0),
        ladder=(0.8, 0.6, 0.4),
    )
    concept: ClassVar = "more.label_noise"
    cases: ClassVar = (("turn", 35.0), ("turn", 10.0), ("noise", 0.5), ("turn", 180.0))

    kind: Literal["moons"] = "moons"

    @property
    def draws_per_point(self) -> tuple[int, int]:
        """The noise; then the moon, the place along it, and the flip."""
        return 2, 3

    def place(self, draws: Draws, shift: MoonShift) -> Sample:
        side, along, flip = draws.uniform
        y = (side < 0.5).astype(int)
        x = _placed(_arc(along, y) + _SD * shift.noise * draws.normal, shift)
        return Sample(x, flipped(y, flip, shift.more.label_noise))

    def log_density(self, x: np.ndarray, shift: MoonShift) -> np.ndarray:
        own = (x - (shift.move, shift.more.lift)) @ rotation(shift.turn)
        return _mixture(shift.noise).log_density(own)

    def spans(self) -> tuple[Span, Span]:
        return Span(column_name(1), -6.5, 6.5), Span(column_name(2), -3.9, 3.9)

    def boundary(self, shift: MoonShift) -> np.ndarray:
        return _placed(_boundary().T, shift).T

    def dragged(self, shift: MoonShift, right: float, up: float) -> dict[str, float]:
        return {"move": shift.move + right, "more.lift": shift.more.lift + up}


def _arc(along: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each moon is the other, turned by 180° about the origin."""
    upper = np.column_stack([np.cos(np.pi * along) - 0.5, np.sin(np.pi * along) - 0.25])
    return _RADIUS * upper * (2 * y - 1)[:, None]


def _placed(own: np.ndarray, shift: MoonShift) -> np.ndarray:
    return own @ rotation(shift.turn).T + (shift.move, shift.more.lift)


def _mixture(noise: float) -> GaussianMixture:
    along, y = np.tile((np.arange(_NODES) + 0.5) / _NODES, 2), np.repeat([0, 1], _NODES)
    return GaussianMixture(_arc(along, y), y, _SD * noise)


@lru_cache(1)
def _boundary() -> np.ndarray:
    """It lies midway between the moons, and so hardly depends on the noise."""
    return _mixture(1.5).boundary()
