"""A noisy true feature beside a clean shortcut, which usually agrees with the label.

After Sagawa, Raghunathan, Koh and Liang, "An Investigation of Why Overparameterization Exacerbates
Spurious Correlations". For a label s = ±1 and a shortcut a = ±s, a row is (2s, 2a) plus noise.
"""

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
)

MEAN, SHORTCUT_SD = 2.0, 0.5
_USUAL = 0.95


def _agreement(label: str, where: str) -> Number:
    help = f"How often the shortcut is on the label's side {where}. At 50% it says nothing."
    return Number(label, 0.01, 0.99, step=0.01, percent=True, help=help)


class MoreShortcutShift(Settings):
    label_noise: LabelNoise = 0.0


class ShortcutShift(Shift):
    agrees: Annotated[float, _agreement("Shortcut agrees", "in deployment")] = _USUAL
    noise: Annotated[
        float,
        Number("Noise in the true feature", 0.25, 2, step=0.05, help="As a factor; 1 in training."),
    ] = 1.0
    more: Annotated[MoreShortcutShift, Group("More ways to shift", moves_world=True)] = (
        MoreShortcutShift()
    )

    def types(self, trained: float = _USUAL) -> dict[ShiftType, object]:
        moved = self.agrees != trained or self.noise != 1
        return {ShiftType.COVARIATE: moved, ShiftType.CONCEPT: moved or self.more.label_noise}


class Shortcut(World):
    label: ClassVar = "A shortcut"
    teaches: ClassVar = "A good average hides a bad group"
    group_names: ClassVar = ("−, agrees", "+, agrees", "−, disagrees", "+, disagrees")
    shift_kind: ClassVar = ShortcutShift
    harmful: ClassVar = Course(
        "agrees",
        "shortcut agrees",
        "The shortcut breaks: alarms should rise",
        curve=(0.01, 0.1, 0.25, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
        grid=(0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95),
        ladder=(0.85, 0.75, 0.65, 0.5, 0.3, 0.1),
    )
    harmless: ClassVar = Course(
        "noise",
        "noise",
        "Less noise is harmless",
        curve=(0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0),
        grid=(0.25, 0.5, 0.75, 1.0, 1.5),
        ladder=(0.8, 0.6, 0.4),
    )
    concept: ClassVar = "more.label_noise"
    cases: ClassVar = (("agrees", 0.3), ("agrees", 0.85), ("noise", 0.5), ("noise", 2.0))

    kind: Literal["shortcut"] = "shortcut"
    trained: Annotated[float, _agreement("Agrees in training", "in training")] = _USUAL
    sd: Annotated[
        float,
        Number("The true feature's noise", 0.5, 2, step=0.1, help="Its standard deviation."),
    ] = 1.6

    @property
    def no_shift(self) -> ShortcutShift:
        return ShortcutShift(agrees=self.trained)

    def shift_types(self, shift: ShortcutShift) -> list[ShiftType]:
        return [name for name, there in shift.types(self.trained).items() if there]

    def balanced(self, shift: ShortcutShift) -> ShortcutShift:
        return shift.model_copy(update={"agrees": 0.5})

    @property
    def draws_per_point(self) -> tuple[int, int]:
        """The noise; then the label, whether the shortcut agrees, and the flip."""
        return 2, 3

    def place(self, draws: Draws, shift: ShortcutShift) -> Sample:
        side, agreeing, flip = draws.uniform
        y, differs = (side < 0.5).astype(int), agreeing >= shift.agrees
        signs = 2 * np.column_stack([y, y ^ differs]) - 1
        x = MEAN * signs + self._sds(shift) * draws.normal
        return Sample(x, flipped(y, flip, shift.more.label_noise), y + 2 * differs)

    def log_density(self, x: np.ndarray, shift: ShortcutShift) -> np.ndarray:
        sds = self._sds(shift)
        clouds = [
            np.log(share / 2) - (((x - MEAN * np.array([s, s * a])) / sds) ** 2).sum(1) / 2
            for s in (-1, 1)
            for a, share in ((1, shift.agrees), (-1, 1 - shift.agrees))
        ]
        return np.logaddexp.reduce(clouds) - np.log(2 * np.pi * sds.prod())

    def spans(self) -> tuple[Span, Span]:
        return Span("true feature", -8, 8), Span("shortcut", -4, 4)

    def boundary(self, shift: ShortcutShift) -> np.ndarray:
        height, odds = np.linspace(-4, 4, 161), np.log(shift.agrees / (1 - shift.agrees))
        above = 2 * MEAN * height / SHORTCUT_SD**2
        hint = np.logaddexp(odds + above, 0) - np.logaddexp(above, odds)
        return np.array([-hint * self._sds(shift)[0] ** 2 / (2 * MEAN), height])

    def _sds(self, shift: ShortcutShift) -> np.ndarray:
        return np.array([self.sd * shift.noise, SHORTCUT_SD])
