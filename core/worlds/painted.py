"""A world that the user paints. Each dab of the brush is a round Gaussian of one class."""

from functools import lru_cache
from math import cos, sin
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

import numpy as np
from pydantic import Field, model_validator

from core.errors import InputError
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
    TrainingSize,
    World,
    column_name,
    flipped,
)

MOST_DABS, REACH = 1000, 30
CLASS_NAMES = ("○", "▲", "✕")

_Place = Annotated[float, Field(ge=-REACH, le=REACH)]
Dab: TypeAlias = tuple[_Place, _Place, Annotated[int, Field(ge=0, le=2, strict=True)]]
"""Its centre and its class."""
Dabs: TypeAlias = Annotated[tuple[Dab, ...], Field(max_length=MOST_DABS)]

_FIRST: Dabs = (
    *((round(-3.2 + 2.4 * cos(t / 3), 2), round(2.4 * sin(t / 3), 2), 0) for t in range(-6, 7)),
    *((x, y, 1) for x in (1.6, 2.3, 3.0) for y in (-1.4, -0.7, 0.0, 0.7, 1.4)),
)


class MorePaintedShift(Settings):
    label_noise: LabelNoise = 0.0


class PaintedShift(Shift):
    move: Annotated[float, Number("Move right", -5, 5, step=0.1, help="Moves every cloud.")] = 0.0
    lift: Annotated[float, Number("Move up", -4, 4, step=0.1, help="Moves every cloud.")] = 0.0
    spread: Annotated[
        float, Number("Spread", 0.4, 3, step=0.05, help="Each dab's width; 1 in training.")
    ] = 1.0
    more: Annotated[MorePaintedShift, Group("More ways to shift", moves_world=True)] = (
        MorePaintedShift()
    )
    dabs: Dabs | None = None
    """The deployed painting, before it is moved. None is the training one."""

    def types(self) -> dict[ShiftType, object]:
        moved = self.move or self.lift or self.spread != 1 or self.dabs is not None
        return {ShiftType.COVARIATE: moved, ShiftType.CONCEPT: moved or self.more.label_noise}


class Painted(World):
    label: ClassVar = "Paint your own"
    teaches: ClassVar = "Any picture that you need"
    equal_scales: ClassVar = True
    shift_kind: ClassVar = PaintedShift
    harmful: ClassVar = Course(
        "move",
        "move",
        "Alarms as the clouds move",
        curve=(-4, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4),
        grid=tuple(range(-4, 5)),
        ladder=(0.4, 0.7, 1.0, 1.5, 2.0, 3.0),
    )
    harmless: ClassVar = Course(
        "spread",
        "spread",
        "Alarms as the dabs widen",
        curve=(0.4, 0.7, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0),
        grid=(0.4, 0.7, 1.0, 1.5, 2.0),
        ladder=(0.8, 0.6, 0.4),
    )
    concept: ClassVar = "more.label_noise"
    cases: ClassVar = (("move", 1.5), ("lift", 2.0), ("spread", 0.5), ("spread", 2.5))

    kind: Literal["painted"] = "painted"
    size: TrainingSize = 1000
    sd: Annotated[
        float, Number("Dab width", 0.15, 1.2, step=0.05, help="Each dab's standard deviation.")
    ] = 0.4
    dabs: Dabs = _FIRST
    three: bool = False
    """Whether there is a third class, in training or only in deployment."""

    @model_validator(mode="after")
    def _of_its_classes(self) -> Self:
        self._require_classes(self.dabs)
        return self

    def _require_classes(self, dabs: Dabs) -> None:
        if not self.three and any(label == 2 for *_, label in dabs):
            raise InputError('A dab of class 2 needs "three": true in the painted world.')

    @property
    def class_names(self) -> tuple[str, ...]:
        return CLASS_NAMES[: 2 + self.three]

    def deployed(self, shift: PaintedShift) -> Dabs:
        return self.dabs if shift.dabs is None else shift.dabs

    def unready(self, shift: PaintedShift) -> str:
        if len({label for *_, label in self.dabs}) < 2:
            return "Paint at least two classes for training"
        self._require_classes(self.deployed(shift))
        return "" if self.deployed(shift) else "Paint the deployed data"

    @property
    def draws_per_point(self) -> tuple[int, int]:
        """The place in a dab; then the dab, and the flip."""
        return 2, 2

    def place(self, draws: Draws, shift: PaintedShift) -> Sample:
        mixture, (which, flip) = self.mixture(shift), draws.uniform
        dabs = (which * len(mixture.labels)).astype(int)
        x = mixture.centres[dabs] + mixture.sd * draws.normal
        return Sample(x, flipped(mixture.labels[dabs], flip, shift.more.label_noise, self.classes))

    def mixture(self, shift: PaintedShift) -> GaussianMixture:
        table = _table(self.deployed(shift))
        centres = table[:, :2] + (shift.move, shift.lift)
        return GaussianMixture(centres, table[:, 2].astype(int), self.sd * shift.spread)

    def log_density(self, x: np.ndarray, shift: PaintedShift) -> np.ndarray:
        return self.mixture(shift).log_density(x)

    def spans(self) -> tuple[Span, Span]:
        return Span(column_name(1), -8, 8), Span(column_name(2), -4.2, 4.2)

    def boundary(self, shift: PaintedShift) -> np.ndarray:
        return self.mixture(shift).boundary()

    def dragged(self, shift: PaintedShift, right: float, up: float) -> dict[str, float]:
        return {"move": shift.move + right, "lift": shift.lift + up}


@lru_cache(4)
def _table(dabs: Dabs) -> np.ndarray:
    return np.array(dabs, float).reshape(-1, 3)
