"""Two Gaussian clouds, for which every error and density has a closed form.

In their own frame the classes are v ~ N(±m·e₁, s²I), with m = (separation + gap) / 2 and
s² = 1 + overlap². A row is x = spread · R(turn) · v + (move, slide), and keeps its label.
"""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.settings import Group, Number, Settings
from core.worlds.world import (
    Course,
    Draws,
    Sample,
    Shift,
    ShiftType,
    Span,
    World,
    column_name,
    rotation,
)

_FAR = 40.0
"""Beyond the edge of any picture."""


class MoreGaussianShift(Settings):
    slide: Annotated[
        float,
        Number(
            "Slide along the boundary",
            -4,
            4,
            step=0.1,
            help="Moves both clouds up or down. Each place keeps its chance of either class.",
        ),
    ] = 0.0
    rule: Annotated[
        float,
        Number(
            "Turn the rule, in degrees",
            -180,
            180,
            help="Turns the true boundary anticlockwise. No point moves; some change class.",
        ),
    ] = 0.0
    spread: Annotated[
        float,
        Number(
            "Spread",
            0.25,
            2,
            symbol="σ",
            step=0.05,
            help="Scales the whole picture about the point between the clouds; 1 in training.",
        ),
    ] = 1.0
    overlap: Annotated[
        float,
        Number("Extra class overlap", 0, 2, step=0.05, help="Noise that widens both clouds."),
    ] = 0.0


class GaussianShift(Shift):
    move: Annotated[
        float,
        Number(
            "Move across the boundary",
            -6,
            6,
            step=0.1,
            help="Moves both clouds sideways. Their points keep their labels.",
        ),
    ] = 0.0
    turn: Annotated[
        float,
        Number(
            "Turn the clouds, in degrees",
            -180,
            180,
            help="Turns both clouds anticlockwise. At 180° they have swapped places.",
        ),
    ] = 0.0
    gap: Annotated[
        float,
        Number(
            "Widen the gap",
            0,
            4,
            symbol="Δ",
            step=0.1,
            help="Pulls the two clouds apart: their points get easier.",
        ),
    ] = 0.0
    positives: Annotated[
        float,
        Number(
            "Share of class +",
            0.05,
            0.95,
            step=0.01,
            percent=True,
            help="The share of deployed points drawn from the cloud of class +; half in training.",
        ),
    ] = 0.5
    more: Annotated[MoreGaussianShift, Group("More ways to shift", moves_world=True)] = (
        MoreGaussianShift()
    )

    def types(self) -> dict[ShiftType, object]:
        more = self.more
        # Clouds that carry their labels change the chance of each class at a given place too.
        moved = self.move or self.gap or more.spread != 1 or more.overlap
        swapped = abs(self.turn) == 180 and self.positives == 0.5
        return {
            ShiftType.COVARIATE: moved or more.slide or (self.turn and not swapped),
            ShiftType.LABEL: self.positives != 0.5,
            ShiftType.CONCEPT: moved or self.turn or more.rule,
        }


class Gaussians(World):
    label: ClassVar = "Two Gaussians"
    equal_scales: ClassVar = True
    teaches: ClassVar = "Each kind of shift, one at a time"
    shift_kind: ClassVar = GaussianShift
    harmful: ClassVar = Course(
        "turn",
        "turn, degrees",
        "Turning: alarms should rise",
        curve=tuple(float(degrees) for degrees in range(-180, 181, 20)),
        grid=tuple(range(-180, 181, 30)),
        ladder=(15, 20, 25, 30, 40, 50, 60, 80),
    )
    harmless: ClassVar = Course(
        "gap",
        "gap Δ",
        "Harmless gap: alarms should not",
        curve=(0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0),
        grid=(0, 0.5, 1, 2, 3, 4),
        ladder=(0.2, 0.5, 1.0, 2.0),
    )
    concept: ClassVar = "more.rule"
    cases: ClassVar = (("turn", 60.0), ("more.slide", 4.0), ("gap", 2.0), ("turn", 180.0))

    kind: Literal["gaussians"] = "gaussians"
    separation: Annotated[
        float,
        Number(
            "Separation",
            1,
            8,
            step=0.1,
            help="The distance between the two means, in standard deviations.",
        ),
    ] = 4.0

    @property
    def draws_per_point(self) -> tuple[int, int]:
        """The position; then the cloud, and the label under a turned rule."""
        return 2, 2

    def place(self, draws: Draws, shift: GaussianShift) -> Sample:
        (m, s), (side, chance) = self._shape(shift), draws.uniform
        positive = side < shift.positives
        v = s * draws.normal + np.outer(np.where(positive, m, -m), (1, 0))
        if shift.more.rule:
            # u is uniform given v, and below p(+ | v) for exactly the points of class +.
            usual, turned = (self._posterior(v, shift, rule) for rule in (0, shift.more.rule))
            u = np.where(positive, chance * usual, usual + chance * (1 - usual))
            positive = u < turned
        return Sample(_placed(v, shift), positive.astype(int))

    def log_density(self, x: np.ndarray, shift: GaussianShift) -> np.ndarray:
        (m, s), spread = self._shape(shift), shift.more.spread
        v = (x - (shift.move, shift.more.slide)) @ rotation(shift.turn) / spread
        clouds = [
            np.log(share) - np.square(v - (mean, 0)).sum(1) / (2 * s**2)
            for mean, share in ((m, shift.positives), (-m, 1 - shift.positives))
        ]
        return np.logaddexp(*clouds) - np.log(2 * np.pi * (s * spread) ** 2)

    def spans(self) -> tuple[Span, Span]:
        return Span(column_name(1), -9, 9), Span(column_name(2), -5, 5)

    def boundary(self, shift: GaussianShift) -> np.ndarray:
        slope, intercept = self._log_odds(shift)
        ends = np.array([[-intercept / slope, -_FAR], [-intercept / slope, _FAR]])
        return _placed(ends @ rotation(shift.more.rule).T, shift).T

    def dragged(self, shift: GaussianShift, right: float, up: float) -> dict[str, float]:
        return {"move": shift.move + right, "more.slide": shift.more.slide + up}

    def _shape(self, shift: GaussianShift) -> tuple[float, float]:
        """m and s."""
        return (self.separation + shift.gap) / 2, float(np.hypot(1, shift.more.overlap))

    def _log_odds(self, shift: GaussianShift) -> tuple[float, float]:
        """The slope and intercept of logit p(+ | v) along the rule's direction."""
        m, s = self._shape(shift)
        return 2 * m / s**2, float(np.log(shift.positives / (1 - shift.positives)))

    def _posterior(self, v: np.ndarray, shift: GaussianShift, rule: float) -> np.ndarray:
        slope, intercept = self._log_odds(shift)
        return (1 + np.tanh((slope * v @ rotation(rule)[:, 0] + intercept) / 2)) / 2


def _placed(v: np.ndarray, shift: GaussianShift) -> np.ndarray:
    return shift.more.spread * v @ rotation(shift.turn).T + (shift.move, shift.more.slide)
