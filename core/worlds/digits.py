"""Handwritten digits of 8 × 8 pixels that turn, blur and fade.

They are Alpaydin and Kaynak's Optical Recognition of Handwritten Digits, as shipped with
scikit-learn. Some images only ever train, and the others are only ever deployed.
"""

from functools import cache, lru_cache
from importlib.metadata import distribution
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
    flipped,
    rotation,
    turning,
)

SIDE, TRAINING_IMAGES = 8, 1000
_GRAIN = 0.06
"""The noise that every image has, so that no pixel is constant in training."""
_EVEN = 0.1


class MoreDigitShift(Settings):
    zeros: Annotated[
        float,
        Number(
            "Share of zeros",
            0.02,
            0.9,
            step=0.01,
            percent=True,
            help="The other digits share the rest equally. It is a tenth in training.",
        ),
    ] = _EVEN
    label_noise: LabelNoise = 0.0


class DigitShift(Shift):
    turn: Annotated[float, turning("the digits")] = 0.0
    blur: Annotated[float, Number("Blur", 0, 2, step=0.05, help="Its radius, in pixels.")] = 0.0
    noise: Annotated[
        float, Number("Noise", 0, 0.8, step=0.02, help="Speckle on every pixel; full ink is 1.")
    ] = 0.0
    contrast: Annotated[
        float,
        Number("Contrast", 0.1, 1, step=0.02, percent=True, help="Lower values fade the ink."),
    ] = 1.0
    more: Annotated[MoreDigitShift, Group("More ways to shift", moves_world=True)] = (
        MoreDigitShift()
    )

    def types(self) -> dict[ShiftType, object]:
        return {
            ShiftType.COVARIATE: self.turn or self.blur or self.noise or self.contrast != 1,
            ShiftType.LABEL: self.more.zeros != _EVEN,
            ShiftType.CONCEPT: self.more.label_noise,
        }


class Digits(World):
    label: ClassVar = "Digits"
    teaches: ClassVar = "Real images, and ten classes"
    suits: ClassVar = {"rivals.count": 200, "classifier.tune": False}
    has_density: ClassVar = False
    image_side: ClassVar = SIDE
    shift_kind: ClassVar = DigitShift
    harmful: ClassVar = Course(
        "turn",
        "turn, degrees",
        "Turning: alarms should rise",
        curve=(-180, -90, -45, -30, -20, -10, -5, 0, 5, 10, 20, 30, 45, 90, 180),
        grid=tuple(range(-45, 46, 15)),
        ladder=(6, 9, 12, 15, 20, 30),
    )
    harmless: ClassVar = Course(
        "more.zeros",
        "share of zeros",
        "More zeros: alarms should not",
        curve=(0.02, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9),
        grid=(0.1, 0.3, 0.5, 0.7, 0.9),
        ladder=(0.3, 0.6, 0.9),
    )
    concept: ClassVar = "more.label_noise"
    cases: ClassVar = (("turn", 25.0), ("blur", 0.5), ("more.zeros", 0.7), ("contrast", 0.6))

    kind: Literal["digits"] = "digits"
    size: Annotated[
        int,
        Number(
            "Training images",
            20,
            TRAINING_IMAGES,
            symbol="n",
            step=10,
            log=True,
            help="How many labelled images the classifier learns from.",
        ),
    ] = TRAINING_IMAGES

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple("0123456789")

    @property
    def columns(self) -> int:
        return SIDE * SIDE

    @property
    def draws_per_point(self) -> tuple[int, int]:
        """Each pixel's noise; then whether it is a zero, which other digit, the image and flip."""
        return self.columns, 4

    def training(self, draws: Draws) -> Sample:
        chosen = images()[0][np.argsort(draws.uniform[0]) % TRAINING_IMAGES]
        return Sample(chosen.x + _GRAIN * draws.normal, chosen.y)

    def place(self, draws: Draws, shift: DigitShift) -> Sample:
        return self._distorted(images()[1], draws, shift)

    def retraining(self, draws: Draws, shift: DigitShift) -> Sample:
        return self._distorted(images()[0], draws, shift)

    def _distorted(self, source: Sample, draws: Draws, shift: DigitShift) -> Sample:
        zero, other, which, flip = draws.uniform
        y = np.where(zero < shift.more.zeros, 0, 1 + (9 * other).astype(int))
        counts = np.bincount(source.y)
        rows = (counts.cumsum() - counts)[y] + (which * counts[y]).astype(int)
        rows = np.argsort(source.y, kind="stable")[rows]
        x = source.x[rows] @ (shift.contrast * _distortion(shift.turn, shift.blur))
        x += np.hypot(_GRAIN, shift.noise) * draws.normal
        return Sample(x, flipped(y, flip, shift.more.label_noise, 10))

    def spans(self) -> tuple[Span, Span]:
        return Span("first principal component", -2.4, 2.4), Span("second", -2.3, 2.3)

    def shown_columns(self) -> dict[int, Span]:
        return {27: Span("of a middle pixel", -1, 2), 33: Span("of a left pixel", -1, 2)}

    def across(self, x: np.ndarray) -> np.ndarray:
        return _projected(x, 0)

    def up(self, x: np.ndarray) -> np.ndarray:
        return _projected(x, 1)

    def boundary(self, shift: DigitShift) -> np.ndarray:
        return np.full((2, 1), np.nan)


@cache
def images() -> tuple[Sample, Sample]:
    """The images for training, and those for deployment."""
    # Found by path, since importing scikit-learn takes a second.
    path = distribution("scikit-learn").locate_file("sklearn/datasets/data/digits.csv.gz")
    table = np.random.default_rng(0).permutation(np.loadtxt(str(path), delimiter=","))
    everything = Sample(table[:, :-1] / 16, table[:, -1].astype(int))
    return everything[:TRAINING_IMAGES], everything[TRAINING_IMAGES:]


@lru_cache(4)
def _distortion(turn: float, blur: float) -> np.ndarray:
    """The (64, 64) matrix that turns images, with linear interpolation, and then blurs them."""
    down, right = np.indices((SIDE, SIDE)).reshape(2, -1) - (SIDE - 1) / 2
    pixels = np.column_stack([right, -down])
    sources = pixels @ rotation(turn)
    turned = np.maximum(0, 1 - np.abs(pixels[:, None] - sources)).prod(-1)
    if not blur:
        return turned
    kernel = np.exp(-((np.arange(1 - SIDE, SIDE) / blur) ** 2) / 2)
    line = (kernel / kernel.sum())[np.subtract.outer(np.arange(SIDE), np.arange(SIDE)) + SIDE - 1]
    return turned @ np.kron(line, line)


def _projected(x: np.ndarray, component: int) -> np.ndarray:
    mean, axes = _principal()
    return (x - mean) @ axes[component]


@cache
def _principal() -> tuple[np.ndarray, np.ndarray]:
    x = images()[0].x
    axes = np.linalg.svd(x - x.mean(0), full_matrices=False).Vh[:2]
    return x.mean(0), axes * np.sign(axes.sum(1, keepdims=True))
