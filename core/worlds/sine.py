"""The paper's sine data (B.2, B.3), and the ways in which it can shift."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.settings import Group, Number, Settings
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
)

CENTRE = np.pi
_ONE_SIDE = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.5, 6.0)


class MoreSineShift(Settings):
    spread: Annotated[
        float,
        Number(
            "Spread",
            0.25,
            3,
            symbol="σ",
            step=0.05,
            help="The standard deviation of deployed points along the curve; 1 in training.",
        ),
    ] = 1.0
    overlap: Annotated[
        float,
        Number(
            "Extra class overlap",
            0,
            2,
            step=0.05,
            help="Noise that blurs deployed points across the boundary after they are labelled.",
        ),
    ] = 0.0
    label_noise: LabelNoise = 0.0
    mirrored: Annotated[
        float,
        Number(
            "Points mirrored",
            0,
            1,
            step=0.01,
            percent=True,
            help="The share of points whose x₁ is mirrored about its mean, then relabelled. "
            "Each column keeps its distribution; only their correlation changes.",
        ),
    ] = 0.0


class SineShift(Shift):
    zeta: Annotated[
        float,
        Number(
            "Slide along the curve",
            -6,
            6,
            symbol="ζ",
            step=0.1,
            help="Moves deployed points along the boundary, away from the training data.",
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
            help="Pushes half of the deployed points away from the boundary: they get easier.",
        ),
    ] = 0.0
    rule: Annotated[
        float,
        Number(
            "Move the labelling rule",
            -2,
            2,
            step=0.1,
            help="Raises or lowers the true boundary. No point moves; some change class.",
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
            help="The share of deployed points drawn from class +. It is half in training.",
        ),
    ] = 0.5
    more: Annotated[MoreSineShift, Group("More ways to shift", moves_world=True)] = MoreSineShift()

    def types(self) -> dict[ShiftType, object]:
        more = self.more
        moved = self.zeta or self.gap or more.spread != 1 or more.mirrored or more.overlap
        return {
            ShiftType.COVARIATE: moved,
            ShiftType.LABEL: self.positives != 0.5,
            ShiftType.CONCEPT: self.rule or more.label_noise or more.overlap,
        }


class Sine(World):
    """Class + lies above the boundary x_d = Σ sin(xᵢ)."""

    label: ClassVar = "The paper's sine"
    teaches: ClassVar = "Harmful and harmless shift"
    shift_kind: ClassVar = SineShift
    harmful: ClassVar = Course(
        "zeta",
        "ζ",
        "Sliding away: alarms should rise",
        curve=(*(-zeta for zeta in reversed(_ONE_SIDE)), 0.0, *_ONE_SIDE),
        grid=(-6, -4.5, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4.5, 6),
        ladder=(0.4, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0, 3.0),
    )
    harmless: ClassVar = Course(
        "gap",
        "gap Δ",
        "Harmless gap: alarms should not",
        curve=(0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0),
        grid=(0, 0.5, 1, 2, 3, 4),
        ladder=(0.1, 0.2, 0.5, 2.0),
    )
    concept: ClassVar = "rule"
    cases: ClassVar = (("zeta", 3.0), ("zeta", 1.0), ("gap", 2.0), ("more.overlap", 1.0))

    kind: Literal["sine"] = "sine"
    dims: Annotated[
        int, Number("Dimensions", 2, 100, symbol="d", log=True, help="The number of columns.")
    ] = 2
    overlap: Annotated[
        float,
        Number(
            "Class overlap",
            0,
            2,
            step=0.05,
            help="Noise that blurs the classes into each other, in training and deployment alike.",
        ),
    ] = 0.0

    @property
    def columns(self) -> int:
        return self.dims

    @property
    def opening_shift(self) -> Shift:
        return SineShift(zeta=3.0)

    @property
    def widening(self) -> float:
        return float(np.clip(self.dims / 4, 1, 6))

    @property
    def draws_per_point(self) -> tuple[int, int]:
        """Positions along the curve, θ and the blur; then side, widening, mirroring and flip."""
        return self.dims + 1, 4

    def place(self, draws: Draws, shift: SineShift) -> Sample:
        """x_d = Σ sin(xᵢ) + θ + sgn(θ)·Δ + blur."""
        side, widened, mirrored, flipped = draws.uniform
        centre, more = CENTRE + shift.zeta, shift.more
        along = centre + more.spread * draws.normal[:, :-2]
        sign = np.where(side < shift.positives, 1.0, -1.0)
        margin = sign * (np.abs(draws.normal[:, -2]) + shift.gap * (widened < 0.5))
        height = wave(along) + margin + self._blur(shift) * draws.normal[:, -1]

        moved = mirrored < more.mirrored
        before, after = along[moved, 0], 2 * centre - along[moved, 0]
        margin[moved] += np.sin(before) - np.sin(after)
        along[moved, 0] = after

        y = (margin > shift.rule) != (flipped < more.label_noise)
        return Sample(np.column_stack([along, height]), y.astype(int))

    def log_density(self, x: np.ndarray, shift: SineShift) -> np.ndarray:
        from scipy.special import ndtr

        centre, spread, noise = CENTRE + shift.zeta, shift.more.spread, self._blur(shift)
        along, total = x[:, :-1], np.hypot(1, noise)

        def blurred_half_normal(t: np.ndarray) -> np.ndarray:
            inside = ndtr(t / (noise * total)) if noise else t >= 0
            return 2 * inside * np.exp(-((t / total) ** 2) / 2) / (total * np.sqrt(2 * np.pi))

        def height_density(along: np.ndarray) -> np.ndarray:
            residual = x[:, -1] - wave(along)
            sides = ((1, shift.positives), (-1, 1 - shift.positives))
            parts = [
                share / 2 * blurred_half_normal(sign * residual - gap)
                for sign, share in sides
                for gap in (0, shift.gap)
            ]
            return np.sum(parts, axis=0)

        mirror = np.column_stack([2 * centre - along[:, 0], along[:, 1:]])
        share = shift.more.mirrored
        height = (1 - share) * height_density(along) + share * height_density(mirror)
        position = -(((along - centre) / spread) ** 2) / 2 - np.log(spread * np.sqrt(2 * np.pi))
        return position.sum(1) + np.log(np.maximum(height, 1e-300))

    def spans(self) -> tuple[Span, Span]:
        last = column_name(self.dims)
        if self.dims == 2:
            return self.first_column_span(), Span(last, -5.4, 5.4)
        reach = 0.61 * (self.dims - 1) + 1.2 * (self.dims - 1) ** 0.5
        return Span("Σ sin(xᵢ)", -reach, reach), Span(last, -reach - 2, reach + 2)

    def shown_columns(self) -> dict[int, Span]:
        return {0: self.first_column_span(), -1: self.spans()[1]}

    def first_column_span(self) -> Span:
        return Span(column_name(1), CENTRE - 8.2, CENTRE + 8.2)

    def across(self, x: np.ndarray) -> np.ndarray:
        return x[:, 0] if self.dims == 2 else wave(x[:, :-1])

    def boundary(self, shift: SineShift) -> np.ndarray:
        x = np.linspace(*self.spans()[0][1:], 160 if self.dims == 2 else 2)
        return np.array([x, (np.sin(x) if self.dims == 2 else x) + shift.rule])

    def dragged(self, shift: SineShift, right: float, up: float) -> dict[str, float]:
        if self.dims == 2:
            return {"zeta": shift.zeta + right}
        # The cloud's centre, E Σ sin(xᵢ), is −(d − 1)·sin(ζ)/√e. Stay on the current half-wave.
        turns = round(shift.zeta / np.pi)
        sine = np.clip(np.sin(shift.zeta) - right * np.sqrt(np.e) / (self.dims - 1), -1, 1)
        return {"zeta": float(turns * np.pi + (-1) ** turns * np.arcsin(sine))}

    def _blur(self, shift: SineShift) -> float:
        return float(np.hypot(self.overlap, shift.more.overlap))


def wave(along: np.ndarray) -> np.ndarray:
    """(n, d − 1) -> (n,): Σ sin(xᵢ), the height of the training boundary."""
    return np.sin(along) @ np.ones(along.shape[1])
