"""The paper's sine data (B.2, B.3), and the ways in which it can shift.

The random draws are made once and a shift transforms them, so a slider moves the same points.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.detect.shifts import Shift

CENTRE = np.pi
NO_SHIFT = Shift()


@dataclass(frozen=True, eq=False)
class Sample:
    x: np.ndarray
    """(n, d)"""
    y: np.ndarray
    """(n,): 1 for class +, which lies above the boundary."""

    def __getitem__(self, rows: slice | np.ndarray) -> "Sample":
        return Sample(self.x[rows], self.y[rows])


@dataclass(frozen=True, eq=False)
class Draws:
    normal: np.ndarray
    """(n, d + 1): positions along the curve, then θ, then the blur."""
    uniform: np.ndarray
    """(4, n): decide each point's side, widening, mirroring and flipped label."""

    @classmethod
    def make(cls, count: int, dims: int, rng: np.random.Generator) -> Self:
        """A larger count adds points and keeps the earlier ones."""
        first, second = rng.spawn(2)
        return cls(first.standard_normal((count, dims + 1)), second.random((count, 4)).T.copy())

    def __getitem__(self, rows: slice) -> "Draws":
        return Draws(self.normal[rows], self.uniform[:, rows])

    def place(self, shift: Shift, overlap: float) -> Sample:
        """x_d = Σ sin(xᵢ) + θ + sgn(θ)·Δ + blur. `overlap` is the blur that training has too."""
        side, widened, mirrored, flipped = self.uniform
        centre, more = CENTRE + shift.zeta, shift.more
        along = centre + more.spread * self.normal[:, :-2]
        sign = np.where(side < shift.positives, 1.0, -1.0)
        margin = sign * (np.abs(self.normal[:, -2]) + shift.gap * (widened < 0.5))
        height = wave(along) + margin + blur(shift, overlap) * self.normal[:, -1]

        moved = mirrored < more.mirrored
        before, after = along[moved, 0], 2 * centre - along[moved, 0]
        margin[moved] += np.sin(before) - np.sin(after)
        along[moved, 0] = after

        y = (margin > shift.rule) != (flipped < more.label_noise)
        return Sample(np.column_stack([along, height]), y.astype(int))


def wave(along: np.ndarray) -> np.ndarray:
    """(n, d − 1) -> (n,): Σ sin(xᵢ), the height of the training boundary."""
    return np.sin(along) @ np.ones(along.shape[1])


def blur(shift: Shift, overlap: float) -> float:
    return float(np.hypot(overlap, shift.more.overlap))


def log_density(x: np.ndarray, shift: Shift, overlap: float) -> np.ndarray:
    """(n,): the exact log density of the points that `Draws.place` gives."""
    from scipy.special import ndtr

    centre, spread, noise = CENTRE + shift.zeta, shift.more.spread, blur(shift, overlap)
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


def kinds(shift: Shift) -> tuple[str, ...]:
    """The kinds of shift that these sliders make, by which distribution they move."""
    more = shift.more
    moved = {
        "covariate": shift.zeta or shift.gap or more.spread != 1 or more.mirrored or more.overlap,
        "prior": shift.positives != 0.5,
        "concept": shift.rule or more.label_noise or more.overlap,
    }
    return tuple(kind for kind, present in moved.items() if present)
