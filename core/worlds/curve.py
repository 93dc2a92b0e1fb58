"""A regression in one dimension: y = x³ − x plus noise.

From Shimodaira, "Improving Predictive Inference under Covariate Shift by Weighting the
Log-Likelihood Function".
"""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.settings import Group, Number, Settings
from core.worlds.world import Course, Draws, Sample, Shift, ShiftType, Span, TrainingSize, World

CENTRE, SD, NOISE = 0.5, 0.5, 0.3


class MoreCurveShift(Settings):
    rule: Annotated[
        float,
        Number("Raise the curve", -1, 1, step=0.05, help="Adds this to every y. No x moves."),
    ] = 0.0


class CurveShift(Shift):
    move: Annotated[
        float, Number("Move the inputs", -1.2, 0.8, step=0.02, help="Moves their mean along x.")
    ] = 0.0
    spread: Annotated[
        float,
        Number("Widen the inputs", 0.3, 1.6, step=0.05, help="As a factor; 1 in training."),
    ] = 1.0
    more: Annotated[MoreCurveShift, Group("More ways to shift", moves_world=True)] = (
        MoreCurveShift()
    )

    def types(self) -> dict[ShiftType, object]:
        moved = self.move or self.spread != 1
        return {ShiftType.COVARIATE: moved, ShiftType.CONCEPT: self.more.rule}


class Cubic(World):
    label: ClassVar = "A curve"
    teaches: ClassVar = "Regression, and weights"
    suits: ClassVar = {"classifier.kind": "logistic", "remedy.kind": "importance"}
    shift_kind: ClassVar = CurveShift
    harmful: ClassVar = Course(
        "move",
        "move",
        "Moving: alarms should rise",
        curve=(-1.2, -0.9, -0.6, -0.4, -0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8),
        grid=(-1.2, -0.8, -0.4, 0, 0.4, 0.8),
        ladder=(-0.2, -0.4, -0.8, -1.2),
    )
    harmless: ClassVar = Course(
        "spread",
        "spread",
        "Narrower is harmless",
        curve=(0.3, 0.5, 0.7, 0.85, 1.0, 1.2, 1.4, 1.6),
        grid=(0.3, 0.65, 1.0, 1.3),
        ladder=(0.8, 0.5),
    )
    concept: ClassVar = "more.rule"
    cases: ClassVar = (("move", -0.7),)

    kind: Literal["curve"] = "curve"
    size: TrainingSize = 200

    @property
    def class_names(self) -> tuple[str, ...]:
        return ()

    @property
    def columns(self) -> int:
        return 1

    @property
    def draws_per_point(self) -> tuple[int, int]:
        return 2, 0

    def place(self, draws: Draws, shift: CurveShift) -> Sample:
        x = CENTRE + shift.move + SD * shift.spread * draws.normal[:, 0]
        return Sample(x[:, None], _mean(x, shift) + NOISE * draws.normal[:, 1])

    def log_density(self, x: np.ndarray, shift: CurveShift) -> np.ndarray:
        sd = SD * shift.spread
        return -(((x[:, 0] - CENTRE - shift.move) / sd) ** 2) / 2 - np.log(sd * np.sqrt(2 * np.pi))

    def spans(self) -> tuple[Span, Span]:
        return Span("x", -1.8, 2.3), Span("y", -2.6, 4.4)

    def shown_columns(self) -> dict[int, Span]:
        return {0: self.spans()[0]}

    def boundary(self, shift: CurveShift) -> np.ndarray:
        x = np.linspace(*self.spans()[0][1:], 80)
        return np.array([x, _mean(x, shift)])

    def dragged(self, shift: CurveShift, right: float, up: float) -> dict[str, float]:
        return {"move": shift.move + right}


def _mean(x: np.ndarray, shift: CurveShift) -> np.ndarray:
    return x * x * x - x + shift.more.rule
